// What a page's own markup says is not its content.

import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { isHeading } from '../display.ts';
import { anyTag } from '../tags.ts';
import { attribute, type Element, find, isElement, ownText, parentOf, textIn, wordSet } from '../tree.ts';
import { anyWord, labelOf, wordsOf } from './names.ts';

/** Chrome is content on no kind of page. An aside stands beside an article, and remarks are what readers added. */
export type Clutter = 'chrome' | 'aside' | 'remarks';

const isChromeTag = anyTag('nav footer dialog select button textarea svg audio video object');
const CHROME_ROLES = wordSet(`navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar
  button tooltip`);
const isAsideTag = anyTag('aside figcaption label noscript');

const CHROME_NAMES = anyWord(`nav navbar navigation navheader navfooter subnav topnav menu breadcrumbs? crumbs? sidebar
  footer masthead topbar toolbar pagination pager headerlink skip cookies? consent gdpr sr.only screen.reader
  visually.?hidden editsection ads? adv advert[a-z]* adsbygoogle dfp sponsor[a-z]* outbrain taboola`);

const ASIDE_NAMES = anyWord(`promo[a-z]* banner share[a-z]* sharing social[a-z]* addthis follow newsletter subscribe
  subscription signup sign.up login paywall cta donate related[a-z]* recommend[a-z]* recirc[a-z]* popular trending
  teaser more.(?:stories|news|from|on) read.(?:more|next|also) also prev previous next respond
  byline authors? bio meta metadata dateline timestamp date posted tags? taglist categories keywords
  sub.?head(?:line)? standfirst dek caption credits? copyright disclaimer legal gallery slideshow carousel
  (?:affiliate|editorial|article|post|ftc).disclosure
  player modal popup overlay tooltip dropdown btn buttons? actions tools print rating votes? likes? reactions?
  (?<!type.)signature statement announcement side rail widget foot qrcode hot references reflist navbox`);

const REMARK_NAMES = anyWord('comments? commentlist disqus replies reply');
/** These outweigh an aside's name: a post that an article quotes is part of it, though it be called `social`. */
const CONTENT_NAMES = anyWord('embed tweet rich.?text');

/** In a panel's name, these tell how it is drawn and not what it holds. */
const LAYOUT_WORDS = / (?:rail|side|widget)(?= )/g;

function clutterByName(names: string): Clutter | undefined {
  if (CHROME_NAMES.test(names)) return 'chrome';
  if (ASIDE_NAMES.test(names) && !CONTENT_NAMES.test(names)) return 'aside';
  return REMARK_NAMES.test(names) ? 'remarks' : undefined;
}

export const isClutterWithout = (names: string, words: RegExp): boolean =>
  clutterByName(names.replace(words, '')) !== undefined;

/** `hidden md:block` hides an element on small screens only. */
const hasHidingClass = (classes: string) => /(?:^|\s)(?:hidden|hide)(?:\s|$)/.test(classes) && !classes.includes(':');

function isStyledAway(element: Element): boolean {
  const style = attribute(element, 'style');
  const classes = attribute(element, 'class');
  if (style !== undefined && /display\s*:\s*none|visibility\s*:\s*hidden/i.test(style)) return true;
  return classes !== undefined && hasHidingClass(classes);
}

/** At the top of a table, with the white space between them. */
const ROWS_COMPARED = 8;
const MAX_WRAPPERS = 4;

const TOGGLE_WORDS =
  /^\s*(?:(?:read|show|see|view|load) (?:more|less|all)|more|less|expand|collapse|toggle|copy|edit|share|close|展开|收起|阅读全文)/i;

/** It only says what a click will do. Where states were merged, it may say both "Show" and "Hide". */
export const isToggleLabel = (words: string): boolean =>
  /^(?:[\s,]*(?:show|hide|open))+\s*$/i.test(words) ||
  (TOGGLE_WORDS.test(words) && !/\p{L}/u.test(words.replace(TOGGLE_WORDS, '')));

/** An accordion's button may not say that it opens anything. A plain one's label may be a paragraph, with nothing beside it. */
function holdsSummary(button: Element, words: string): boolean {
  const summary = find(button, (inner) => inner.tagName === 'p' || isHeading(inner));
  if (!summary || attribute(button, 'aria-haspopup') !== undefined) return false;
  const hasState = (attribute(button, 'aria-expanded') ?? attribute(button, 'disabled')) !== undefined;
  return hasState || textIn(summary).trim() !== words;
}

const namesPanel = (element: Element) =>
  element.tagName === 'li' || element.tag.role === 'heading' || attribute(element, 'aria-controls') !== undefined;

/** It unfolds an item of a tree or an accordion. A web component's button lies a few wrappers below what says so. */
function unfoldsItem(button: Element): boolean {
  if (attribute(button, 'aria-expanded') === undefined || attribute(button, 'aria-haspopup') !== undefined)
    return false;
  let outer = parentOf(button);
  for (let depth = 1; outer && depth < MAX_WRAPPERS && /-|^slot$/.test(outer.tagName) && !namesPanel(outer); depth++)
    outer = parentOf(outer);
  return outer !== undefined && namesPanel(outer);
}

const firstCellOf = (row: Element) => row.childNodes.find(isElement);

/** A row's name is its own, where a tool such as "Select" is the same in every row. */
function namesRow(cell: Element, words: string): boolean {
  const row = parentOf(cell);
  if (!row || firstCellOf(row) !== cell || textIn(cell).trim() !== words) return false;
  const others = (parentOf(row)?.childNodes.slice(0, ROWS_COMPARED) ?? []).filter(isElement);
  return !others.some((other) => other !== row && textIn(firstCellOf(other) ?? other).trim() === words);
}

/** A button whose words are the author's: an accordion's question, a row's name, or a term within a sentence. */
export function isWorded(element: Element): boolean {
  if (element.tagName !== 'button' && element.tag.role !== 'button') return false;
  const [parent, words] = [parentOf(element), textIn(element).trim()];
  if (!parent || !/\p{L}/u.test(words)) return false;
  // A question may begin as a control's label does: "Closed accounts", "Share your screen".
  if (isHeading(parent) || words.endsWith('?') ? isToggleLabel(words) : TOGGLE_WORDS.test(words)) return false;
  if (/[?？]$/.test(words) || (element.appearance?.isQuestion && words.length > 3)) return true;
  if (holdsSummary(element, words) || unfoldsItem(element)) return true;
  if (parent.childNodes.length > 200) return false;
  const around = ownText(parent).trim();
  if (/^(?:h[1-6]|dt|summary|th)$/.test(parent.tagName)) return around === '';
  if (parent.tagName === 'td' && namesRow(parent, words)) return true;
  return around.length > 20 && /^(?:p|li|dd|td)$/.test(parent.tagName);
}

function clutterByMarkup(element: Element): Clutter | undefined {
  const { role } = element.tag;
  if (element.appearance?.isTab) return 'chrome';
  if (isWorded(element) || element.appearance?.isPanel || element.appearance?.tex !== undefined) return undefined;
  if (isChromeTag(element) || (role !== undefined && CHROME_ROLES.has(role))) return 'chrome';
  return isStyledAway(element) || isAsideTag(element) ? 'aside' : undefined;
}

/** A site's pages use the same few classes. */
const named = new LRUCache<string, { names: string; clutter: Clutter | undefined }>({ max: 2000 });

function classify(label: string) {
  const names = wordsOf(label);
  return { names, clutter: clutterByName(names) };
}

const nameOf = (label: string) => cached(named, label, classify);

interface Naming {
  names: string;
  clutter: Clutter | undefined;
  /** What it would be without its names. */
  byMarkup: Clutter | undefined;
}

function judge(element: Element): Naming {
  const { names, clutter } = nameOf(labelOf(element));
  const byMarkup = clutterByMarkup(element);
  if (element.appearance?.isAnnotation) return { names: '', clutter: undefined, byMarkup: undefined };
  if (element.appearance?.tex !== undefined || isWorded(element)) return { names, clutter: undefined, byMarkup };
  if (element.appearance?.isPanel && !isClutterWithout(names, LAYOUT_WORDS))
    return { names, clutter: byMarkup, byMarkup };
  return { names, clutter: clutter === 'chrome' ? clutter : (byMarkup ?? clutter), byMarkup };
}

export function namingOf(element: Element): Naming {
  // Only these are judged by more than their tag, which others may share.
  if (element.appearance || element.tagName === 'button' || element.tag.role === 'button') return judge(element);
  element.tag.naming ??= judge(element);
  return element.tag.naming as Naming;
}
