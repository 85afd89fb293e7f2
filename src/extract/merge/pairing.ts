// Which of an element's children in a new state are the ones that it has had before.
import { groupsOf } from '../../base/group.ts';
import { attributeOf, firstOf, isRow, kindOf, leavesOf, type Part, wordsIn } from './parts.ts';

/** A text that begins with this much of another is that text, unfolded. */
const MIN_EXCERPT = 30;
const MAX_TOGGLES_LENGTH = 40;
const MIN_SECTION_LENGTH = 400;
const ROW_KEYS = ['aria-rowindex', 'data-rowindex', 'data-index', 'data-id', 'data-key'];

export const isSame = (old: Part, part: Part): boolean =>
  old.tag === part.tag && (old.content === part.content || old.versions?.has(part.content) === true);

const contentsOf = (part: Part) => new Set(leavesOf(part).map(({ content }) => content));

/** Whether `whole` has all that `part` has. */
export function covers(whole: Part, part: Part): boolean {
  if (part.length > whole.length + MAX_TOGGLES_LENGTH) return false;
  const contents = contentsOf(whole);
  if (leavesOf(part).every(({ content, isToggle }) => isToggle || contents.has(content))) return true;
  if (!part.isLine || whole.length <= part.length) return false;
  const excerpt = wordsIn(part).replace(/\s*\S*(?:…|\.{3})$/, '');
  return excerpt.length >= MIN_EXCERPT && wordsIn(whole).startsWith(excerpt);
}

export const cellsOf = (row: Part): Part[] => row.children.filter(({ tag }) => tag !== '');
export const columnOf = (cell: Part): number => Number(attributeOf(cell, 'aria-colindex'));
const keyOf = (row: Part) => ROW_KEYS.map((name) => attributeOf(row, name) ?? '').join('');

/** The cells by which a row that has been scrolled sideways goes on from `old`. Nothing if it is another row. */
export function cellsBeyond(old: Part, row: Part): Part[] | undefined {
  const [before, now] = [cellsOf(old), cellsOf(row)];
  if (keyOf(old) !== keyOf(row) || now.length === 0) return undefined;
  if (keyOf(row) !== '' && now.every(columnOf)) {
    const known = new Map(before.map((cell) => [columnOf(cell), cell.content]));
    const agrees = now.every((cell) => (known.get(columnOf(cell)) ?? cell.content) === cell.content);
    return agrees ? now.filter((cell) => !known.has(columnOf(cell))) : undefined;
  }
  for (let shared = Math.min(before.length, now.length) - 1; shared >= 2; shared--) {
    const tail = before.slice(-shared);
    const overlaps = tail.every(({ content }, at) => content !== 0 && content === now[at]?.content);
    if (overlaps && tail.some(({ content }) => content !== tail[0]?.content)) return now.slice(shared);
  }
  return undefined;
}

function keepsMostOf(part: Part, old: Part): boolean {
  const contents = new Set(leavesOf(part).map(({ content }) => content));
  const kept = leavesOf(old).filter(({ content }) => contents.has(content));
  return kept.reduce((sum, { length }) => sum + length, 0) > old.length / 2;
}

/** Long records that all begin as they did, and say mostly the same, are sections which one choice has changed, and no other page of a list. */
function areSameSections(olds: Part[], parts: Part[], lastSeen: number): boolean {
  const now = parts.filter(({ isRecord }) => isRecord);
  if (now.length < 2 || now.some((part) => part.length < MIN_SECTION_LENGTH || isRow(part))) return false;
  const before = olds.filter(({ isRecord, seenIn }) => isRecord && seenIn === lastSeen);
  const stays = (old: Part, part: Part) => firstOf(old) === firstOf(part) && keepsMostOf(part, old);
  return before.length === now.length && before.every((old, at) => stays(old, now[at] as Part));
}

class Pairing {
  readonly pairs = new Map<Part, Part>();
  readonly #olds: Part[];
  readonly #taken = new Set<Part>();
  readonly #lastSeen: number;
  #byFirst: Map<number | undefined, Part[]> | undefined;
  #recent: Part[] | undefined;
  #hasSteadyRecords = false;

  constructor(olds: Part[], parts: Part[], lastSeen: number) {
    this.#olds = olds;
    this.#lastSeen = lastSeen;
    const byContent = groupsOf(olds, ({ content, versions = [] }) => new Set([content, ...versions]));
    byContent.delete(0);
    for (const part of parts) {
      const alike = byContent.get(part.content) ?? [];
      const isFree = (old: Part) => old.tag === part.tag && !this.#taken.has(old);
      const old = alike.find((each) => each.seenIn === lastSeen && isFree(each)) ?? alike.find(isFree);
      this.#pair(part, old);
      this.#hasSteadyRecords ||= old !== undefined && part.isRecord;
    }
    this.#hasSteadyRecords ||= areSameSections(olds, parts, lastSeen);
    this.#pairChanged(parts);
  }

  #pair(part: Part, old: Part | undefined): void {
    if (old && this.#taken.add(old)) this.pairs.set(part, old);
  }

  #pairChanged(parts: Part[]): void {
    const places = new Map(this.#olds.map((old, at) => [old, at]));
    const placeOf = (part: Part) => places.get(this.pairs.get(part) as Part);
    const ends: number[] = [];
    for (let at = parts.length - 1, end = this.#olds.length; at >= 0; at--)
      ends[at] = end = placeOf(parts[at] as Part) ?? end;
    let start = 0;
    let previous: number | undefined;
    parts.forEach((part, at) => {
      if (part.tag !== '' && !this.pairs.has(part)) {
        const between = () => this.#olds.slice(start, ends[at]).filter((old) => this.#isOpenTo(old, part));
        if (part.content === 0) this.#pair(part, this.#emptyLike(part, start, ends[at] as number));
        else
          this.#pair(
            part,
            this.#sameRecord(part) ?? (part.isRecord ? undefined : this.#sameRegion(part, between(), previous)),
          );
      }
      start = (placeOf(part) ?? start - 1) + 1;
      if (part.content) previous = placeOf(part) ?? previous;
    });
  }

  #isOpenTo = (old: Part, part: Part) => old.tag === part.tag && !this.#taken.has(old);

  /** It looks no further than the next thing with content, so as not to pull new rows ahead of old ones. */
  #emptyLike(part: Part, start: number, end: number): Part | undefined {
    for (let at = start; at < end && this.#olds[at]?.content === 0; at++)
      if (this.#isOpenTo(this.#olds[at] as Part, part)) return this.#olds[at];
    return undefined;
  }

  #sameRecord(part: Part): Part | undefined {
    const mayBe = (old: Part) => this.#isOpenTo(old, part) && (old.isRecord || part.isRecord);
    this.#byFirst ??= groupsOf(this.#olds, (old) => (old.content ? [firstOf(old)] : []));
    const alike = this.#byFirst.get(firstOf(part)) ?? [];
    const grown = alike.find((old) => mayBe(old) && (covers(part, old) || covers(old, part)));
    if (grown) return grown;
    this.#recent ??= this.#olds.filter((old) => old.seenIn === this.#lastSeen && old.content);
    const recent = this.#recent.filter(mayBe);
    const moved = isRow(part) || keyOf(part) ? recent.find((old) => cellsBeyond(old, part)) : undefined;
    if (moved || (isRow(part) && !part.holdsRecords)) return moved;
    // Where its neighbours have stayed, it is a section that has changed, and not the first of another page.
    const [only, other] = alike;
    if (only && !other && mayBe(only) && (this.#hasSteadyRecords || !part.isRecord) && !only.isLine) return only;
    return part.isLine ? recent.find((old) => covers(part, old)) : undefined;
  }

  /** Where panes have taken turns, each with the same sections, gives the rest of the one that `olds[at]` stands in. */
  #restOfPane(at: number): Part[] {
    const known = this.#olds[at] as Part;
    const isRival = (old: Part) =>
      old.content !== 0 && old.firstIn !== known.firstIn && !this.#taken.has(old) && kindOf(old) === kindOf(known);
    if (!this.#olds.some(isRival)) return [];
    const end = this.#olds.findIndex((old, place) => place > at && isRival(old));
    return this.#olds.slice(at + 1, end < 0 ? undefined : end);
  }

  /** `previous` is the place of the last old one with content that has been paired before it. */
  #sameRegion(part: Part, between: Part[], previous: number | undefined): Part | undefined {
    const [id, kind] = [attributeOf(part, 'id'), kindOf(part)];
    const isOpen = (old: Part) => !old.isRecord && this.#isOpenTo(old, part);
    const all = this.#olds.filter(isOpen);
    const near = previous !== undefined && all.length > 1 ? this.#restOfPane(previous).filter(isOpen) : [];
    const open = near.some((old) => kindOf(old) === kind) ? near : all;
    let contents: Set<number> | undefined;
    let best: { old: Part; score: number } | undefined;
    for (const old of open) {
      const likeness = id && id === attributeOf(old, 'id') ? 2 : Number(kindOf(old) === kind && between.includes(old));
      const sharedWith = (own: Set<number>) => leavesOf(old).filter(({ content }) => own.has(content)).length;
      contents ??= likeness > 0 && open.length === 1 ? undefined : contentsOf(part);
      const shared = contents ? sharedWith(contents) : 0;
      const score = 8 * shared + 2 * likeness + Number(old.seenIn === this.#lastSeen);
      if (shared + likeness > 0 && score > (best?.score ?? 0)) best = { old, score };
    }
    const old = best?.old;
    // A line with other words is another line. A cell has to take them in, or the next cells would shift.
    const isWhole =
      part.isLine && !part.children.some(({ isRecord }) => isRecord) && !/^(?:t[dh]|main|body)$/.test(part.tag);
    return old && isWhole && !covers(part, old) && !covers(old, part) ? undefined : old;
  }
}

/** For each of `parts` that has been seen before, in this or another form, the one of `olds` that it is. */
export const pairUp = (olds: Part[], parts: Part[], lastSeen: number): Map<Part, Part> =>
  new Pairing(olds, parts, lastSeen).pairs;
