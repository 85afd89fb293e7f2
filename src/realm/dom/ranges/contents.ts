// What lies between two points of the tree.
import { fail } from '../../idl/exception.ts';
import { cloneNode } from '../tree/clone.ts';
import { insertNode, removeNode } from '../tree/mutate.ts';
import { type DomFragment, type DomNode, type DomText, isCharacterData, isText, newFragment } from '../tree/nodes.ts';
import { replaceData, splitText } from '../tree/text.ts';
import { checkInsertion } from '../tree/validity.ts';
import { after, childAt, contains, following, indexOf, lengthOf, lineage, treeOrder } from '../tree/walk.ts';
import type { Cursor, Point } from './live.ts';

export interface Range extends Cursor {
  start: Point;
  end: Point;
  object?: object;
}

export const commonAncestor = (a: DomNode, b: DomNode): DomNode =>
  lineage(a).findLast((node) => contains(node, b)) as DomNode;

const branchTo = (node: DomNode, ancestor: DomNode) =>
  lineage(node).find(({ parent }) => parent === ancestor) as DomNode;

/** Negative if `a` comes first. */
export function comparePoints(a: Point, b: Point): number {
  if (a.node === b.node) return a.offset - b.offset;
  if (contains(a.node, b.node)) return indexOf(branchTo(b.node, a.node)) < a.offset ? 1 : -1;
  return contains(b.node, a.node) ? -comparePoints(b, a) : treeOrder(a.node, b.node);
}

function copyBetween(start: Point, end: Point, into: DomNode, cut: boolean): void {
  const common = commonAncestor(start.node, end.node);
  if (isCharacterData(common)) {
    const copy = cloneNode(common, false) as DomText;
    copy.data = common.data.slice(start.offset, end.offset);
    insertNode(into, copy);
    if (cut) replaceData(common, start.offset, end.offset - start.offset, '');
    return;
  }
  const first = start.node === common ? null : branchTo(start.node, common);
  const last = end.node === common ? null : branchTo(end.node, common);
  const whole: DomNode[] = [];
  const stop = last ?? childAt(common, end.offset);
  for (let at = first ? first.next : childAt(common, start.offset); at && at !== stop; at = at.next) whole.push(at);
  function copyPart(node: DomNode, from: Point, to: Point) {
    if (!isCharacterData(node)) insertNode(into, cloneNode(node, false));
    copyBetween(from, to, isCharacterData(node) ? into : (into.last as DomNode), cut);
  }
  if (first) copyPart(first, start, { node: first, offset: lengthOf(first) });
  for (const node of whole) insertNode(into, cut ? node : cloneNode(node, true));
  if (last) copyPart(last, { node: last, offset: 0 }, end);
}

/** https://dom.spec.whatwg.org/#concept-range-extract, and with no `cut`, #concept-range-clone. */
export function copyContents({ start, end }: Range, cut: boolean): DomFragment {
  const fragment = newFragment(start.node.document);
  if (start.node === end.node && start.offset === end.offset) return fragment;
  const common = commonAncestor(start.node, end.node);
  const gap =
    common === start.node ? { ...start } : { node: common, offset: indexOf(branchTo(start.node, common)) + 1 };
  copyBetween({ ...start }, { ...end }, fragment, cut);
  if (cut) for (const point of [start, end]) Object.assign(point, gap);
  return fragment;
}

/** https://dom.spec.whatwg.org/#concept-range-insert */
export function insertAtStart({ start, end }: Range, node: DomNode): void {
  const holder = start.node;
  const parent = isText(holder) ? holder.parent : holder;
  if (parent === null || holder === node) fail('HierarchyRequestError', 'The node cannot go there.');
  let before = isText(holder) ? holder : (childAt(holder, start.offset) ?? null);
  checkInsertion(parent, node, before);
  if (isText(holder)) before = splitText(holder, start.offset);
  if (before === node) before = node.next;
  removeNode(node);
  insertNode(parent, node, before);
  if (start.node === end.node && start.offset === end.offset)
    Object.assign(end, { node: parent, offset: before ? indexOf(before) : lengthOf(parent) });
}

export function textOf({ start, end }: Range): string {
  const nodeAt = ({ node, offset }: Point) => childAt(node, offset) ?? after(node, null);
  const stop = isCharacterData(end.node) ? after(end.node, null) : nodeAt(end);
  let text = '';
  for (
    let node = isCharacterData(start.node) ? start.node : nodeAt(start);
    node !== null && node !== stop;
    node = following(node, null)
  ) {
    if (isText(node))
      text += node.data.slice(node === start.node ? start.offset : 0, node === end.node ? end.offset : undefined);
  }
  return text;
}
