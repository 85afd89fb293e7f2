import { lettersOf } from '../../core/lines.ts';
import type { Unshown } from '../display.ts';
import { plainText } from '../text.ts';
import { isSiteName } from './masthead.ts';
import { best, closest, type Region } from './regions.ts';

const MAX_HEADINGS = 200;
/** A heading with more in it was never closed. */
const MAX_HEADING_ELEMENTS = 30;

const letters = (text: string) => lettersOf(text.toLowerCase());

const isHeading = ({ element }: Region) =>
  element.tagName === 'h1' || element.tagName === 'h2' || element.tagName === 'h3';

const isInClutter = (region: Region) => closest(region, ({ clutter }) => clutter) !== undefined;

/** Older pages only name their headline. A link with the same words is a breadcrumb or a teaser. */
const isCandidate = (region: Region) =>
  isHeading(region) ||
  (region.own > 10 &&
    region.own < 300 &&
    region.linked === 0 &&
    / (title|tit|headline) /.test(region.names) &&
    !isInClutter(region));

export interface Headline {
  region: Region;
  /** The page's title says the same. */
  isTitle: boolean;
}

/** The heading that says what the title says, or failing that a long `h1`. */
export function findHeadline(regions: Region[], title: string, isUnshown: Unshown): Headline | undefined {
  const wanted = letters(title);
  const headings = regions
    .filter(
      (region) =>
        region.last - region.first < MAX_HEADING_ELEMENTS && isCandidate(region) && !isSiteName(region, regions),
    )
    .slice(0, MAX_HEADINGS)
    .map((region) => {
      const words = letters(plainText(region.element, isUnshown));
      return { region, length: words.length, isTitle: words.length > 0.3 * wanted.length && wanted.includes(words) };
    });
  return best(headings.toReversed(), ({ region, length, isTitle }) => {
    const isTop = region.element.tagName === 'h1';
    return isTitle ? length * (isTop ? 1.5 : isHeading(region) ? 1 : 0.5) : Number(isTop && length > 20);
  });
}
