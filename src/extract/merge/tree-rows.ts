// A tree table lists parents and children side by side, so only its place says whose child a row is.
import { attributeOf, isRow, type Part } from './parts.ts';

const LEVEL_CLASS = /(?:^|[\s_-])(?:level|depth)[_-]?(\d{1,2})(?!\S)/i;

const isTreeRow = (part: Part) => isRow(part) || attributeOf(part, 'role') === 'treeitem';

const levelOf = (row: Part): number =>
  Number(
    attributeOf(row, 'aria-level') ??
      attributeOf(row, 'data-level') ??
      attributeOf(row, 'data-depth') ??
      LEVEL_CLASS.exec(attributeOf(row, 'class') ?? '')?.[1],
  ) || 0;

export const isTree = (children: Part[]): boolean => new Set(children.filter(isTreeRow).map(levelOf)).size > 1;

function beginsWithChild(rows: Part[], olds: Part[]): boolean {
  const level = levelOf(rows.find(({ content }) => content) as Part);
  return olds.some((old) => isTreeRow(old) && levelOf(old) < level);
}

/** Where some new rows were shown. */
interface Gap {
  after: Part | undefined;
  before: Part | undefined;
}

/** The rows that the state before showed, and those of them that this one lacks. */
interface Turnover {
  shown: Set<Part>;
  gone: Set<Part>;
}

export function turnoverOf(shown: Part[], pairs: Map<Part, Part>): Turnover {
  const paired = new Set(pairs.values());
  return { shown: new Set(shown), gone: new Set(shown.filter((row) => !paired.has(row))) };
}

/** For each of `rows`, the one of `olds` before which it goes. */
export function placesInTree(rows: Part[], olds: Part[], { after, before }: Gap, { shown, gone }: Turnover) {
  if (!after && before) return rows.map(() => before);
  if (!after && !beginsWithChild(rows, olds)) return rows.map(() => undefined);
  // The parent of a child at the top of a page is at the end of the page before.
  let at = (after ? olds.indexOf(after) : olds.findLastIndex((old) => gone.has(old))) + 1 || olds.length;
  // The new rows may then have replaced those below it.
  const hasStayed = shown.has(after as Part);
  return rows.map((row) => {
    if (!row.content) return olds[at];
    const level = levelOf(row);
    for (let next = at; next < olds.length && olds[next] !== before; next++) {
      const old = olds[next] as Part;
      if (old.content && levelOf(old) < level) break;
      const isBelow = !old.content || levelOf(old) > level;
      if (isBelow ? next === at : hasStayed && gone.has(old)) at = next + 1;
    }
    return olds[at];
  });
}

/**
 * A page that was jumped to stands too early, until a state shows it after the row that it follows. Its rows then move
 * there, with their children. `known` are those of `olds` that the state shows, in its order.
 */
export function inOrderOfPages(olds: Part[], known: Part[]): Part[] {
  const top = olds.reduce((least, old) => (isTreeRow(old) ? Math.min(least, levelOf(old)) : least), Infinity);
  const indexes = new Map(olds.map((old, at) => [old, at]));
  const places = known.filter((row) => isTreeRow(row) && levelOf(row) === top).map((row) => indexes.get(row) ?? 0);
  const [seam, another] = places.flatMap((place, at) => (place < (places[at - 1] ?? 0) ? at : []));
  // With more seams, the table has been sorted.
  if (seam === undefined || another !== undefined || (places.at(-1) as number) > (places[0] as number)) return olds;
  function endOf(place: number): number {
    const next = olds.findIndex((old, at) => at > place && old.content && levelOf(old) <= top);
    return next < 0 ? olds.length : next;
  }
  const [from, last, end] = [places[seam], places.at(-1) as number, endOf(places[seam - 1] as number)];
  let to = endOf(last);
  // The rest of that page goes along.
  while (to < (places[0] as number) && olds[to]?.seenIn === olds[last]?.seenIn) to = endOf(to);
  return [...olds.slice(0, from), ...olds.slice(to, end), ...olds.slice(from, to), ...olds.slice(end)];
}
