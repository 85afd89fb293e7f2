// On how many of a batch's pages each word stands, for suggestions. A page counts twice if a form is forgotten midway.
import type { Form } from '../analysis/tokens.ts';

/** Stands before the words of a restricted page in the list of words, which keeps them from being suggested to all. */
export const RESTRICTED_WORD = '!';

let pagesCounted = 0;

/** A form carries its own count until `finish`, which saves a look into a large `Map` for every word. */
export class WordCounts {
  readonly #counts = new Map<string, number>();
  readonly #forms: Form[] = [];

  get size(): number {
    return this.#counts.size + this.#forms.length;
  }

  /** Gives a function to be told of the next page's words, once or more. */
  nextPage(isRestricted: boolean): (word: Form | string) => void {
    const page = ++pagesCounted;
    const others = new Set<string>();
    return (word) => {
      if (typeof word !== 'string' && !isRestricted && this.#holds(word)) {
        if (word.lastPage !== page) word.pages++;
        word.lastPage = page;
        return;
      }
      const spelling = (isRestricted ? RESTRICTED_WORD : '') + (typeof word === 'string' ? word : word.word);
      if (others.size < others.add(spelling).size) this.#add(spelling, 1);
    };
  }

  finish(): Map<string, number> {
    for (const form of this.#forms.splice(0)) {
      this.#add(form.word, form.pages);
      form.counter = undefined;
    }
    return this.#counts;
  }

  /** Another index's batch may be counting on the form meanwhile. */
  #holds(form: Form): boolean {
    if (form.counter === undefined) {
      form.counter = this;
      form.pages = 0;
      this.#forms.push(form);
    }
    return form.counter === this;
  }

  #add(word: string, pages: number): void {
    this.#counts.set(word, (this.#counts.get(word) ?? 0) + pages);
  }
}
