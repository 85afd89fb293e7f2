// Notes on a page's tree how it appears, where its tags alone do not tell. Nothing that a serialiser writes is changed.
import { collapsedText, isBlock, isBox, isPreformatted } from '../display.ts';
import type { Landmarks } from '../landmarks.ts';
import { MARK } from '../model/blocks.ts';
import { gapNode } from '../parse/nodes.ts';
import { TRAIT, walkTo } from '../traits.ts';
import { appearanceOf, attribute, classOf, type Element, isElement, type Node, type Parent, textIn } from '../tree.ts';
import { markAnnotations, markBesideCode, markCodeTable, markDiff, markTooltip } from './code.ts';
import { formulaOf, hideDrawingsBefore } from './formulas.ts';
import { type Controls, isPanel, labelRadioTabs, open, openPanels } from './panels.ts';
import { STYLE, type Styles, stylesOf } from './styles.ts';

const MARK_OF_TAG: Record<string, number> = {
  sup: MARK.raised,
  sub: MARK.lowered,
  s: MARK.struck,
  del: MARK.struck,
  strike: MARK.struck,
};
/** All that a heading's link to itself shows, or a footnote's link back. */
const LINK_SIGN = /^\s*(?:[¶#§↩↑^⚓\uf0c1\u200b]|🔗)\p{Mn}?\s*$/u;
const ENDS_WORD = /[^\s([{“‘"'/（「-]$/;
const STARTS_WORD = /^[^\s.,;:!?)\]}”’"'/%。，、；：！？）」-]/;
const ICON_CLASS = /(material-(?:icons|symbols))|(?:^|[\s_-])icons?(?:\s|$)/;
const COUNT_CLASS = /(?:^|[\s_-])(?:count|badge)(?:\s|$)/;
const PRICE_CLASS =
  /(?:old|was|original|regular|compare|strike)[\w-]{0,4}price|price[\w-]{0,3}(?:old|was|original|strike)/i;

interface Survey extends Controls {
  styles: Styles;
  /** What these hold is marked already. */
  unchanged: ReadonlySet<Element> | undefined;
}

/** The text at one edge of a node, from no deeper than a few levels. */
function edgeOf(node: Node, end: 0 | -1): string {
  let inner: Node | undefined = node;
  for (let depth = 0; inner && isElement(inner) && depth < 6; depth++) inner = inner.childNodes.at(end);
  return inner && !isElement(inner) ? collapsedText(inner) : 'xx';
}

const isInline = (node: Node) =>
  !isElement(node) || !(isBlock(node) || isBox(node) || node.tagName === 'br' || node.tagName === 'script');

const isStyled = (node: Node) => isElement(node) && (node.tag.traits & TRAIT.style) !== 0;

/** Whether two neighbours, whose words would run together, are boxes of their own. */
function standApart(before: Node, after: Node, parent: Element, styles: Styles): boolean {
  if (!styles.hasRules && !isStyled(before) && !isStyled(after) && !isStyled(parent)) return false;
  if (!isInline(before) || !isInline(after)) return false;
  const left = edgeOf(before, -1);
  if (!ENDS_WORD.test(left.slice(-1))) return false;
  const right = edgeOf(after, 0);
  if (!STARTS_WORD.test(right)) return false;
  // Only a margin parts a count from the figure before it.
  if (isElement(after) && /^\d\d$/.test(left.slice(-1) + right[0]) && COUNT_CLASS.test(classOf(after))) return true;
  // A drop capital, a letter that is animated and a currency sign are boxes within a word.
  if (/^[\p{L}\p{Sc}]$/u.test(left) && isElement(before)) return false;
  const own = (isElement(before) ? styles.of(before) : 0) | (isElement(after) ? styles.of(after) : 0);
  if (own & (STYLE.raised | STYLE.lowered) || /^su[bp]$/.test(after.nodeName)) return false;
  return (own & (STYLE.box | STYLE.block)) !== 0 || (styles.of(parent) & STYLE.container) !== 0;
}

function markStyle(element: Element, names: string, { styles }: Survey): void {
  let marks = MARK_OF_TAG[element.tagName] ?? 0;
  const inline = attribute(element, 'style');
  const mayBeMarked =
    (inline !== undefined && /line-through|vertical-align/i.test(inline)) ||
    (names !== '' && (styles.hasMarks || names.includes('line-through')));
  if (mayBeMarked) {
    const style = styles.of(element);
    if (style & STYLE.struck) marks |= MARK.struck;
    if (!isBlock(element) && !isBox(element))
      marks |= style & STYLE.raised ? MARK.raised : style & STYLE.lowered ? MARK.lowered : 0;
  }
  if (
    attribute(element, 'data-a-strike') === 'true' ||
    (element.tagName === 'span' && PRICE_CLASS.test(names) && /strike|old|was/i.test(names))
  )
    marks |= MARK.struck;
  if (typeof marks === 'number' && marks !== 0) appearanceOf(element).marks = marks;
}

/** Lines that no line feed parts are broken by a style sheet. */
function markLines(pre: Element, styles: Styles): void {
  const code =
    pre.childNodes.length === 1 && pre.childNodes[0]?.nodeName === 'code' ? (pre.childNodes[0] as Element) : pre;
  if (code.childNodes.length < 2 || !code.childNodes.every(isElement)) return;
  const isGrid = (styles.of(code) & STYLE.container) !== 0;
  for (const line of code.childNodes as Element[])
    if (
      line.tagName !== 'code' &&
      (isGrid || styles.of(line) & STYLE.block || attribute(line, 'data-line') !== undefined)
    )
      appearanceOf(line).isLine = true;
}

function hideLinkSign(link: Element): void {
  if (!attribute(link, 'href')?.startsWith('#')) return;
  const text = textIn(link);
  if (link.tag.role === 'doc-backlink' || LINK_SIGN.test(text)) link.isHidden ||= !/\d/.test(text);
}

/** An icon font draws a name such as `arrow_upward` as one sign. */
function isLigature(element: Element, names: string): boolean {
  const icon = element.childNodes.length === 1 ? ICON_CLASS.exec(names) : null;
  if (
    !icon ||
    isBlock(element) ||
    !(icon[1] || element.tagName === 'i' || attribute(element, 'aria-hidden') === 'true')
  )
    return false;
  return /^\s*[a-z][a-z\d_]{1,40}\s*$/.test(textIn(element)) && !(element.holds & TRAIT.link);
}

/** Returns whether to look inside it. */
function mark(element: Element, survey: Survey): boolean {
  const { tagName, tag } = element;
  if (tagName === 'a') hideLinkSign(element);
  const mayBeCode = tagName === 'code' && element.parentNode?.nodeName === 'div';
  if (!(tag.traits & TRAIT.appearance) && !mayBeCode && !survey.styles.hasMarks && !element.appearance)
    return survey.styles.hasRules || (element.holds & (TRAIT.appearance | TRAIT.link)) !== 0;
  const names = classOf(element);
  const formula = formulaOf(element, names);
  if (formula) Object.assign(appearanceOf(element), formula);
  if (formula || tagName === 'svg' || tagName === 'script') return false;
  if (tagName === 'table' && markCodeTable(element)) appearanceOf(element).isCode = true;
  if (tagName === 'div') markDiff(element);
  if (
    mayBeCode &&
    element.parentNode?.childNodes.length === 1 &&
    /white-space:\s*pre|language-|hljs/.test(`${names} ${attribute(element, 'style')}`) &&
    textIn(element).trim().includes('\n')
  )
    appearanceOf(element).isCode = true;
  if (isPreformatted(element)) {
    markLines(element, survey.styles);
    markBesideCode(element);
    markAnnotations(element);
    return false;
  }
  if (element.attrs.length === 0) {
    if (Object.hasOwn(MARK_OF_TAG, tagName)) markStyle(element, names, survey);
    return true;
  }
  markStyle(element, names, survey);
  markTooltip(element);
  if (isLigature(element, names)) element.isHidden = true;
  if (tagName !== 'a' && isPanel(element, names)) open(element);
  if (tag.role === 'tabpanel') survey.panels.push(element);
  else if (tag.role === 'tab') survey.tabs.push(element);
  else if (attribute(element, 'aria-expanded') !== undefined && attribute(element, 'aria-controls'))
    survey.toggles.push(element);
  else if (names.includes('tab')) labelRadioTabs(element);
  return true;
}

function markChildren(parent: Element, survey: Survey): void {
  const { childNodes } = parent;
  let spaced: Node[] | undefined;
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    // React writes comments between the pieces of a text.
    const last = at > 0 ? childNodes[at - 1] : undefined;
    const before = last?.nodeName === '#comment' ? childNodes[at - 2] : last;
    if (
      before &&
      node.nodeName !== '#comment' &&
      (isElement(node) || isElement(before)) &&
      standApart(before, node, parent, survey.styles)
    ) {
      spaced ??= childNodes.slice(0, at);
      spaced.push(gapNode(parent));
    }
    spaced?.push(node);
    if (!isElement(node)) continue;
    if (mark(node, survey) && !survey.unchanged?.has(node)) markChildren(node, survey);
    else if (node.tagName === 'script' && node.appearance) hideDrawingsBefore(childNodes, at);
  }
  if (spaced) parent.childNodes = spaced;
}

/** An element that a control names is never within an unchanged one. */
function elementsById(document: Parent, unchanged: Survey['unchanged']): Map<string, Element> {
  const found = new Map<string, Element>();
  // An id is among the attributes that give this trait.
  walkTo(TRAIT.appearance, document, (element) => {
    const id = attribute(element, 'id');
    if (id && !found.has(id)) found.set(id, element);
    return !unchanged?.has(element);
  });
  return found;
}

export function markAppearance({ body, styles }: Landmarks, html: string, unchanged?: Survey['unchanged']): void {
  if (!body) return;
  const survey: Survey = { styles: stylesOf(styles, html), unchanged, tabs: [], panels: [], toggles: [] };
  markChildren(body, survey);
  let byId: Map<string, Element> | undefined;
  openPanels(survey, () => {
    byId ??= elementsById(body, unchanged);
    return byId;
  });
}
