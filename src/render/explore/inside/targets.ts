// What a control belongs to or points at. By that, the site's other pages can tell whether it is worth another try.
import { textsOf } from './names.ts';
import { childrenOf, type Tag, tagOf } from './tags.ts';

const ITEM = 'li, [role=treeitem]';
/** How far inside its item a link may stand. */
const MAX_LINK_DEPTH = 4;
/** More than a placeholder such as "Loading…" says. */
const FILLED = { texts: 8, length: 40 };

/** A link that the crawl follows without help. */
export function leadsAway(link: Element): boolean {
  const href = link.getAttribute('href')?.trim() ?? '';
  return href !== '' && !/^javascript:|^#(?![/!])|^#[/!]$/i.test(href);
}

function ownLinkIn(tag: Tag, depth: number): Element | undefined {
  for (const child of childrenOf(tag)) {
    const { node, localName, role } = child;
    if (localName === 'a' && leadsAway(node)) return node;
    if (depth === MAX_LINK_DEPTH || /^(?:ul|ol|li)$/.test(localName) || /^(?:group|treeitem)$/.test(role)) continue;
    const link = ownLinkIn(child, depth + 1);
    if (link) return link;
  }
  return undefined;
}

/** The URL that the list item around a control links to, or ''. */
export function branchOf(control: Element): string {
  const item = control.closest(ITEM);
  const href = item && (ownLinkIn(tagOf(item), 1) as HTMLAnchorElement | undefined)?.href;
  return typeof href === 'string' ? href : '';
}

function isFilled(summary: Element): boolean {
  const texts = summary.parentElement
    ? textsOf(summary.parentElement, FILLED.texts, ({ node }) => node === summary)
    : [];
  return texts.reduce((length, text) => length + text.trim().length, 0) >= FILLED.length;
}

/** A tab may link to its panel too, but that is hidden until then. */
function linksToShown(link: Element): boolean {
  const href = link.getAttribute('href') ?? '';
  return href.startsWith('#') && document.getElementById(href.slice(1))?.checkVisibility() === true;
}

/** As each was when first seen: one that a click has filled or shown was worth that click. */
const verdicts = new WeakMap<Element, boolean>();

/** Whether it is a link to a section that is showing, or the summary of a `<details>` that has its content. */
export function pointsAtKnown(control: Element): boolean {
  const { localName } = control;
  if (localName !== 'a' && localName !== 'summary') return false;
  const verdict = verdicts.get(control) ?? (localName === 'a' ? linksToShown(control) : isFilled(control));
  verdicts.set(control, verdict);
  return verdict;
}
