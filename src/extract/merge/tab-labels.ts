// Puts each tab's label before what the tab showed. A set has all its labels or none, since a missing one would mislead.
import { groupsOf } from '../../base/group.ts';
import { appearanceOf, type Element } from '../tree.ts';
import { emptyPart, isHidden, isInline, isRow, type Part, type Parts } from './parts.ts';
import { filledOf, type TabSet } from './tabs.ts';

/** In characters. What changes further below a bar than this is not its panel. */
const MAX_GAP = 200;
const MAX_TITLE_LENGTH = 100;
const DIVISIBLE = /^(?:[ou]l|dl|table|tbody)$/;
const INDIVISIBLE = /^(?:pre|p|h[1-6]|tr|select)$/;

/** From the root down to a text, a picture or a bar. */
type Path = Part[];

interface Panel {
  label: string;
  /** To the first thing that it showed, and that thing's place among the page's. */
  start: Path;
  order: number;
}

const endOf = (path: Path) => path.at(-1) as Part;

function pathsIn(path: Path, bars: Set<number>, paths: Path[] = []): Path[] {
  const part = endOf(path);
  const filled = filledOf(part);
  if (part.text || (bars.has(part.content) && filled.length > 1)) paths.push(path);
  else for (const child of filled) pathsIn([...path, child], bars, paths);
  return paths;
}

/** The tab under which it appeared. Outside a panel, only what the tab's first choice brought is the tab's. */
function labelOf(
  { firstIn, content }: Part,
  { labels, tabs: [, turn] }: TabSet,
  isInPanel: boolean,
): string | undefined {
  if (turn && firstIn < turn.state) return turn.shown.has(content) ? undefined : labels.find(Boolean);
  return isInPanel || labels.indexOf(labels[firstIn]) === firstIn ? labels[firstIn] : undefined;
}

/** The depth at which a path leaves another. */
const forkOf = (path: Path, other: Path) => path.findIndex((part, depth) => part !== other[depth]);

/** Gives none if the tabs' contents are mixed. */
function panelsAfter(bar: number, paths: Path[], set: TabSet): Panel[] {
  const panels: Panel[] = [];
  let gap = 0;
  for (let order = bar + 1; order < paths.length; order++) {
    const start = paths[order] as Path;
    const part = endOf(start);
    if (part.content === set.content || gap > MAX_GAP) break;
    const [first] = panels;
    const depth = first ? forkOf(start, first.start) - forkOf(paths[bar] as Path, first.start) : 0;
    if (depth < 0) break;
    const label = labelOf(part, set, depth > 0);
    if (label === undefined && !first) gap += part.length;
    if (label === undefined || label === panels.at(-1)?.label) continue;
    if (panels.some((panel) => panel.label === label)) return [];
    panels.push({ label, start, order });
  }
  return panels;
}

const isHead = (part: Part) =>
  part.tag === 'thead' || (part.tag === 'tr' && filledOf(part).every(({ tag }) => tag === 'th'));

/** Cuts in two the list or the table that the path's end is an item of. Gives the path to the second half. */
function divided(path: Path): Path {
  const [outer, list, item] = path.slice(-3);
  if (!outer || !list || !item || !DIVISIBLE.test(list.tag)) return path;
  const rest = list.children.splice(list.children.indexOf(item));
  const half = { ...list, children: [...list.children.filter(isHead), ...rest] };
  outer.children.splice(outer.children.indexOf(list) + 1, 0, half);
  return divided([...path.slice(0, -2), half]);
}

const mayHoldLabel = (path: Path) =>
  !path.slice(0, -1).some(({ tag }) => tag === 'pre') &&
  path.slice(-2, -1).every((parent) => !INDIVISIBLE.test(parent.tag) && !isInline(parent) && !isRow(parent)) &&
  (!isRow(endOf(path)) || endOf(path).tag === 'tr');

/** A panel may open with a title of its own. */
function isTitled({ label, start }: Panel): boolean {
  const { text } = endOf(start);
  const isHeading = start.some(({ tag }) => /^h[1-6]$/.test(tag));
  return (
    text === label ||
    start.some(({ tag }) => tag === 'h1') ||
    (isHeading && text.length <= MAX_TITLE_LENGTH && text.includes(label))
  );
}

/** To the outermost part that opens with the path's end. */
function outermostOf(path: Path): Path {
  const depth = path.findLastIndex((part, at) => at > 0 && filledOf(path[at - 1] as Part)[0] !== part);
  return path.slice(0, depth + 1);
}

/** An item that several tabs have is given once, and so would seem to be only one tab's. */
function sharesItem(part: Part, set: TabSet): boolean {
  if (isHead(part) || isHidden(part)) return false;
  const isItem = part.tag === 'li' || part.tag === 'tr' || (part.isRecord && !isInline(part));
  if (isItem) return set.tabs.filter(({ shown }) => shown.has(part.content)).length > 1;
  return part.children.some((child) => sharesItem(child, set));
}

/** Gives each with the path to the part before which its label goes. */
function placed(bar: Path, panels: Panel[], set: TabSet): Panel[] {
  const [first, second] = panels;
  if (!first || !second) return [];
  // What all tabs open with, such as a table's headings, comes under the first label.
  const top = first.start.slice(0, Math.max(forkOf(first.start, bar), forkOf(first.start, second.start)) + 1);
  while (DIVISIBLE.test(top.at(-2)?.tag ?? '')) top.pop();
  const moved = panels.map((panel) => ({ ...panel, start: panel === first ? top : outermostOf(panel.start) }));
  if (top.length <= forkOf(first.start, bar) || !moved.every(({ start }) => mayHoldLabel(start))) return [];
  if (moved.some(({ start }) => sharesItem(endOf(start), set))) return [];
  return moved.filter((_, at) => !isTitled(panels[at] as Panel));
}

export function labelTabs(whole: Part, sets: TabSet[], maker: Parts): void {
  if (sets.length === 0) return;
  const paths = pathsIn([whole], new Set(sets.map(({ content }) => content)));
  const orders = groupsOf([...paths.keys()], (order) => [endOf(paths[order] as Path).content]);
  const panels = sets.flatMap((set) => {
    const bar = orders.get(set.content)?.[set.place];
    return bar === undefined ? [] : placed(paths[bar] as Path, panelsAfter(bar, paths, set), set);
  });
  const labelled = new Set<Part>();
  // From the last, since a list that is cut keeps only its first half.
  for (const { label, start } of panels.sort((a, b) => b.order - a.order)) {
    if (labelled.has(endOf(start))) continue;
    labelled.add(endOf(start));
    const [parent, part] = divided(start).slice(-2) as [Part, Part];
    const holder = emptyPart(maker, '<div>', 'div');
    appearanceOf(holder.node as Element).label = label;
    parent.children.splice(parent.children.indexOf(part), 0, holder);
  }
}
