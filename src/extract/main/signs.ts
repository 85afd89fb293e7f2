// Signs that a region is the author's, or the site's.
import { isTable } from '../model/read-table.ts';
import { attribute, ownText, textIn } from '../tree.ts';
import { namingOf } from './clutter.ts';
import { anyWord } from './names.ts';
import { counter, descend, type Region, sum } from './regions.ts';

const NOTE_NAMES = anyWord('references reflist footnotes? endnotes? sidenote marginnote bibliography citations?');
const CALLOUT_NAMES = anyWord(
  'callout admonition note notice warning caution tip important danger hint infobox factbox',
);
const SUMMARY_NAMES = anyWord('sub.?head(?:line)? standfirst dek');
const REST_NAMES = anyWord('(?:read|show|see).?more more.(?:text|content) rest truncated expandable');
const SITE_NAMES = anyWord(`related[a-z]* recommend[a-z]* recirc[a-z]* popular trending promo[a-z]* share[a-z]* sharing
  social[a-z]* newsletter subscribe signup ads? advert[a-z]* sponsor[a-z]* navbox cookies? consent paywall pull.?quote
  authors? bio tags? widget`);
const LEADS_ON =
  /^\W*(?:related|read (?:more|next|also)|also read|also:|see more|more (?:from|on|stories)|you (?:may|might)|recommended|popular|trending|latest|top (?:stories|news)|more$|follow|share|subscribe|sign up|相关|推荐|延伸|上一篇|下一篇)/i;
const PRICE = /^\D{0,20}(?:\p{Sc}\s?\d|\d[\d.,]*\s?(?:\p{Sc}|元|円|kr\b|zł|USD|EUR|GBP|CHF))/u;
const TURNS_PAGE = /^\P{L}*(?:(?:prev(?:ious)?|next)(?: page)?|[上下]一[页頁])\P{L}*$/iu;
/** In elements. */
const [MAX_REST, MAX_BAR] = [2000, 30];

/** It is the site's or its readers', whatever else it is called. */
export const isForeign = ({ clutter, names }: Region): boolean => clutter === 'remarks' || SITE_NAMES.test(names);

export const isNote = ({ element, names }: Region): boolean =>
  /^doc-(?:footnote|endnote|biblio)/.test(element.tag.role ?? '') || NOTE_NAMES.test(names);

/** Or the summary under a headline. */
export const isCallout = ({ element, names }: Region): boolean =>
  element.tag.role === 'note' || CALLOUT_NAMES.test(names) || SUMMARY_NAMES.test(names);

export const isClutterByName = ({ element, clutter }: Region): boolean =>
  clutter !== undefined && !namingOf(element).byMarkup;

/** It begins with words such as "Related". */
export const leadsOn = ({ element }: Region): boolean => LEADS_ON.test(textIn(element).trimStart().slice(0, 40));

/** Call it before the weights are added up. Teasers of other stories go by the same names, and have links. */
export function isRestOfText({ names, first, last }: Region, regions: Region[]): boolean {
  if (names === '' || !REST_NAMES.test(names) || SITE_NAMES.test(names) || last - first > MAX_REST) return false;
  const inside = regions.slice(first, last + 1);
  const prose = sum(inside, (region) => region.prose);
  return prose > 100 && sum(inside, (region) => region.linked) < 0.15 * prose;
}

/** It leads to the page before or after, as in the bars that DocBook, Texinfo and LaTeX2HTML set as tables. */
const turnsPage = ({ element, whole }: Region) =>
  element.tagName === 'a' &&
  (/^[np]$/i.test(attribute(element, 'accesskey') ?? '') ||
    /\b(?:prev|next)/i.test(attribute(element, 'rel') ?? '') ||
    (whole < 20 && TURNS_PAGE.test(textIn(element))));

export function isPageBar(table: Region): boolean {
  let isFound = false;
  if (isTable(table.element) && table.last - table.first < MAX_BAR)
    descend(table, (region) => {
      isFound ||= turnsPage(region);
      return !isFound;
    });
  return isFound;
}

export const isDataTable = (region: Region): boolean =>
  isTable(region.element) &&
  region.last - region.first >= 5 &&
  region.linked <= 0.7 * region.whole &&
  !isPageBar(region) &&
  holdsData(region);

/** It is a cell of a table whose columns have heads. */
export const isInColumn = ({ element, parent }: Region): boolean =>
  /^t[dh]$/.test(element.tagName) &&
  parent?.parent?.parent?.children.slice(0, 3).some((part) => part.element.tagName === 'thead') === true;

/** It has heads, or else several rows of short cells. */
function holdsData(region: Region): boolean {
  let hasHead = region.element.tagName !== 'table';
  let [rows, cells, isPlain] = [0, 0, true];
  descend(region, ({ element, whole, first, last }) => {
    hasHead ||= element.tagName === 'th';
    if (element.tagName === 'tr') rows++;
    if (element.tagName !== 'td') return !hasHead;
    if (whole > 0) cells++;
    isPlain &&= whole < 100 && last - first < 3;
    return false;
  });
  return hasHead || (isPlain && rows > 2 && cells >= 2 * rows && region.linked < 0.3 * region.whole);
}

function isPrice({ own, whole, names, element }: Region): boolean {
  if (own > 0 && own < 40 && PRICE.test(ownText(element).trim())) return true;
  // The sign and the figure may each have an element.
  return whole < 40 && names.includes(' price ') && PRICE.test(textIn(element).trim());
}

/** The ids that the raised links of a text point to. */
function citedIn(regions: Region[], root: Region): Set<string | undefined> {
  const ids = new Set<string | undefined>();
  for (let at = root.first; at <= root.last; at++) {
    const { element, parent, children } = regions[at] as Region;
    const href = element.tagName === 'a' ? attribute(element, 'href') : undefined;
    if (!href?.startsWith('#') || href.length === 1) continue;
    const isRaised = [parent, children[0]].some((near) => near?.element.tagName === 'sup');
    if (isRaised || element.tag.role === 'doc-noteref') ids.add(href.slice(1));
  }
  return ids;
}

type Count = (region: Region) => number;

/** How many of each thing a region holds, itself included. */
export interface Contents extends Record<'notes' | 'tables' | 'pictures' | 'captions' | 'prices' | 'exhibits', Count> {
  citesNotes: boolean;
}

/** `notes` are those that the root cites, and `exhibits` are code, formulas and panels. Each is counted on first use. */
export function contentsOf(regions: Region[], root: Region): Contents {
  const lazily = (test: (region: Region) => boolean): Count => {
    let count: Count | undefined;
    return (region) => {
      count ??= counter(regions, test);
      return count(region);
    };
  };
  const cited = citedIn(regions, root);
  const isCited = ({ element }: Region) => cited.has(attribute(element, 'id') ?? attribute(element, 'name'));
  return {
    citesNotes: cited.size > 0,
    notes: cited.size > 0 ? lazily(isCited) : () => 0,
    tables: lazily(isDataTable),
    pictures: lazily(({ element }) => /^(?:img|video|audio)$/.test(element.tagName)),
    captions: lazily(({ element }) => element.tagName === 'figcaption'),
    prices: lazily(isPrice),
    exhibits: lazily(
      ({ element: { tagName, appearance } }) =>
        tagName === 'pre' || Boolean(appearance?.isPanel || appearance?.isDisplay),
    ),
  };
}
