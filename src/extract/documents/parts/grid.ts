import { row, table } from './markup.ts';

/** Beyond this, rows are not padded: a diagonal of cells would grow with its square. */
const MAX_ALIGNED_COLUMNS = 100;

/** The cells that hold something, by column. */
export type GridRow = Map<number, string>;

/** What a row adds to the markup, for a reader that stops at the limit. */
export const lengthOf = (cells: GridRow): number =>
  [...cells.values()].reduce((sum, cell) => sum + cell.length + '<td></td>'.length, 0);

/** A sheet as a table, without its empty rows and columns. */
export function gridTable(rows: GridRow[]): string {
  const used = new Set<number>();
  for (const cells of rows) for (const column of cells.keys()) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const aligned = (cells: GridRow) =>
    columns.length > MAX_ALIGNED_COLUMNS ? [...cells.values()] : columns.map((column) => cells.get(column) ?? '');
  return table(rows.filter((cells) => cells.size > 0).map((cells) => row(aligned(cells))));
}
