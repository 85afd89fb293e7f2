// What a page brings that its host has not shown before.

import { LRUCache } from 'lru-cache';
import type { Fingerprint } from '../../core/fingerprint.ts';
import { keyOfLine } from '../../core/lines.ts';
import { figuresIn } from './figures.ts';
import { lastingName, weightOfPicture } from './new-pictures.ts';
import { dateIn } from './page-date.ts';
import { SeenLines } from './seen-lines.ts';

/** With this many new large numbers, a page is a table of data wherever they stand. */
const DATA_FIGURES = 8;
/** Small numbers soon come round again, and are still news until this many pages in a row show no new set of them. */
const MAX_REPEATS = 730;
const WORDINGS_KEPT = 200;

/** `figure` is a single one, which may be a counter under a label that is not known. */
export type News = 'text' | 'figures' | 'figure' | 'nothing';

/** The latest page that had certain words. */
interface Latest {
  figures: Set<number>;
  repeats: number;
}

export class Novelty {
  readonly #seen = new SeenLines();
  readonly #latest = new LRUCache<string, Latest>({ max: WORDINGS_KEPT });

  /** The few words in which a near-duplicate differs are no news, unless it `isRecord`: the page of a list's row. */
  of(url: URL, page: Fingerprint, isNearDuplicate: boolean, isRecord = false): News {
    const add = (hashes: ArrayLike<number>) => this.#seen.add(url.host, Uint32Array.from(hashes));
    const [lines, numbers] = [this.#seen.add(url.host, page.lines), this.#seen.add(url.host, page.figures)];
    const pictures = page.pictures.filter((picture) => add([keyOfLine(lastingName(picture))]) > 0);
    if ((lines > 0 && !isNearDuplicate) || numbers >= DATA_FIGURES) return 'text';

    const date = dateIn(url.pathname + url.search + url.hash) ?? dateIn(page.heading);
    let weight = 0;
    for (const picture of pictures) weight += weightOfPicture(picture, url, date, page.saysEmpty ?? false);

    const figures = new Map<number, number>();
    for (const figure of figuresIn(page, url, date))
      if (figure.weight > 0) figures.set(keyOfLine(figure.text), figure.weight);
    const wording = `${url.host} ${keyOfLine(page.lines.join())}`;
    const latest = this.#latest.get(wording);
    const repeats = add([keyOfLine([...figures.keys()].join())]) > 0 ? 0 : (latest?.repeats ?? 0) + 1;
    this.#latest.set(wording, { figures: new Set(figures.keys()), repeats });
    const mayRecur = repeats < MAX_REPEATS && !page.saysEmpty;
    for (const [hash, worth] of figures)
      if (add([hash]) > 0 || (mayRecur && latest?.figures.has(hash) === false)) weight += worth;
    // Each of a record's values may have been seen before, in other records.
    const hasData = isRecord && !date && !page.saysEmpty;
    if (hasData && add([keyOfLine(`${page.lines.toSorted()} ${[...figures.keys()]}`)]) > 0)
      weight = Math.max(weight, 1);
    return weight >= 2 ? 'figures' : weight >= 1 ? 'figure' : 'nothing';
  }
}
