// Finds the rows and cells of a table of data, in `table` or in ARIA's roles.
import type { Unshown } from '../display.ts';
import { anyTag } from '../tags.ts';
import { attribute, type Element, find, walk, wordSet } from '../tree.ts';
import { type Block, type Cell, type Row, spanOf, type Table } from './blocks.ts';

const TABLE_ROLES = wordSet('table grid treegrid');
const CELL_ROLES = wordSet('cell gridcell columnheader rowheader');
const isSignOfLayout = anyTag('table h1 h2 h3 h4 h5 h6 pre form');
const MAX_SPAN = 1000;

export const isTable = (element: Element): boolean =>
  element.tagName === 'table' || (element.tag.role !== undefined && TABLE_ROLES.has(element.tag.role));

const isCell = ({ tagName, tag }: Element) => tagName === 'td' || tagName === 'th' || CELL_ROLES.has(tag.role ?? '');
const isHead = ({ tagName, tag }: Element) =>
  tagName === 'th' || tag.role === 'columnheader' || tag.role === 'rowheader';

export interface TableParts {
  rows: { element: Element; cells: Element[]; isInHead: boolean }[];
  /** Its caption, and what else an ARIA grid holds outside its rows. */
  captions: Element[];
}

function partsOf(table: Element, isUnshown: Unshown): TableParts {
  const parts: TableParts = { rows: [], captions: [] };
  const byIndex = new Map<string, Element[]>();
  const isRow = (part: Element) => part.tagName === 'tr' || part.tag.role === 'row';
  walk(table, (part) => {
    if (isUnshown(part)) return false;
    if (!isRow(part)) {
      const isCaption = part.tagName === 'caption' || (table.tagName !== 'table' && !find(part, isRow));
      if (isCaption) parts.captions.push(part);
      return !isCaption;
    }
    // A grid with pinned columns draws each row in two parts.
    const index = attribute(part, 'aria-rowindex');
    const begun = index === undefined ? undefined : byIndex.get(index);
    const cells = begun ?? [];
    const hasRoles = part.tagName === 'tr' || find(part, isCell) !== undefined;
    walk(part, (inner) => {
      if (isUnshown(inner)) return false;
      if (hasRoles && !isCell(inner)) return true;
      cells.push(inner);
      return false;
    });
    if (index !== undefined) byIndex.set(index, cells);
    const isInHead = part.parentNode?.nodeName === 'thead';
    if (!begun && (cells.length > 0 || part.tagName === 'tr')) parts.rows.push({ element: part, cells, isInHead });
    return false;
  });
  return parts;
}

/** Gives nothing for a table that lays out the page, whose cells are then read as blocks. */
export function dataTable(table: Element, isUnshown: Unshown): TableParts | undefined {
  const { role } = table.tag;
  if (role === 'presentation' || role === 'none' || table.appearance?.isLayout) return undefined;
  const parts = partsOf(table, isUnshown);
  const { rows } = parts;
  if (!rows.some(({ cells }) => cells.length > 1)) return undefined;
  const hasHeads = rows.some(({ cells, isInHead }) => isInHead || cells.some(isHead));
  if (hasHeads || (role !== undefined && rows.length > 1))
    return role === undefined && find(table, ({ tagName }) => tagName === 'h1') ? undefined : parts;
  // A single row is data if a head stands before it, which its reader knows.
  return find(table, isSignOfLayout) ? undefined : parts;
}

function spanIn(cell: Element, name: string, ofZero: number): number {
  if (cell.attrs.length === 0) return 1;
  const span = Number.parseInt(attribute(cell, name) ?? attribute(cell, `aria-${name}`) ?? '', 10);
  return span === 0 ? ofZero : span > 1 ? Math.min(span, MAX_SPAN) : 1;
}

export const widthOf = (row: Row | undefined): number => row?.cells.reduce((sum, cell) => sum + cell.columns, 0) ?? 0;

export function tableOf(
  { rows: found }: TableParts,
  read: (cell: Element) => Block[],
  anchorOf: (row: Element) => string | undefined,
): Table {
  // A span ends with its group of rows.
  const left = found.map(() => 1);
  for (let y = found.length - 2; y >= 0; y--)
    if (found[y]?.element.parentNode === found[y + 1]?.element.parentNode) left[y] = (left[y + 1] ?? 0) + 1;
  let spannedTo = 0;
  const rows = found.flatMap(({ element, cells: elements, isInHead }, y): Row | [] => {
    const most = element.tagName === 'tr' ? (left[y] ?? 1) : found.length - y;
    const cells = elements.map(
      (cell): Cell => ({
        blocks: read(cell),
        isHead: isInHead || isHead(cell),
        columns: spanIn(cell, 'colspan', 1),
        rows: Math.min(spanIn(cell, 'rowspan', most), most),
      }),
    );
    for (const cell of cells) if (cell.rows > 1) spannedTo = Math.max(spannedTo, y + cell.rows);
    return y < spannedTo || cells.some(({ blocks }) => blocks.length > 0) ? { cells, anchor: anchorOf(element) } : [];
  });
  const namesColumns = ({ cells }: Row) =>
    cells.some((cell) => cell.isHead) && cells.every((cell, x) => cell.isHead || (x === 0 && cell.blocks.length === 0));
  let headRows = 0;
  // A lone head across the table, under others, names the rows that follow.
  while (
    rows[headRows] &&
    namesColumns(rows[headRows] as Row) &&
    (headRows === 0 || rows[headRows]?.cells.length !== 1 || rows[0]?.cells.some((cell) => cell.rows > 1))
  )
    headRows++;
  if (headRows === rows.length && headRows > 3) headRows = 1;
  const first = rows[0]?.cells ?? [];
  // With no heads at all, the first row most often names the columns.
  if (headRows === 0 && first.length > 0 && !first[0]?.isHead) {
    const height = Math.max(...first.slice(0, MAX_SPAN).map((cell) => cell.rows));
    headRows = height === 1 ? 1 : height === 2 && rows.length > 2 && first.some((cell) => cell.columns > 1) ? 2 : 0;
  }
  return { type: 'table', rows, headRows };
}

/** A table that scrolls under a fixed head is drawn as two. */
export const continuesHead = (before: Block | undefined, table: Table): before is Table =>
  before?.type === 'table' &&
  before.rows.every(({ cells }) => cells.every((cell) => cell.isHead)) &&
  !table.rows[0]?.cells.every((cell) => cell.isHead) &&
  // The head may have one more column, over the scroll bar.
  [0, 1].includes(widthOf(before.rows[0]) - widthOf(table.rows[0]));

/** A lone row is no table. It reads as one line if each of its cells does. */
export function sideBySide({ cells }: Row): Block[] {
  const blocks = cells.flatMap((cell) => cell.blocks);
  if (cells.some((cell) => cell.blocks.length > 1) || !blocks.every((block) => block.type === 'paragraph'))
    return blocks;
  return [
    { type: 'paragraph', spans: blocks.flatMap(({ spans }, at) => (at > 0 ? [spanOf('text', ' '), ...spans] : spans)) },
  ];
}
