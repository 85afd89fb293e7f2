// The site's name, as it stands in its pages' titles.
import { keyOfLine } from './lines.ts';
import type { PageText } from './visit.ts';

/** Between the parts of a title. Splitting by it keeps the separators, at the odd places. */
export const TITLE_SEPARATOR = /(\s+[-–—·•»«:|/]+\s+|\s*[|｜]\s*|(?<=\p{sc=Han})[-_]+(?=\p{sc=Han}))/u;

/** Apart from the same words as a line of text. */
const keyOf = (part: string) => keyOfLine(`title\n${part}`);

/** What a title adds to the counts from which a site's boilerplate is learnt. */
export function titleKeysOf(title: string): number[] {
  const parts = title.split(TITLE_SEPARATOR);
  return parts.length > 1 ? parts.filter((_, at) => at % 2 === 0).map(keyOf) : [];
}

/** A title less the parts at its ends that the site repeats, or else less the one that follows its heading. */
export function withoutSiteName(
  title: string,
  { h1 }: PageText,
  boilerplate: Pick<ReadonlySet<number>, 'has'>,
): string {
  const parts = title.split(TITLE_SEPARATOR);
  const isHeading = (text: string) => text.replace(/\s+/g, '') === h1;
  const isSites = (part = '') => parts.length > 1 && !isHeading(part) && boilerplate.has(keyOf(part));
  const { length } = parts;
  while (isSites(parts.at(-1))) parts.splice(-2);
  while (isSites(parts[0])) parts.splice(0, 2);
  const opening = parts.slice(0, -2).join('');
  return parts.length === length && opening && isHeading(opening) ? opening : parts.join('');
}
