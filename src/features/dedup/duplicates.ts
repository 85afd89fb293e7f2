// A duplicate is a page with nothing of its own for a reader, in its title, text, figures or pictures.
import {
  isPrintUrl,
  MOST_LINE_WEIGHT,
  PICTURE_WEIGHT,
  type StoredFingerprint,
  wordsApart,
  wordsOnlyIn,
} from '../../core/fingerprint.ts';

/** Text around the main block is the page's own from this share of the block's words, or from this many. */
const OWN_SURROUNDINGS = { share: 0.2, words: 100 };
/** A print view may leave out this share of the page. */
const LEFT_OUT_IN_PRINT = 0.25;
const NEAR_WORDS = 10;

const SORT_PARAMETER =
  /[?&;](?:_?sort\w*|order_?by|order(?:ing)?(?==[a-z-])|dir(?:ection)?(?==(?:a|de)sc)|O(?==[AD]\b))=/i;

export interface PageAt extends StoredFingerprint {
  url: string;
}

const pathOf = (url: string) => url.replace(/[?;].*/s, '');
const share = (a: StoredFingerprint, b: StoredFingerprint, key: number) =>
  a.keys[key] !== undefined && a.keys[key] === b.keys[key];

function hasOwnSurroundings(page: StoredFingerprint, other: StoredFingerprint): boolean {
  const known = new Set(other.surroundings);
  const weight = page.surroundings.reduce((sum, line) => sum + (known.has(line) ? 0 : line & MOST_LINE_WEIGHT), 0);
  return weight > 0 && weight >= Math.min(OWN_SURROUNDINGS.share * page.words, OWN_SURROUNDINGS.words);
}

const hasOwnPicture = (page: StoredFingerprint, other: StoredFingerprint) =>
  page.surroundings.some((line) => (line & MOST_LINE_WEIGHT) === PICTURE_WEIGHT && !other.surroundings.includes(line));

const isSortedOtherwise = (a: PageAt, b: PageAt) =>
  pathOf(a.url) === pathOf(b.url) && (SORT_PARAMETER.test(a.url) || SORT_PARAMETER.test(b.url));

export const isPrintViewOf = (page: PageAt, other: PageAt): boolean =>
  share(page, other, 2) &&
  isPrintUrl(page.url) &&
  !isPrintUrl(other.url) &&
  wordsOnlyIn(page, other) === 0 &&
  wordsOnlyIn(other, page) <= LEFT_OUT_IN_PRINT * other.words &&
  !hasOwnPicture(page, other) &&
  !hasOwnSurroundings(page, other);

const PLACEHOLDER = /^(?:\*|undefined|null)$/;

/** As `?id=*` does for `?id=alert`: it shows whatever comes first, and the other URL says what that is. */
export function standsInFor(page: PageAt, other: PageAt): boolean {
  if (!page.url.includes('?') || pathOf(page.url) !== pathOf(other.url)) return false;
  const named = new URL(other.url).searchParams;
  const open = [...new URL(page.url).searchParams].filter(([, value]) => PLACEHOLDER.test(value));
  return open.length > 0 && open.every(([name]) => !PLACEHOLDER.test(named.get(name) || '*'));
}

/** Whether `page` has nothing for a reader that `other` lacks. */
export function isDuplicateOf(page: PageAt, other: PageAt): boolean {
  if (share(page, other, 0) || isPrintViewOf(page, other)) return true;
  const hasSameBlock = share(page, other, 1) && (page.order === other.order || isSortedOtherwise(page, other));
  return hasSameBlock && !hasOwnSurroundings(page, other);
}

/** One page under two queries, but for a few words. Both are kept, but the second does not show a trap to be none. */
export const isNearDuplicateOf = (page: PageAt, other: PageAt): boolean =>
  share(page, other, 2) && pathOf(page.url) === pathOf(other.url) && wordsApart(page, other) <= NEAR_WORDS;
