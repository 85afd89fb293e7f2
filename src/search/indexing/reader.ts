// Reads the texts of a batch into its postings. A spelling is analysed once, and after that a use of it is a few numbers.
import { codesOf } from '../../base/codes.ts';
import { doubled } from '../../base/numbers.ts';
import { boundsIn } from '../analysis/bounds.ts';
import { MARKS } from '../analysis/names.ts';
import { StringTable } from '../analysis/string-table.ts';
import { mayJoinAt, readCompounds } from '../analysis/terms.ts';
import { addToken, type Form, formAt, formIn, formOf, type Token } from '../analysis/tokens.ts';
import { PostingsWriter } from './postings.ts';
import { spellingsOf } from './words.ts';

/** The numbers that each spelling has: the writer's places for its term and its word, its term's hash, and its kind. */
const [TERM, WORD, HASH, KIND, WIDTH] = [0, 1, 2, 3, 4];
/** A word with nothing but its term; one with parts or accents; a character; and what folding leaves nothing of. */
const [PLAIN, RICH, UNSPACED, EMPTY] = [0, 1, 2, 3];

function kindOf({ term, script, parts, accented }: Form): number {
  if (term === '') return EMPTY;
  if (script !== 'spaced') return UNSPACED;
  return parts || accented ? RICH : PLAIN;
}

/** Those of the pages that have one language, and one mark before their words. */
class Spellings {
  readonly table = new StringTable();
  readonly language: string;
  numbers = new Uint32Array(256 * WIDTH);

  constructor(language: string) {
    this.language = language;
  }
}

export class TextReader {
  readonly writer = new PostingsWriter();
  /** For each token of the page so far, its term's hash and where it starts. */
  hashes = new Uint16Array(4096);
  starts = new Uint32Array(4096);
  #length = 0;
  readonly #all = new Map<string, Spellings>();
  #spellings = new Spellings('');

  /** Begins a page in a `stemmedLanguage`, once the writer knows whether it is restricted. */
  begin(language: string): void {
    const key = this.writer.wordMark + language;
    this.#spellings = this.#all.get(key) ?? new Spellings(language);
    this.#all.set(key, this.#spellings);
    this.#length = 0;
  }

  /** Gives how many tokens the page has so far. `from` is where the text begins, if it is a piece of a longer one. */
  read(text: string, from = 0): number {
    if (text === '') return this.#length;
    const codes = codesOf(text, ' ');
    const bounds = boundsIn(text, codes);
    while (this.#length + bounds.length / 2 > this.starts.length)
      [this.hashes, this.starts] = [doubled(this.hashes), doubled(this.starts)];
    const joining = this.#count(text, codes, bounds, from);
    if (joining.length > 0) readCompounds(joining, this.writer, text);
    return this.#length;
  }

  /** Counts each token by itself, and gives those that may be in a compound. */
  #count(text: string, codes: Uint16Array, bounds: Uint32Array, from: number): Token[] {
    const { writer, hashes, starts } = this;
    const spellings = this.#spellings;
    const { table } = spellings;
    const joining: Token[] = [];
    let length = this.#length;
    for (let at = 0; at < bounds.length; at += 2) {
      const start = bounds[at] as number;
      const end = bounds[at + 1] as number;
      const { size } = table;
      const row = table.placeAt(codes, start, end) * WIDTH;
      if (table.size > size) this.#learn(row, text, codes, start, end);
      const { numbers } = spellings;
      const kind = numbers[row + KIND];
      if (kind === EMPTY) continue;
      hashes[length] = numbers[row + HASH] as number;
      starts[length++] = from + start;
      writer.termAt(numbers[row + TERM] as number, 1);
      if (kind !== UNSPACED) writer.wordAt(numbers[row + WORD] as number, 1);
      if (kind === RICH) this.#countRest(formIn(spellings.language, formAt(text, codes, start, end)));
      const nextStart = at + 2 < bounds.length ? (bounds[at + 2] as number) : 0;
      if (kind === UNSPACED || mayJoinAt(codes, start) || mayJoinAt(codes, nextStart))
        addToken(joining, formAt(text, codes, start, end), start, end, codes);
    }
    this.#length = length;
    return joining;
  }

  #learn(row: number, text: string, codes: Uint16Array, start: number, end: number): void {
    const { writer } = this;
    const spellings = this.#spellings;
    const { language } = spellings;
    // To keep the form of an English word costs more than to make it again for the next batch.
    const isEnglish = language === '' && (codes[start] as number) < 128;
    const form = isEnglish ? formOf(text.slice(start, end)) : formIn(language, formAt(text, codes, start, end));
    if (row === spellings.numbers.length) spellings.numbers = doubled(spellings.numbers);
    const { numbers } = spellings;
    const term = writer.placeOf(form.term);
    const isOwnWord = form.script !== 'spaced' || (writer.wordMark === '' && form.word === form.term);
    numbers[row + TERM] = term;
    numbers[row + WORD] = isOwnWord ? term : writer.placeOf(writer.wordMark, form.word);
    numbers[row + HASH] = form.hash;
    numbers[row + KIND] = kindOf(form);
  }

  #countRest({ word, accented, accentedTerm, parts = [] }: Form): void {
    const { writer } = this;
    if (accentedTerm) writer.term(accentedTerm);
    for (const part of parts) writer.term(MARKS.part, part.form.term);
    // Counted twice, it outnumbers the word's own entry where most pages have the accents.
    if (accented) writer.word(spellingsOf(word) + accented, 2);
  }
}
