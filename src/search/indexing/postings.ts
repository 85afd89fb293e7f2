// Counts the terms of a batch of pages, one field at a time, and on how many of the pages each word stands.
import { doubled } from '../../base/numbers.ts';
import { type Dictionary, IMPACTS } from '../../core/search-index.ts';
import { MARKS } from '../analysis/names.ts';
import type { TermCounter } from '../analysis/terms.ts';
import type { Form } from '../analysis/tokens.ts';
import { type Field, impactsOf } from './impacts.ts';
import { TermTable } from './term-table.ts';
import { RESTRICTED_WORD, spellingsOf } from './words.ts';

/** The numbers that each term has in `#tallies`, side by side so that one look into memory finds them all. */
const [USES, LAST_PAGE, WORD_COUNT, WIDTH] = [0, 1, 2, 3];

let writers = 0;

export class PostingsWriter implements TermCounter {
  readonly #id = ++writers;
  readonly #table = new TermTable();
  #tallies = new Uint32Array(1024 * WIDTH);
  /** The page's postings so far. Those of the field that is being counted are as yet only their terms' places. */
  #postings = new Uint32Array(1024);
  #length = 0;
  #fieldStart = 0;
  #page = 1;
  #words: 'open' | 'restricted' | undefined;

  /** How many terms and words it has met. */
  get size(): number {
    return this.#table.size;
  }

  /** The next field's words are worth suggesting. */
  listWords(isRestricted: boolean): void {
    this.#words = isRestricted ? 'restricted' : 'open';
  }

  form(form: Form): void {
    if (form.writer !== this.#id) {
      form.writer = this.#id;
      form.termPlace = this.#placeOf(form.term);
      form.wordPlace = form.word === form.term ? form.termPlace : -1;
    }
    this.#use(form.termPlace, 1);
    if (form.accentedTerm) this.term(form.accentedTerm);
    if (form.parts) for (const part of form.parts) this.term(MARKS.part, part.form.term);
    if (this.#words === undefined || form.script !== 'spaced') return;
    if (this.#words === 'restricted') this.word(form.word);
    else {
      if (form.wordPlace < 0) form.wordPlace = this.#placeOf(form.word);
      this.#spell(form.wordPlace, 1);
    }
    // Counted twice, it outnumbers the word's own entry where most pages have the accents.
    if (form.accented) this.word(spellingsOf(form.word) + form.accented, 2);
  }

  term(head: string, tail = '', uses = 1): void {
    this.#use(this.#placeOf(head, tail), uses);
  }

  word(word: string, count = 1): void {
    if (this.#words) this.#spell(this.#placeOf(this.#words === 'open' ? '' : RESTRICTED_WORD, word), count);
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
    this.#words = undefined;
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
    return { terms: this.#table.terms(), wordCounts };
  }

  #placeOf(head: string, tail = ''): number {
    const place = this.#table.placeOf(head, tail);
    if (place * WIDTH === this.#tallies.length) this.#tallies = doubled(this.#tallies);
    return place;
  }

  #use(place: number, uses: number): void {
    const earlier = this.#tallies[place * WIDTH + USES] as number;
    this.#tallies[place * WIDTH + USES] = earlier + uses;
    if (earlier > 0) return;
    if (this.#length === this.#postings.length) this.#postings = doubled(this.#postings);
    this.#postings[this.#length++] = place;
  }

  #spell(place: number, count: number): void {
    if (this.#tallies[place * WIDTH + LAST_PAGE] === this.#page) return;
    this.#tallies[place * WIDTH + LAST_PAGE] = this.#page;
    (this.#tallies[place * WIDTH + WORD_COUNT] as number) += count;
  }
}
