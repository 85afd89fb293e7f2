// A page's terms in order, as hashes, with where each section begins. Phrases, proximity and sections are read from it.
import { type Details, SECTION_FIELDS, STRIDE } from '../../core/search-index.ts';
import type { TextReader } from './reader.ts';
import type { SearchedSection } from './searched.ts';

/** The title comes first, then the text, and then the name of each section's anchor. These count tokens. */
interface Ends {
  titleEnd: number;
  textEnd: number;
  nameEnds: number[];
}

/** The first token `from` one `to` another that starts at `start` or later. */
function firstFrom(start: number, starts: Uint32Array, from: number, to: number): number {
  let at = from;
  while (at < to && (starts[at] as number) < start) at++;
  return at;
}

export function termVectorOf(
  { hashes, starts }: Pick<TextReader, 'hashes' | 'starts'>,
  sections: SearchedSection[],
  { titleEnd, textEnd, nameEnds }: Ends,
): Pick<Details, 'termVector' | 'offsets' | 'sections'> {
  const offsets = new Uint32Array(Math.ceil(textEnd / STRIDE));
  for (let at = Math.ceil(titleEnd / STRIDE); at < offsets.length; at++) offsets[at] = starts[at * STRIDE] as number;

  const rows = new Uint32Array(SECTION_FIELDS.count * sections.length);
  let first = titleEnd;
  sections.forEach(({ level, title, start }, at) => {
    const next = firstFrom(sections[at + 1]?.start ?? Infinity, starts, first, textEnd);
    const headingLength = firstFrom(start + title.length, starts, first, next) - first;
    const nameStart = at > 0 ? (nameEnds[at - 1] as number) : textEnd;
    rows.set([first, headingLength * SECTION_FIELDS.levels + level, nameStart], SECTION_FIELDS.count * at);
    first = next;
  });
  return { termVector: hashes.slice(0, nameEnds.at(-1) ?? textEnd), offsets, sections: rows };
}
