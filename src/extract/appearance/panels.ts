// Tabs, accordions and "read more": text that is on the page, and one click from being seen.
import { decodeHTMLAttribute } from 'entities/decode';
import { collapsedText, isHeading, isPreformatted } from '../display.ts';
import { oneLine, plainText } from '../text.ts';
import { appearanceOf, attribute, classOf, type Element, isElement, textIn } from '../tree.ts';

const MAX_SIBLINGS = 100;
const MAX_LABEL_LENGTH = 100;
const PANEL_CLASS =
  /(?:^|\s)(?:tab-?(?:pane|panel|content|item)|tabs?__(?:panel|content)|accordion[_-]+(?:collapse|body|content|panel)|(?:read-?)?more(?:[_-]*(?:text|content))|faq-answer)(?:\s|$)/i;

export const isPanel = (element: Element, names: string): boolean =>
  element.tag.role === 'tabpanel' ||
  PANEL_CLASS.test(names) ||
  /^(?:read-?)?more(?:-?text)?$/i.test(attribute(element, 'id') ?? '');

export function open(panel: Element): void {
  panel.isHidden = false;
  appearanceOf(panel).isPanel = true;
}

/** A panel may repeat its label as a title, for print or for a narrow screen. */
function opensWith(panel: Element, words: string): boolean {
  const first = panel.childNodes.find((node) => isElement(node) || collapsedText(node).trim() !== '');
  const isTitle = first && isElement(first) && !first.isHidden && !isPreformatted(first);
  return Boolean(isTitle && oneLine(textIn(first), MAX_LABEL_LENGTH) === words);
}

/** The labels of tabs stand together before the panels. Each is read before its own panel instead. */
function label(tabs: Element[], panels: Element[]): void {
  if (tabs.length !== panels.length) return;
  const siblings = tabs[0]?.parentNode?.childNodes.filter(isElement) ?? [];
  const isRow = siblings[siblings.indexOf(tabs[0] as Element) + 1] !== panels[0];
  panels.forEach((panel, at) => {
    const tab = tabs[at] as Element;
    open(panel);
    // An accordion may call its headings tabs. They already stand before their panels.
    if (isHeading(tab) && tab.parentNode === panel.parentNode && !isRow) return;
    const words = oneLine(
      plainText(tab, ({ isHidden }) => isHidden),
      MAX_LABEL_LENGTH,
    );
    if (!opensWith(panel, words)) appearanceOf(panel).label = words;
    appearanceOf(tab).isTab = true;
  });
}

const isRadio = (element: Element) => element.tagName === 'input' && attribute(element, 'type') === 'radio';

/** For tabs made of radio buttons: a row of labels and then a box with as many children, or each label before its panel. */
export function labelRadioTabs(row: Element): void {
  const children = row.childNodes.filter(isElement);
  const labels = children.filter(({ tagName }) => tagName !== 'input');
  const alternates = labels.every(({ tagName }, at) => (tagName === 'label') === (at % 2 === 0));
  if (alternates && 2 * children.filter(isRadio).length === labels.length)
    label(
      labels.filter((_, at) => at % 2 === 0),
      labels.filter((_, at) => at % 2 === 1),
    );
  if ((row.parentNode?.childNodes.length ?? 0) > MAX_SIBLINGS) return;
  if (labels.length < 2 || labels.some(({ tagName }) => tagName !== 'label')) return;
  const siblings = row.parentNode?.childNodes.filter(isElement) ?? [];
  label(labels, siblings[siblings.indexOf(row) + 1]?.childNodes.filter(isElement) ?? []);
}

export interface Controls {
  tabs: Element[];
  panels: Element[];
  /** Those that say which element they open. */
  toggles: Element[];
}

/** For states as engines write them: whether `openPanels` may connect an element with another that is anywhere in the page. */
export function tiesOf(states: string[]): (element: Element) => boolean {
  const named = new Set<string | undefined>();
  for (const html of states)
    for (const [, id = ''] of html.matchAll(/aria-controls="([^"]*)"/g)) named.add(decodeHTMLAttribute(id));
  return (element) =>
    element.tag.role === 'tab' ||
    element.tag.role === 'tabpanel' ||
    attribute(element, 'aria-controls') !== undefined ||
    named.has(attribute(element, 'id'));
}

export function openPanels({ tabs, panels, toggles }: Controls, byId: () => Map<string, Element>): void {
  const controlled = (control: Element) => byId().get(attribute(control, 'aria-controls') ?? '');
  const named = tabs.filter((tab) => controlled(tab)?.tag.role === 'tabpanel');
  if (named.length === 0) label(tabs, panels);
  // Some libraries draw one panel, which every tab names.
  else if (new Set(named.map(controlled)).size === named.length)
    label(
      named,
      named.flatMap((tab) => controlled(tab) ?? []),
    );
  for (const toggle of toggles) {
    const panel = attribute(toggle, 'aria-haspopup') === undefined ? controlled(toggle) : undefined;
    if (
      !panel ||
      /menu|nav|dropdown|modal|dialog|search|popover/i.test(
        `${classOf(panel)} ${classOf(toggle)} ${panel.tag.role} ${panel.tagName} ${attribute(panel, 'id')}`,
      )
    )
      continue;
    open(panel);
    appearanceOf(toggle).isQuestion = true;
  }
}
