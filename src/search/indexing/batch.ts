// Pages that have been analysed, and are to be written together.
import { setImmediate as breathe } from 'node:timers/promises';
import { type TrackedBoilerplate, versionOf } from '../../core/boilerplate.ts';
import type { IndexSource, PageBatch, Provenance, SearchIndex } from '../../core/search-index.ts';
import { maskedPage } from './masking.ts';
import { outlinksOf } from './outlinks.ts';
import { analysePage, provenanceOf } from './page.ts';
import { TextReader } from './reader.ts';

export const MAX_BATCH = { pages: 5000, characters: 16_000_000, terms: 500_000 };
const READ_AT_ONCE = 50;
/** So many keys of its pages' lines are kept. */
const MAX_TRACKED = 1_000_000;

export class Batch {
  readonly #index: SearchIndex;
  readonly #source: IndexSource;
  readonly #reader = new TextReader();
  readonly #parts: Omit<PageBatch, 'dictionary'> = { pages: [], provenances: [], removed: [], labels: [] };
  readonly #ids = new Set<number>();
  /** The boilerplate under which each page was read. The first `#earlier` were read before the last `add`. */
  readonly #readings: [Provenance, TrackedBoilerplate][] = [];
  #earlier = 0;
  #tracked = 0;
  #characters = 0;

  constructor(index: SearchIndex, source: IndexSource) {
    this.#index = index;
    this.#source = source;
  }

  /** How many pages it has taken. */
  get size(): number {
    return this.#ids.size;
  }

  /** Takes as many of the first `ids` as fit, and says how many that was. A page that it has already does not fit. */
  async add(ids: number[]): Promise<number> {
    this.#earlier = this.#readings.length;
    const known = ids.findIndex((id) => this.#ids.has(id));
    const end = Math.min(known < 0 ? ids.length : known, MAX_BATCH.pages - this.size);
    let taken = 0;
    while (taken < end && this.#characters < MAX_BATCH.characters && this.#reader.writer.size < MAX_BATCH.terms) {
      taken += await this.#addSome(ids.slice(taken, Math.min(taken + READ_AT_ONCE, end)));
      await breathe();
    }
    return taken;
  }

  async finish(): Promise<PageBatch> {
    await this.#renewProvenances();
    this.#parts.pages.sort((a, b) => a.id - b.id);
    return { ...this.#parts, dictionary: this.#reader.writer.finish() };
  }

  /** A site's boilerplate goes on being learnt, and mostly changes by lines that a page lacks. It need not be read again. */
  async #renewProvenances(): Promise<void> {
    const readings = this.#readings.slice(0, this.#earlier);
    const boilerplateFor = await this.#source.boilerplatesOf(readings.map(([{ origin }]) => origin));
    for (const [provenance, boilerplate] of readings) {
      const current = boilerplateFor(provenance.origin);
      if (boilerplate.agreesWith(current)) provenance.boilerplate = versionOf(current);
    }
  }

  async #addSome(ids: number[]): Promise<number> {
    const parts = this.#parts;
    const { pages: stored, taken } = await this.#source.somePages(ids, { links: true });
    const digests = await this.#index.digests(ids.slice(0, taken));
    for (const id of ids.slice(0, taken)) {
      this.#ids.add(id);
      if (!stored.some((page) => page.id === id)) parts.removed.push(id);
    }
    const changed = stored
      .filter((page) => {
        const provenance = provenanceOf(page);
        parts.provenances.push(provenance);
        this.#tracked += page.boilerplate.timesAsked;
        if (this.#tracked <= MAX_TRACKED) this.#readings.push([provenance, page.boilerplate]);
        return provenance.digest !== digests.get(page.id);
      })
      .map(maskedPage);
    const { lists, labels } = await outlinksOf(changed, this.#source);
    parts.labels = parts.labels.concat(labels);
    changed.forEach((page, at) => {
      parts.pages.push(analysePage(page, lists[at] as Uint32Array, this.#reader));
      this.#characters += page.text.length;
    });
    return taken;
  }
}
