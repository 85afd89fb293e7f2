// Which row became which.
import type { ChangeEntry, Fields } from '../../src/http/types.ts';

export interface RowPair {
  key?: string;
  before: Fields | null;
  after: Fields | null;
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/** A table's row has its whole `text` beside its cells. */
export const columnsOf = (row: Fields): string[] =>
  Object.keys(row).filter((name, _, all) => name !== 'text' || all.length === 1);

/** The first cell mostly names the row, so it weighs as much as all the others. */
function likeness(before: Fields, after: Fields): number {
  const filled = columnsOf(before).filter((name) => before[name] !== null || after[name] !== null);
  const [first = false, ...others] = filled.map((name) => isSame(before[name], after[name]));
  return (Number(first) + others.filter(Boolean).length / Math.max(others.length, 1)) / 2;
}

/** Without a key, each row that came is taken for the most similar one that went, if they are at least half alike. */
function paired(went: Fields[], came: Fields[]): RowPair[] {
  const pairs = came.map((after): RowPair => ({ before: null, after }));
  const unpaired = new Set(went);
  const candidates = pairs.flatMap((pair) =>
    went.map((before) => ({ pair, before, alike: likeness(before, pair.after ?? {}) })),
  );
  for (const { pair, before } of candidates.filter(({ alike }) => alike >= 0.5).sort((a, b) => b.alike - a.alike))
    if (!pair.before && unpaired.delete(before)) pair.before = before;
  return [...pairs, ...Array.from(unpaired, (before) => ({ before, after: null }))];
}

/** Nothing if no rows changed, and `too-many` if the log has cut them short. */
export function rowPairsOf({ rows, fields }: ChangeEntry): RowPair[] | 'too-many' | undefined {
  if (rows?.length) return rows;
  const { before, after } = fields.find(({ name }) => name === 'rows') ?? {};
  if (before === undefined) return undefined;
  return Array.isArray(before) && Array.isArray(after) ? paired(before, after) : 'too-many';
}
