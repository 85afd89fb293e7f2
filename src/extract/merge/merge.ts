// Adds one state of a page to what the earlier ones have shown. What is new goes where it appeared, after what it replaced.
import { PAGE_STATUS } from '../../core/states.ts';
import { withoutMoved } from './moved.ts';
import { cellsBeyond, cellsOf, columnOf, covers, isSame, pairUp } from './pairing.ts';
import {
  attributeOf,
  detachedNode,
  emptyPart,
  firstOf,
  isHidden,
  isInline,
  isRow,
  leavesOf,
  type Part,
  type Parts,
  shapeOf,
  wordsIn,
} from './parts.ts';
import { inOrderOfPages, isTree, placesInTree, turnoverOf } from './tree-rows.ts';

/** In characters. What is no longer than this may be one field of a record. */
const MAX_FIELD_LENGTH = 200;
const MAX_PAGER_LENGTH = 120;

const PAGER_WORD = /^(?:prev(?:ious)?|next|first|last|[上下]一[页頁]|[首尾末][页頁])$/i;

/** `Showing 11 to 20 of 95`, or a row of page numbers. One of its states is enough. */
function isPager(part: Part): boolean {
  const holdsRow = (each: Part): boolean => isRow(each) || each.children.some(holdsRow);
  if (part.length > MAX_PAGER_LENGTH || /^(?:li|td|th)$/.test(part.tag) || holdsRow(part)) return false;
  const texts = leavesOf(part).flatMap(({ text, isToggle }) => (isToggle || PAGER_WORD.test(text) ? [] : text));
  const numbers = texts.filter((text) => /^\d{1,5}$/.test(text)).map(Number);
  const counts = numbers.some((number, at) => numbers[at + 1] === number + 1 && numbers[at + 2] === number + 2);
  const statuses = texts.filter((text) => PAGE_STATUS.test(text)).length;
  return (
    statuses <= 1 &&
    numbers.length + statuses === texts.length &&
    (counts || (statuses === 1 && numbers.length === 0 && !part.isRecord))
  );
}

/** The same but for its numbers. */
const isSamePager = (old: Part, part: Part) =>
  old.tag === part.tag && old.length <= MAX_PAGER_LENGTH && lettersOf(old) === lettersOf(part);
const lettersOf = (part: Part) => wordsIn(part).replace(/\P{L}+/gu, '');

/** Whether a list in it has new records beside several that are not. */
function keepsRecords({ children }: Part): boolean {
  const records = children.filter((child) => child.isRecord && !isInline(child));
  const known = records.filter(({ isNew }) => !isNew).length;
  return (
    (known > 2 && known < records.length) ||
    children.some((child) => child.isNew && child.holdsRecords && keepsRecords(child))
  );
}

const FRAME = /^(?:main|nav|footer|dialog|navigation|contentinfo|listbox|menu|tooltip)$/;

const NO_HEADING = 7;
const levelOf = ({ tag }: Part) => (/^h[1-6]$/.test(tag) ? Number(tag[1]) : NO_HEADING);

/** The first that has been shown in `state` or since. */
function headingIn(part: Part, state = 0): Part | undefined {
  if (levelOf(part) !== NO_HEADING) return part;
  for (const child of part.children) {
    const heading = child.content && !child.isRecord && child.seenIn >= state && headingIn(child, state);
    if (heading) return heading;
  }
  return undefined;
}

function isRetitled(part: Part, before: Part | undefined): boolean {
  const heading = part.isRecord ? undefined : headingIn(part);
  return heading !== undefined && heading.content !== (before && headingIn(before, before.seenIn))?.content;
}

/**
 * The frame of the page, a pop-up, or a section that has kept its heading. None is part of a record around it, but for a
 * section below a new heading of a higher `level`.
 */
function standsAlone(part: Part, before: Part | undefined, level: number): boolean {
  let first: Part | undefined = part;
  for (; first; first = first.children.find(({ content }) => content)) {
    if (FRAME.test(first.tag) || FRAME.test(attributeOf(first, 'role') ?? '')) return true;
    if (levelOf(first) !== NO_HEADING) break;
  }
  if (!before || !first || first === part) return false;
  return levelOf(first) <= level && firstOf(first) === firstOf(before);
}

const isSwitch = (part: Part): boolean =>
  part.tag === 'select' || /^(?:tablist|radiogroup|combobox)$/.test(attributeOf(part, 'role') ?? '');

/** For each part, how many switches that have stayed, bare or in a label, stand before it. */
function sectionsOf(parts: Part[], hasStayed: (part: Part) => boolean): Map<Part, number> {
  const divides = (part: Part) => hasStayed(part) && (isSwitch(part) || part.children.some(isSwitch));
  let count = 0;
  return new Map(parts.map((part) => [part, divides(part) ? ++count : count]));
}

/**
 * Where several of an element's children have given way to others, as a heading and its text do, they belong together.
 * Gives them all, from the first to the last.
 */
function replacedRun(old: Part, parts: Part[], pairs: Map<Part, Part>): Part[] {
  const hasStayed = (part: Part, before = pairs.get(part)) =>
    before !== undefined && isSame(before, part) && before.seenIn === old.seenIn;
  const isSteady = (part: Part, before = pairs.get(part)) =>
    before !== undefined && (isSame(before, part) ? hasStayed(part) : covers(part, before));
  const moved = parts.filter(
    (part) => part.content && (part.isNew || part.length < MAX_FIELD_LENGTH) && !hasStayed(part),
  );
  // So it is with most elements around a change, and `covers` would read all that they hold.
  if (moved.length < 2 || !moved.some(({ isNew }) => isNew)) return [];
  const sections = sectionsOf(parts, hasStayed);
  const renewed = new Set(moved.filter(({ isNew }) => isNew).map((part) => sections.get(part)));
  // It obeys a control of its own, and only happens to be back.
  const isBack = (part: Part) =>
    !part.isNew && (pairs.get(part)?.slot !== undefined || !renewed.has(sections.get(part)));
  // A record whose head has only lost a preview of its content is still that record.
  const head = parts.find(({ content }) => content);
  const isTrimmed = (part: Part, before = pairs.get(part)) =>
    part === head && before?.seenIn === old.seenIn && firstOf(before) === firstOf(part) && covers(before, part);
  const title = moved.find((part) => !isBack(part) && isRetitled(part, pairs.get(part)));
  const level = title ? levelOf(headingIn(title) as Part) : NO_HEADING;
  const below = new Set(title ? parts.slice(parts.indexOf(title) + 1) : []);
  const isAlone = (part: Part) => standsAlone(part, pairs.get(part), below.has(part) ? level : NO_HEADING);
  const changed = moved.filter((part) => !isBack(part) && !isSteady(part) && !isTrimmed(part) && !isAlone(part));
  // What changes below a list is its pager, and a list that has kept some of its records has only moved on.
  const listAt = changed.findLastIndex((part) => part.holdsRecords && part.length > (changed.at(-1) as Part).length);
  if (listAt >= 0) changed.length = listAt + 1;
  if (changed.some((part) => pairs.has(part) && keepsRecords(part))) return [];
  const [first, last] = [changed[0], changed.at(-1)];
  if (!first || !last || first === last || !changed.some(({ isNew }) => isNew)) return [];
  const kept = new Set(parts.filter((part) => isSteady(part)).map((part) => pairs.get(part)));
  if (!old.children.some((child) => child.content && child.seenIn === old.seenIn && !kept.has(child))) return [];
  const run = parts.slice(parts.indexOf(first), parts.indexOf(last) + 1);
  if (run.some((part) => part.content && isAlone(part))) return [];
  const filled = run.filter(({ content }) => content);
  if (filled.every((part) => part.isRecord && (isRow(part) || shapeOf(part, 0) === shapeOf(first, 0)))) return [];
  const lengthOf = (some: Part[]) => some.reduce((sum, { length }) => sum + length, 0);
  return lengthOf(run) - lengthOf(changed) <= Math.max(lengthOf(changed), MAX_FIELD_LENGTH) ? run : [];
}

const offsetOf = (part: Part) =>
  Number(
    attributeOf(part, 'aria-rowindex') ??
      /(?:translateY\(|translate(?:3d)?\([^,]*,\s*|(?:^|[\s;])top:\s*)([\d.]+)px/.exec(
        attributeOf(part, 'style') ?? '',
      )?.[1],
  );

/** A virtual list puts its rows in place by their offsets, whatever their order in the tree. */
function inOrderShown(children: Part[]): Part[] {
  const rows = children.filter(({ content }) => content);
  if (rows.length < 2 || rows.some((row) => Number.isNaN(offsetOf(row)))) return children;
  const offsets = new Map(rows.map((row) => [row, offsetOf(row)]));
  if (new Set(offsets.values()).size < rows.length) return children;
  return rows.sort((a, b) => (offsets.get(a) as number) - (offsets.get(b) as number));
}

/** All that it shows, if anything, is in an `aside`. */
const isAllAside = ({ tag, text, content, children }: Part): boolean =>
  content === 0 || tag === 'aside' || (text === '' && children.every(isAllAside));

/** Where just one of the children that were `shown` has given way to another, gives the slot that the two share. */
function noteSlot(shown: Part[], parts: Part[], pairs: Map<Part, Part>): symbol | undefined {
  const filled = parts.filter(({ content }) => content);
  if (filled.length !== shown.length || shown.length < 2) return undefined;
  const isKept = (child: Part, part: Part) => pairs.get(part) === child && isSame(child, part);
  const [replaced, another] = shown.filter((child, at) => !isKept(child, filled[at] as Part));
  if (!replaced || another) return undefined;
  replaced.slot ??= Symbol();
  return replaced.slot;
}

function mergeChildren(old: Part, part: Part, maker: Parts, hasGrown: boolean): void {
  const isTurned = (each: Part) =>
    each.content !== 0 && isPager(each) && old.children.some((child) => isSamePager(child, each));
  const parts = part.children.filter((each) => !isTurned(each));
  const pairs = pairUp(old.children, parts, old.seenIn);
  const run = new Set(isRow(part) || part.tag === 'table' || part.tag === 'html' ? [] : replacedRun(old, parts, pairs));
  const hasLevels = isTree([...old.children, ...parts]);
  if (hasLevels)
    old.children = inOrderOfPages(
      old.children,
      parts.flatMap((each) => pairs.get(each) ?? []),
    );
  const shown = old.children.filter((child) => child.content && child.seenIn === old.seenIn);
  const turnover = hasLevels ? turnoverOf(shown, pairs) : undefined;
  const slot = noteSlot(shown, parts, pairs);
  const arrivals = new Map<Part | undefined, Part[]>();
  let waiting: Part[] = [];
  let after: Part | undefined;
  function place(before: Part | undefined): void {
    // The white space around a remark that has opened is there already, and in code it would make a blank line.
    if (waiting.every(isAllAside)) waiting = waiting.filter(({ tag }) => tag !== '');
    if (waiting.some(({ content }) => content)) {
      const places = turnover && placesInTree(waiting, old.children, { after, before }, turnover);
      const end = slot ? old.children[old.children.findLastIndex((child) => child.slot === slot) + 1] : before;
      waiting.forEach((each, at) => {
        const next = places ? places[at] : end;
        if (!arrivals.has(next)) arrivals.set(next, []);
        arrivals.get(next)?.push({ ...maker.own(each), slot });
      });
    }
    waiting = [];
  }
  for (const each of parts) {
    const before = run.has(each) ? undefined : pairs.get(each);
    if (before) {
      place(before);
      merge(before, each, maker, hasGrown);
      after = before;
    } else if (run.has(each) || each.isNew || !each.content || (hasGrown && !each.isToggle)) waiting.push(each);
  }
  place(undefined);
  if (arrivals.size === 0) return;

  const children: Part[] = [];
  for (const next of [...old.children, undefined]) {
    const arrived = arrivals.get(next) ?? [];
    const [last, first] = [
      arrived.length > 0 && children.findLast(({ content }) => content),
      arrived.find(({ content }) => content),
    ];
    // Words that were never shown together must not run together.
    if (last && first && last.seenIn < maker.state && isInline(last) && isInline(first))
      children.push(emptyPart(maker, '<br>', 'br'));
    for (const each of arrived) children.push(each);
    if (next) children.push(next);
  }
  old.children = inOrderShown(children);
  old.holdsHidden ||= part.holdsHidden;
}

/** `hasGrown` says that this is inside a record that has opened. All that it shows is then kept, though others showed it too. */
export function merge(old: Part, part: Part, maker: Parts, hasGrown = false): void {
  const isKnown = isSame(old, part);
  // What was hidden in it may be shown now, unless it is as it was when it was last looked at.
  const isSettled = isKnown && (!old.holdsHidden || old.merged === part.children);
  old.merged = isKnown && !part.isNew && old.holdsHidden ? part.children : undefined;
  if (old.holdsHidden && isHidden(old) && !isHidden(part)) old.node = detachedNode(part);
  const beyond = !isKnown && old.isRecord && !covers(part, old) ? cellsBeyond(old, part) : undefined;
  if (beyond) {
    const cells = [...cellsOf(old), ...beyond.map((cell) => maker.own(cell))];
    old.children = cells.every(columnOf) ? cells.sort((a, b) => columnOf(a) - columnOf(b)) : cells;
  } else if (part.text || isSettled) {
    // Nothing inside it has changed.
  } else if (!isKnown && part.isLine && old.isLine && part.length > old.length && covers(part, old)) {
    old.children = part.children.map((child) => maker.own(child));
  } else {
    const opens = !isKnown && (old.isRecord || part.isRecord) && covers(part, old);
    const fresh = opens || (hasGrown && !isKnown) ? withoutMoved(old, part, maker) : part;
    mergeChildren(old, fresh, maker, !isKnown && (hasGrown || opens));
  }
  if (!isKnown) {
    old.versions = (old.versions ?? new Set<number>()).add(part.content);
    old.content ||= part.content;
    old.length = Math.max(old.length, part.length);
    old.isLine &&= part.isLine;
  }
  markSeen(old, maker.state, isSettled);
}

/** The children of an element that is as it was are still there too. */
function markSeen(old: Part, state: number, isWhole: boolean): void {
  if (isWhole) for (const child of old.children) if (child.seenIn === old.seenIn) markSeen(child, state, true);
  old.seenIn = state;
}
