// Tells a change of a site's template from an edit of one page: the same edit turns up on many.
import { type Comparison, editsOfTemplate } from '../../freshness/compare.ts';
import { type Edit, linesIn, textAt } from '../../freshness/diff.ts';
import { keyOfLine, textLines } from '../../model/lines.ts';
import type { Notebook } from '../../model/notebook.ts';
import { adoptLines, leastPagesOf, templateOf } from '../../model/template.ts';
import { countsFor } from '../template.ts';

const MOST = { editsOnAPage: 100, editsOfASite: 400, witnesses: 25 };

/** The note of the kind `shifts`, by origin: the latest edits of template lines, each with the pages that had it. */
interface Shifts {
  edits: [key: number, pages: number[]][];
}

export interface Sorted {
  /** Those that are the page's own, as far as is known. */
  edits: Edit[];
  /** All of them may yet turn out to be the template's. */
  isInDoubt: boolean;
}

export async function withoutShifts(url: URL, comparison: Comparison, notebook: Notebook): Promise<Sorted> {
  const { before, after, edits } = comparison;
  const counts = await countsFor(url, notebook);
  const suspects = editsOfTemplate(comparison, templateOf(counts));
  if (suspects.length === 0 || suspects.length > MOST.editsOnAPage) return { edits, isInDoubt: false };

  const note = await notebook.open<Shifts>('shifts', url.origin, { edits: [] });
  const known = new Map(note.edits);
  const enough = Math.min(leastPagesOf(counts), MOST.witnesses);
  const shifts = suspects.filter((edit) => {
    const key = keyOfLine(`${textAt(before, edit.old)}\n${textAt(after, edit.new)}`);
    const pages = [...new Set([...(known.get(key) ?? []), keyOfLine(url.href)])].slice(0, MOST.witnesses);
    known.delete(key);
    known.set(key, pages);
    return pages.length >= enough;
  });
  note.edits = [...known].slice(-MOST.editsOfASite);
  notebook.save('shifts', url.origin, note);

  const own = edits.filter((edit) => !shifts.includes(edit));
  if (own.length === 0) {
    const isShifted = (from: number, to: number) =>
      shifts.some(
        (edit) => edit.new.from <= to && edit.new.to >= from && !(edit.isApart && edit.new.from === edit.new.to),
      );
    const lines = linesIn(after).filter(({ from, to }) => isShifted(from, to));
    const keys = lines.flatMap((line) => textLines(textAt(after, line))).map(({ key }) => key);
    if (adoptLines(counts, keys)) notebook.save('lines', url.origin, counts);
  }
  return { edits: own, isInDoubt: own.length > 0 && suspects.length === edits.length };
}
