// https://dom.spec.whatwg.org/#concept-cd-replace
import { fail } from '../../idl/exception.ts';
import { isObserving, recordText } from '../observers/mutations.ts';
import { cursors, movePoints } from '../ranges/live.ts';
import { behaviourOf } from './behaviour.ts';
import { insertNode, removeNode } from './mutate.ts';
import { type DomNode, type DomText, newText, TEXT } from './nodes.ts';
import { forgetSums } from './runs.ts';
import { forgetExtent, versions } from './versions.ts';
import { following, indexOf, parentElement } from './walk.ts';

export function checkOffset(offset: number, length: number): void {
  if (offset > length) fail('IndexSizeError', `The offset ${offset} is greater than the node's length (${length}).`);
}

export function replaceData(node: DomText, offset: number, count: number, data: string): void {
  const old = node.data;
  checkOffset(offset, old.length);
  const end = Math.min(offset + count, old.length);
  if (isObserving) recordText(node, old);
  node.data = old.slice(0, offset) + data + old.slice(end);
  if (cursors.length > 0) {
    movePoints(node, (point) => {
      if (point.offset > end) point.offset += data.length - (end - offset);
      else if (point.offset > offset) point.offset = offset;
    });
  }
  if (node.connected && node.data !== old) versions.content++;
  forgetExtent(node.parent);
  if (node.run !== null) forgetSums(node);
  const parent = parentElement(node);
  if (parent !== null) behaviourOf(parent)?.childrenChanged?.(parent);
}

export const setData = (node: DomText, data: string): void => replaceData(node, 0, node.data.length, data);

export function splitText(node: DomText, offset: number): DomText {
  checkOffset(offset, node.data.length);
  const rest = newText(node.document, node.data.slice(offset), node.type);
  if (node.parent !== null) {
    insertNode(node.parent, rest, node.next);
    movePoints(node, (point) => {
      if (point.offset <= offset) return;
      point.node = rest;
      point.offset -= offset;
    });
    movePoints(node.parent, (point) => {
      if (point.offset === indexOf(rest)) point.offset++;
    });
  }
  replaceData(node, offset, node.data.length, '');
  return rest;
}

export function normalize(root: DomNode): void {
  let node = root.first;
  while (node !== null) {
    const text = node as DomText;
    while (text.type === TEXT && text.data !== '' && text.next?.type === TEXT) {
      const { length } = text.data;
      replaceData(text, length, 0, (text.next as DomText).data);
      movePoints(text.next, (point) => {
        point.node = text;
        point.offset += length;
      });
      movePoints(text.parent as DomNode, (point) => {
        if (point.offset === indexOf(text) + 1) Object.assign(point, { node: text, offset: length });
      });
      removeNode(text.next);
    }
    node = following(node, root);
    if (text.type === TEXT && text.data === '') removeNode(text);
  }
}
