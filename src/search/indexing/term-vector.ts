// A page's terms in order, as hashes, with where each section begins. Phrases, proximity and sections are read from it.
import { type Details, SECTION_FIELDS, STRIDE } from '../../core/search-index.ts';
import type { Token } from '../analysis/tokens.ts';
import type { SearchedSection } from './searched.ts';

/** The title comes first, then the text, and then the names of the sections' anchors. */
export class TermVectorWriter {
  readonly #chunks: Uint16Array[] = [];
  readonly #offsets: number[] = [];
  readonly #sections: SearchedSection[];
  /** For each section so far, its first term and the end of its heading. */
  readonly #bounds: [start: number, headingEnd: number][] = [];
  #length = 0;

  constructor(title: Token[], sections: SearchedSection[]) {
    this.#sections = sections;
    this.#append(title);
    while (this.#offsets.length * STRIDE < title.length) this.#offsets.push(0);
  }

  get length(): number {
    return this.#length;
  }

  /** `from` is where in the text these tokens' piece begins. */
  addText(tokens: Token[], from: number): void {
    const [sections, bounds] = [this.#sections, this.#bounds];
    let place = this.#length;
    // Most tokens lie between a heading and the next section, and need no look at either.
    let quietUntil = 0;
    for (const token of tokens) {
      const start = from + token.start;
      if (start >= quietUntil) {
        while ((sections[bounds.length]?.start ?? Infinity) <= start) bounds.push([place, place]);
        const section = sections[bounds.length - 1] as SearchedSection;
        if (start < section.start + section.title.length) (bounds.at(-1) as number[])[1] = place + 1;
        else quietUntil = sections[bounds.length]?.start ?? Infinity;
      }
      if (place++ % STRIDE === 0) this.#offsets.push(start);
    }
    this.#append(tokens);
  }

  /** `names` are by section. */
  finish(names: Token[][]): Pick<Details, 'termVector' | 'offsets' | 'sections'> {
    const textEnd = this.#length;
    const rows = this.#sections.flatMap(({ level }, at) => {
      const [start, headingEnd] = this.#bounds[at] ?? [textEnd, textEnd];
      const nameStart = this.#length;
      this.#append(names[at] ?? []);
      return [start, (headingEnd - start) * SECTION_FIELDS.levels + level, nameStart];
    });
    const termVector = new Uint16Array(this.#length);
    this.#chunks.reduce((at, chunk) => {
      termVector.set(chunk, at);
      return at + chunk.length;
    }, 0);
    return { termVector, offsets: Uint32Array.from(this.#offsets), sections: Uint32Array.from(rows) };
  }

  #append(tokens: Token[]): void {
    if (tokens.length === 0) return;
    const chunk = new Uint16Array(tokens.length);
    for (let at = 0; at < chunk.length; at++) chunk[at] = (tokens[at] as Token).form.hash;
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }
}
