// What search reads of a page: its title, and its text in sections.
import { MAX_INDEXED_CHARACTERS, type SourcePage } from '../../core/search-index.ts';
import { outlineOf, type Section } from '../../core/sections.ts';
import { withoutZeroWidth } from '../analysis/fold.ts';

export interface SearchedSection extends Pick<Section, 'level' | 'title' | 'anchor'> {
  /** In the searched text. */
  start: number;
}

export interface Searched {
  /** The main text, its asides, and then the values of the user's fields that it lacks. */
  text: string;
  /** The first is the top of the page. The last, with no title, is what follows the main text. */
  sections: SearchedSection[];
}

/** A number in an anchor marks one that a program made up, such as `id-1.5.7` or `bm_id3155`. */
const MADE_UP = /\d{3}|^(?:id|index|idx|p|page|toc|section|sec|fn|cite|ref|x)[-_.=]?\d|^[\d\W_]*$/i;

/** The name that a section's anchor gives it, such as `str.split` for a term that reads `split(sep)`. */
export const nameOf = ({ anchor = '' }: SearchedSection): string =>
  MADE_UP.test(anchor) || anchor.length > 100 ? '' : anchor;

export function searchedIn(page: SourcePage): Searched {
  const { text: main, asides, fields = {} } = page;
  const found = page.places?.length || page.markdown.includes('# ') ? outlineOf(page).openings : [];
  // What only the Markdown has before the first heading is no part of the text.
  if (found[0]?.title === '' && found[1]?.start === 0) found.shift();
  const own = found[0]?.start === 0 ? found : [{ level: 0, title: '', anchor: undefined, start: 0 }, ...found];
  // Nearly every text has no zero-width character, and is then searched as it is.
  const isPlain = withoutZeroWidth(main).length === main.length;
  let text = isPlain ? main : '';
  const sections = own.map(({ level, title, anchor, start }, at): SearchedSection => {
    const section = { level, title: withoutZeroWidth(title), anchor, start: isPlain ? start : text.length };
    if (!isPlain) text += withoutZeroWidth(main.slice(start, own[at + 1]?.start));
    return section;
  });
  sections.push({ level: 0, title: '', start: text.length });
  const values = Object.values(fields).flat().slice(0, 100);
  const extra = [asides, ...values].filter((value) => typeof value === 'string' && value && !main.includes(value));
  return {
    text: [text, ...extra.map((value) => withoutZeroWidth(String(value)))].join('\n').slice(0, MAX_INDEXED_CHARACTERS),
    sections,
  };
}
