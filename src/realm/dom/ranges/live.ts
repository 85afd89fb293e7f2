// Ranges and node iterators follow changes to the tree.
import type { DomNode } from '../tree/nodes.ts';
import { contains, indexOf } from '../tree/walk.ts';

/** Pages make these by the thousand and never say when they are done, so only the latest to be set stay live. */
const MAX_LIVE_CURSORS = 32;

export interface Point {
  node: DomNode;
  offset: number;
}

export interface Cursor {
  points: readonly Point[];
  beforeRemoval?(node: DomNode): void;
}

export const cursors: Cursor[] = [];

export function keepLive(cursor: Cursor): void {
  if (cursors.includes(cursor)) return;
  if (cursors.push(cursor) > MAX_LIVE_CURSORS) cursors.shift();
}

export function movePoints(node: DomNode, move: (point: Point) => void): void {
  for (const { points } of cursors) for (const point of points) if (point.node === node) move(point);
}

export function adjustForInsertion(node: DomNode, parent: DomNode): void {
  movePoints(parent, (point) => {
    if (point.offset > 0 && point.offset > indexOf(node)) point.offset++;
  });
}

export function adjustForRemoval(node: DomNode, parent: DomNode): void {
  const index = () => (node.previous === null ? 0 : indexOf(node));
  for (const cursor of cursors) {
    cursor.beforeRemoval?.(node);
    for (const point of cursor.points) {
      if (point.node === parent) {
        if (point.offset > 0 && point.offset > index()) point.offset--;
      } else if (point.node === node || (node.first !== null && contains(node, point.node))) {
        point.node = parent;
        point.offset = index();
      }
    }
  }
}
