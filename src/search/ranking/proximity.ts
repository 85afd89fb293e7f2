// Rewards pages on which a query's neighbouring words stand as they do in the query, or near each other.
import type { IndexEntry } from '../../core/search-index.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import type { Corpus } from '../corpus.ts';
import type { PlacedUnit } from '../query/match.ts';
import { hashesOf, placesOf } from '../query/terms.ts';
import { idf, normOf, saturated } from './bm25.ts';
import { RESCORING } from './weights.ts';

/** Words further apart than this many tokens have nothing to do with each other. */
const REACH = 100;

/** A unit of the query, and where a page has it in any spelling. */
export interface Placed extends Pick<PlacedUnit, 'at' | 'pages'> {
  places: number[];
  length: number;
}

/** By text. */
export function placeUnits(entry: IndexEntry, termVector: Uint16Array, texts: PlacedUnit[][]): Placed[][] {
  const language = stemmedLanguage(entry.language);
  return texts.map((units) =>
    units.map(({ tokens, spellings, at, pages }) => {
      const [own = [], ...others] = spellings.map((each) => placesOf(hashesOf(each, language), termVector));
      return {
        at,
        pages,
        length: tokens.length,
        places: others.length > 0 ? own.concat(...others).sort((a, b) => a - b) : own,
      };
    }),
  );
}

/** Each place of the one counts by how close the nearest place of the other is. */
function closeness(one: Placed, other: Placed): number {
  let sum = 0;
  let next = 0;
  for (const place of one.places) {
    while ((other.places[next] ?? Infinity) <= place) next++;
    const after = (other.places[next] ?? Infinity) - place - one.length;
    const before = place - (other.places[next - 1] ?? -Infinity) - other.length;
    const gap = Math.min(after < 0 ? Infinity : after, before < 0 ? Infinity : before);
    if (gap < REACH) sum += 1 / (1 + gap);
  }
  return sum;
}

/** `share` is how much it counts that two words stand together at all. */
export function proximityOf({ length }: IndexEntry, texts: Placed[][], share: number, corpus: Corpus) {
  const norm = normOf(length / corpus.means.length);
  const found = { phrase: 0, nearness: 0 };
  for (const placed of texts.filter(({ length }) => length > 1)) {
    placed.reduce((first, second) => {
      const weight = idf(Math.max(first.pages, second.pages), corpus);
      const seconds = new Set(second.places);
      const together = first.places.filter((place) => seconds.has(place + second.at - first.at)).length;
      found.phrase += RESCORING.phrase * weight * saturated(together, norm);
      if (together > 0) found.phrase += RESCORING.together * share * weight;
      found.nearness += RESCORING.nearness * weight * saturated(closeness(first, second), norm);
      return second;
    });
  }
  return found;
}
