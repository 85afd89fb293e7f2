// A table's rows, with their cells under the headings of their columns.
import type { Fields } from '../../core/record.ts';
import { plainText } from '../text.ts';
import { attribute, type Element, isElement, parentOf } from '../tree.ts';
import type { View } from '../view.ts';

const MAX_COLUMNS = 1000;
/** Arrows and triangles, which mark the column that the rows are sorted by at the moment. */
const SORT_MARKS = /^(?:[↑↓↕⇅⇵⬆⬇▲△▴▵▼▽▾▿ ]\p{VS}?){1,6}|(?:[↑↓↕⇅⇵⬆⬇▲△▴▵▼▽▾▿ ]\p{VS}?){1,6}$/gu;

const childrenOf = (parent: Element, ...tags: string[]) =>
  parent.childNodes.filter(isElement).filter(({ tagName }) => tags.includes(tagName));

const spanOf = (cell: Element, name: string) => Math.max(Number.parseInt(attribute(cell, name) ?? '', 10) || 1, 1);

/** A heading that is only an arrow keeps it. */
const withoutSortMarks = (heading: string) => heading.replace(SORT_MARKS, '') || heading;

/** Each row's cell in each column. One that spans several stands in all of them. */
function gridOf(rows: Element[]): Element[][] {
  const above: { cell: Element; until: number; group: unknown }[] = [];
  return rows.map((row, at) => {
    const line: Element[] = [];
    above.forEach(({ cell, until, group }, column) => {
      if (at < until && group === row.parentNode) line[column] = cell;
    });
    let column = 0;
    for (const cell of childrenOf(row, 'td', 'th')) {
      while (line[column]) column++;
      const taken = { cell, until: at + spanOf(cell, 'rowspan'), group: row.parentNode };
      for (const end = Math.min(column + spanOf(cell, 'colspan'), MAX_COLUMNS); column < end; column++)
        [line[column], above[column]] = [cell, taken];
    }
    return line;
  });
}

function readTable(table: Element, { isUnshown }: View): Map<Element, Fields | null> {
  const rows = childrenOf(table, 'thead', 'tbody', 'tfoot').flatMap((group) => childrenOf(group, 'tr'));
  const textOf = (cell: Element) => plainText(cell, isUnshown);
  const headingOf = (cell: Element) => withoutSortMarks(textOf(cell).replace(/\s+/g, ' '));
  const isHeading = (row: Element) =>
    parentOf(row)?.tagName === 'thead' || (childrenOf(row, 'th').length > 0 && !childrenOf(row, 'td').some(textOf));
  const firstOwn = rows.findIndex((row) => !isHeading(row));
  const grid = gridOf(rows);
  const heads = grid.slice(0, firstOwn < 0 ? undefined : firstOwn);
  const width = heads.reduce((most, line) => Math.max(most, line.length), 0);
  // A title across the whole table names no column.
  const naming = heads.filter((line) => heads.length === 1 || width === 1 || new Set(line).size > 1);
  const names: string[] = [];
  for (let column = 0; column < width; column++) {
    const cells = new Set(naming.flatMap((line) => line[column] ?? []));
    const name = [...cells].map(headingOf).join(' ').replace(/\s+/g, ' ').trim() || `column ${column + 1}`;
    names.push(names.includes(name) ? `${name} ${column + 1}` : name);
  }
  const cellsOf = (line: Element[]) =>
    Object.fromEntries(names.map((name, column) => [name, (line[column] && textOf(line[column])) || null]));
  // A heading may be repeated further down.
  const isOwn = (row: Element, at: number) =>
    at >= heads.length && (width === 0 || childrenOf(row, 'td').length > 0 || !isHeading(row));
  return new Map(rows.map((row, at) => [row, isOwn(row, at) ? cellsOf(grid[at] ?? []) : null]));
}

/** Gives the function that reads a row's cells. It gives null for a row of headings, and no keys for what is no table's row. */
export function cellReader(view: View): (row: Element) => Fields | null {
  const tables = new Map<Element, Map<Element, Fields | null>>();
  return (row) => {
    const group = row.tagName === 'tr' ? parentOf(row) : undefined;
    const table = group && parentOf(group);
    if (table?.tagName !== 'table') return {};
    const cells = tables.get(table) ?? readTable(table, view);
    tables.set(table, cells);
    return cells.has(row) ? (cells.get(row) as Fields | null) : {};
  };
}
