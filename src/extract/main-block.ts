// Divides a page into its main block and its surroundings, by markup alone. Where that leaves a doubt, a part is the
// page's own: a duplicate that is stored costs less than a page that is lost.

import { LRUCache } from 'lru-cache';
import { cached } from '../base/cache.ts';
import { CELL_MARK, LINK_MARK } from '../core/fingerprint.ts';
import { isChoice, isChosen, isControl, shownValueOf, stateOf } from './controls.ts';
import { collapsedText, collapseSpaces, printable } from './display.ts';
import { isMainElement } from './landmarks.ts';
import { anyWord, labelOf, wordsOf } from './main/names.ts';
import { downloadOf, isSitePicture, mayShowPicture, pictureOf } from './pictures.ts';
import { anyTag } from './tags.ts';
import { TRAIT, walkTo } from './traits.ts';
import { attribute, type Element, find, isElement, type Node, ownText, type Parent, wordSet } from './tree.ts';
import type { View } from './view.ts';

const isUnread = anyTag('head script style template noscript');
const isFrameTag = anyTag('nav aside header footer');
const FRAME_ROLES = wordSet('navigation banner contentinfo complementary');
/** In these, a header or a footer is not the page's (HTML-AAM, on the roles `banner` and `contentinfo`). */
const isSection = anyTag('main article section');
const isInline = anyTag('a b i u em strong span code small sub sup font abbr time');
const isCell = anyTag('td th');
const FURNITURE = anyWord(`sidebar breadcrumbs? ads? adverts? advertisement adsbygoogle sponsored related recommended
  popular trending sharing share.(?:buttons?|bar|links|tools) newsletter respond (?:comment|reply).form
  cookie.(?:banner|notice|consent)
  (?:post|page).views (?:views?|visits?|hits?|reads?).count(?:er)? busuanzi`);
/** Much quicker than cutting a label into words, and between them match every label that `FURNITURE` does. */
const MAY_BE_FURNITURE =
  /sidebar|breadcrumb|sponsored|related|recommended|popular|trending|shar[ei]|newsletter|respond|comment|reply|cookie|views|count|busuanzi/i;
const MAY_BE_ADVERT = /(?:(?<![a-zA-Z])a|A)[dD]/;

export interface MainBlock {
  heading: string;
  /** The first `h1`, without its spaces, unless it is the site's, in a header or the like. */
  h1?: string;
  /** Its headings, if they name what the page is about and not its site. */
  subject?: string;
  text: string;
  /** Its films, frames and downloads too. */
  pictures: string[];
  /** The options and boxes that are chosen. */
  selected: string;
  /** The text and pictures of the site's frame, less links. */
  surroundings: string;
  /** Text outside the block that may be the page's own all the same, less links. */
  beside: string;
  picturesBeside: string[];
}

interface Part extends Pick<MainBlock, 'text' | 'pictures' | 'selected'> {
  isAtLineStart: boolean;
  /** For a part that only its name calls furniture: where it belongs if that is true. */
  home: Part | undefined;
}

const emptyPart = (home?: Part): Part => ({ text: '', pictures: [], selected: '', isAtLineStart: true, home });

/** Most elements and spaces would only add empty lines, which every later step would have to read. */
function write(part: Part, text: string, mark = ''): void {
  if (text === '' || (part.isAtLineStart && (text === '\n' || text === ' '))) return;
  part.text += mark === '' ? text : mark + text + mark;
  part.isAtLineStart = text === '\n';
}

const isFrame = (element: Element) => isFrameTag(element) || FRAME_ROLES.has(element.tag.role ?? '');
const isLeftOut = (element: Element) => isUnread(element) || isFrame(element);
const isLink = (element: Element) =>
  element.tagName === 'option' || (element.tagName === 'a' && attribute(element, 'href') !== undefined);

const furnitureLabels = new LRUCache<string, boolean>({ max: 2000 });

function isNamedFurniture(element: Element): boolean {
  const label = labelOf(element);
  if (!MAY_BE_FURNITURE.test(label) && !MAY_BE_ADVERT.test(label)) return false;
  return cached(furnitureLabels, label, () => FURNITURE.test(wordsOf(label)));
}

const isNamedOtherThanSidebar = (element: Element) =>
  isNamedFurniture(element) && FURNITURE.test(wordsOf(labelOf(element)).replace(/sidebar/gi, ''));

const SPECIAL = [isLeftOut, isLink, isSection, isMainElement, isNamedFurniture, isControl, mayShowPicture];

/** Most elements only hold text. */
function isPlain(element: Element): boolean {
  element.tag.isPlain ??= !SPECIAL.some((test) => test(element));
  return element.tag.isPlain;
}

function withAncestors(...elements: (Element | undefined)[]): Set<Parent> {
  const found = new Set<Parent>();
  for (let at of elements)
    for (; at; at = at.parentNode && isElement(at.parentNode) ? at.parentNode : undefined) found.add(at);
  return found;
}

interface Division {
  view: View;
  host: string;
  /** `main`, the first `h1`, and all that holds them. */
  spine: Set<Parent>;
  own: Part;
  around: Part;
  /** What stands outside `main` and in no part of the site's frame. */
  beside: Part;
  sidebar: Part;
  /** Parts that only their class or id calls furniture. */
  named: Part[];
}

/** Where in the page an element stands. */
interface Place {
  part: Part;
  isInSection: boolean;
  skipsLinks: boolean;
  mark: string;
}

function placeOf(element: Element, outer: Place, division: Division): Place {
  const { view, spine, own, around, beside, sidebar, named } = division;
  if (element === view.landmarks.main) return { part: own, isInSection: true, skipsLinks: false, mark: '' };
  if (isFrame(element)) {
    const isMenu = element.tagName === 'nav' || element.tag.role === 'navigation';
    if (isMenu) return { ...outer, part: around, skipsLinks: true };
    if (spine.has(element) && !outer.isInSection) return { ...outer, part: own, skipsLinks: true };
    const isSidebar = outer.part !== around && (element.tagName === 'aside' || element.tag.role === 'complementary');
    if (!outer.isInSection)
      return { ...outer, part: isSidebar && !isNamedOtherThanSidebar(element) ? sidebar : around, skipsLinks: true };
  }
  if (outer.part !== around && element.attrs.length > 0 && isNamedFurniture(element) && !spine.has(element)) {
    const home = isNamedOtherThanSidebar(element) ? around : sidebar;
    if (outer.part === beside || outer.part === sidebar) return { ...outer, part: home, skipsLinks: true };
    if (outer.part === own) {
      const part = emptyPart(home);
      named.push(part);
      return { ...outer, part };
    }
  }
  if (element.tagName === 'aside') return { ...outer, skipsLinks: true };
  if (isLink(element))
    return { part: outer.part, isInSection: outer.isInSection, skipsLinks: outer.skipsLinks, mark: LINK_MARK };
  return !outer.isInSection && isSection(element) ? { ...outer, isInSection: true } : outer;
}

/** Notes what an element shows besides its text. */
function noteShown(element: Element, { part, mark }: Place, { view: { resolve }, host, own, around }: Division): void {
  // Outside the page's own parts, a drawing is an icon.
  if (element.tagName === 'svg' && (part === around || (part !== own && mark !== ''))) return;
  if (element.tagName === 'a' && part !== around) {
    const download = downloadOf(element, resolve, host);
    if (download) part.pictures.push(download);
  } else if (isControl(element)) {
    if (isChoice(element)) part.selected += stateOf(element);
    else write(part, ` ${collapseSpaces(printable(shownValueOf(element)))}`);
  }
  const picture = pictureOf(element, resolve, host);
  if (picture) (isSitePicture(element, picture, resolve, host) ? around : part).pictures.push(picture);
}

const isSkipped = (element: Element, { skipsLinks }: Place, { spine }: Division) =>
  isUnread(element) || (skipsLinks && isLink(element) && !isChosen(element) && !spine.has(element));

function enter(element: Element, place: Place, division: Division): void {
  const edge = isInline(element) ? ' ' : isCell(element) ? CELL_MARK : '\n';
  write(place.part, edge);
  divide(element, place, division);
  write(place.part, edge);
}

function divide({ childNodes }: Parent, outer: Place, division: Division): void {
  const readsText = outer.mark === '' || outer.part !== division.beside;
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (!isElement(node)) {
      if (readsText) write(outer.part, collapsedText(node), outer.mark);
    } else if (isPlain(node)) enter(node, outer, division);
    else if (!isSkipped(node, outer, division)) {
      const place = placeOf(node, outer, division);
      noteShown(node, place, division);
      enter(node, place, division);
    }
  }
}

function headingText({ childNodes }: Parent): string {
  const textOf = (node: Node) =>
    isElement(node) ? (isLeftOut(node) ? '' : ` ${headingText(node)} `) : collapsedText(node);
  return childNodes.map(textOf).join('');
}

function headingsOf({ root: document, landmarks: { main, heading } }: View) {
  const first = (main && heading && find(main, ({ tagName }) => tagName === 'h1')) ?? heading;
  // The first is often the site's name, and then the next is the page's own.
  let next: Element | undefined;
  let isOwn = false;
  walkTo(TRAIT.emphasis, main ?? document, (element) => {
    isOwn ||= element === first;
    if (element !== first && (element.tagName === 'h1' || element.tagName === 'h2')) next ??= element;
    return !next && !isLeftOut(element);
  });
  const headings = [first, next].map((element) => (element ? headingText(element) : ''));
  return {
    first,
    heading: headings.join(' ').replace(/\s+/g, ' ').trim(),
    h1: isOwn ? headings[0]?.replace(/\s+/g, '').slice(0, 200) : undefined,
  };
}

const LINK_TEXT = new RegExp(`${LINK_MARK}[^${LINK_MARK}]*${LINK_MARK}`, 'g');

/** A short line, or one with a figure or a label, states a fact such as a size. A saying of the day does not. */
const FACT = /\d|^[^:：]{1,30}[:：]|^.{1,40}$/;

export function mainBlockOf(view: View, url: string): MainBlock {
  const { main, title } = view.landmarks;
  const { first, heading, h1 } = headingsOf(view);
  const [own, around, beside, sidebar] = [emptyPart(), emptyPart(), emptyPart(), emptyPart()];
  const named: Part[] = [];
  const spine = withAncestors(main, first);
  const division = { view, host: URL.parse(url)?.host ?? '', spine, own, around, beside, sidebar, named };
  divide(view.root, { part: main ? beside : own, isInSection: false, skipsLinks: false, mark: '' }, division);

  const size = own.text.length;
  for (const { text, pictures, selected, home = around } of named) {
    // A name may describe a layout, as `sidebar-left` does, and then it holds the page itself.
    const part = text.length > size ? own : home;
    part.text += `\n${part === own ? text : text.replace(LINK_TEXT, '')}`;
    // Those of a named sidebar include the pictures in its links.
    for (const picture of pictures) (part === own ? own : around).pictures.push(picture);
    part.selected += selected;
  }
  for (const line of sidebar.text.replaceAll(LINK_MARK, '').match(/\S[^\n]*/g) ?? [])
    (FACT.test(line.trim()) ? beside : around).text += `\n${line}`;
  const isSubject = h1 && (main || (title && ownText(title).replace(/\s+/g, '').startsWith(h1)));
  return {
    heading,
    h1,
    subject: isSubject ? heading : undefined,
    text: own.text,
    pictures: own.pictures,
    selected: own.selected + beside.selected + sidebar.selected,
    beside: beside.text,
    picturesBeside: [...beside.pictures, ...sidebar.pictures],
    surroundings: [around.text, ...around.pictures].join('\n'),
  };
}
