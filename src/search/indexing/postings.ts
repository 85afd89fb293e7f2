// Counts the terms of a batch of pages, one field at a time, and on how many of the pages each word stands.
import { doubled } from '../../base/numbers.ts';
import { type Dictionary, IMPACTS } from '../../core/search-index.ts';
import { StringTable } from '../analysis/string-table.ts';
import type { TermCounter } from '../analysis/terms.ts';
import { type Field, impactsOf } from './impacts.ts';
import { RESTRICTED_WORD } from './words.ts';

/** The numbers that each term has in `#tallies`, side by side so that one look into memory finds them all. */
const [USES, LAST_PAGE, WORD_COUNT, WIDTH] = [0, 1, 2, 3];

export class PostingsWriter implements TermCounter {
  readonly #table = new StringTable();
  #tallies = new Uint32Array(1024 * WIDTH);
  /** The page's postings so far. Those of the field that is being counted are as yet only their terms' places. */
  #postings = new Uint32Array(1024);
  #length = 0;
  #fieldStart = 0;
  #page = 1;
  /** Whether the field's words are worth suggesting. */
  #listsWords = false;
  #wordMark = '';

  /** How many terms and words it has met. */
  get size(): number {
    return this.#table.size;
  }

  /** What stands before each word of the page. */
  get wordMark(): string {
    return this.#wordMark;
  }

  /** The next field's words are worth suggesting. */
  listWords(isRestricted: boolean): void {
    this.#listsWords = true;
    this.#wordMark = isRestricted ? RESTRICTED_WORD : '';
  }

  /** The two together are a term, or a word with its mark. */
  placeOf(head: string, tail = ''): number {
    const place = this.#table.placeOf(head, tail);
    if (place * WIDTH === this.#tallies.length) this.#tallies = doubled(this.#tallies);
    return place;
  }

  termAt(place: number, uses: number): void {
    const earlier = this.#tallies[place * WIDTH + USES] as number;
    this.#tallies[place * WIDTH + USES] = earlier + uses;
    if (earlier > 0) return;
    if (this.#length === this.#postings.length) this.#postings = doubled(this.#postings);
    this.#postings[this.#length++] = place;
  }

  wordAt(place: number, count: number): void {
    if (!this.#listsWords || this.#tallies[place * WIDTH + LAST_PAGE] === this.#page) return;
    this.#tallies[place * WIDTH + LAST_PAGE] = this.#page;
    (this.#tallies[place * WIDTH + WORD_COUNT] as number) += count;
  }

  term(head: string, tail = ''): void {
    this.termAt(this.placeOf(head, tail), 1);
  }

  word(word: string, count = 1): void {
    if (this.#listsWords) this.wordAt(this.placeOf(this.#wordMark, word), count);
  }

  /** Gives the places of the field's terms so far, and forgets that they were counted. */
  takeTerms(): Uint32Array {
    const places = this.#postings.slice(this.#fieldStart, this.#length);
    for (const place of places) this.#tallies[place * WIDTH + USES] = 0;
    this.#length = this.#fieldStart;
    return places;
  }

  /** Files what has been counted since the last field. A page's fields come in the order of `FIELDS`. */
  endField(field: Field): void {
    const impacts = impactsOf(field);
    const [postings, tallies] = [this.#postings, this.#tallies];
    for (let at = this.#fieldStart; at < this.#length; at++) {
      const place = postings[at] as number;
      const uses = Math.min(tallies[place * WIDTH + USES] as number, impacts.length - 1);
      postings[at] = place * IMPACTS + (impacts[uses] as number);
      tallies[place * WIDTH + USES] = 0;
    }
    this.#fieldStart = this.#length;
    this.#listsWords = false;
  }

  endPage(): Uint32Array {
    const postings = this.#postings.slice(0, this.#length);
    this.#length = this.#fieldStart = 0;
    this.#page++;
    return postings;
  }

  finish(): Dictionary {
    const wordCounts = new Uint32Array(this.size).map(
      (_, place) => this.#tallies[place * WIDTH + WORD_COUNT] as number,
    );
    return { terms: this.#table.strings(), wordCounts };
  }
}
