// https://dom.spec.whatwg.org/#mutation-algorithms, less the validity checks, which are in validity.ts.
import { enqueueCallback, runReactions, tryUpgrade } from '../custom/reactions.ts';
import { addUndefined, removeUndefined, tracksUndefined } from '../custom/undefined.ts';
import { isObserving, keepObserving, recordChildren } from '../observers/mutations.ts';
import { adjustForInsertion, adjustForRemoval, cursors } from '../ranges/live.ts';
import { getAttribute } from './attributes.ts';
import { behaviourOf } from './behaviour.ts';
import { addId, removeId } from './ids.ts';
import { isJournalOpen, noteTree } from './journal.ts';
import { isMeasuring, noteRemoval } from './measuring.ts';
import {
  type DomDocument,
  type DomElement,
  type DomNode,
  type DomText,
  ELEMENT,
  FRAGMENT,
  newText,
  TEXT,
} from './nodes.ts';
import { joinRun, leaveRun } from './runs.ts';
import { noteChildForSlots } from './slot-changes.ts';
import { replaceData } from './text.ts';
import { forgetExtent, stateChanged, versions } from './versions.ts';
import { copyChildren, dropChildList, followingDeep } from './walk.ts';

const NONE: readonly DomNode[] = [];

/** Elements whose `connected` step waits for the insertion to end. */
let arrived: DomElement[] = [];

/** Links a parentless node in and tells only slots. On its own, only for building a tree that nothing has seen yet. */
export function link(parent: DomNode, node: DomNode, before: DomNode | null): void {
  if (before !== null && parent.childList !== null) dropChildList(parent);
  const previous = before === null ? parent.last : before.previous;
  node.parent = parent;
  node.previous = previous;
  node.next = before;
  if (previous === null) parent.first = node;
  else previous.next = node;
  if (before === null) {
    parent.last = node;
    parent.childList?.push(node);
  } else before.previous = node;
  const run = (previous ?? before)?.run;
  if (run) joinRun(node, run);
  if (versions.shadows > 0) noteChildForSlots(parent, node, 1);
}

function count(parent: DomNode, node: DomNode): void {
  if (node.type === ELEMENT) {
    versions.elements++;
    versions.controls++;
    versions.matching++;
    versions.styles++;
    if (isJournalOpen) noteTree(node);
  }
  if (parent.connected) versions.content++;
  if (parent.extent !== null) forgetExtent(parent);
}

function connect(root: DomNode): void {
  for (let node: DomNode | null = root; node !== null; node = followingDeep(node, root)) {
    node.connected = true;
    if (node.type !== ELEMENT) continue;
    const element = node as DomElement;
    if (element.attributes.length > 0) addId(element, getAttribute(element, 'id'));
    if (behaviourOf(element)?.connected) arrived.push(element);
    if (element.custom === null) tryUpgrade(element);
    else enqueueCallback(element, 'connectedCallback');
    if (tracksUndefined) addUndefined(element);
  }
}

function disconnect(root: DomNode): void {
  const { document } = root;
  for (let node: DomNode | null = root; node !== null; node = followingDeep(node, root)) {
    node.connected = false;
    if (node.type !== ELEMENT) continue;
    const element = node as DomElement;
    if (element.attributes.length > 0) removeId(element, getAttribute(element, 'id'));
    if (document.focused === element) document.focused = null;
    behaviourOf(element)?.disconnected?.(element);
    if (element.custom !== null) enqueueCallback(element, 'disconnectedCallback');
    if (tracksUndefined) removeUndefined(element);
  }
}

function unlink(node: DomNode, parent: DomNode): void {
  if (cursors.length > 0) adjustForRemoval(node, parent);
  if (parent.childList !== null) dropChildList(parent);
  const { previous, next } = node;
  if (previous === null) parent.first = next;
  else previous.next = next;
  if (next === null) parent.last = previous;
  else next.previous = previous;
  node.parent = node.previous = node.next = null;
  if (node.run !== null) leaveRun(node, node.run);
  if (versions.shadows > 0) noteChildForSlots(parent, node, -1);
  count(parent, node);
  if (isMeasuring && node.connected) noteRemoval(node, parent);
  if (node.connected) disconnect(node);
  if (isObserving) keepObserving(node, parent);
}

function childrenChanged(parent: DomNode): void {
  if (parent.type !== ELEMENT) return;
  const element = parent as DomElement;
  behaviourOf(element)?.childrenChanged?.(element);
}

function detach(node: DomNode): void {
  const { parent, previous, next } = node;
  if (parent === null) return;
  unlink(node, parent);
  if (isObserving) recordChildren(parent, NONE, [node], previous, next);
  childrenChanged(parent);
}

function changeDocument(root: DomNode, document: DomDocument): void {
  const old = root.document;
  for (let node: DomNode | null = root; node !== null; node = followingDeep(node, root)) {
    node.document = document;
    node.ancestry = null;
    if ((node as DomElement).custom) enqueueCallback(node as DomElement, 'adoptedCallback', [old, document]);
  }
}

function place(parent: DomNode, node: DomNode, before: DomNode | null): void {
  if (node.document !== parent.document) changeDocument(node, parent.document);
  link(parent, node, before);
  if (cursors.length > 0 && before !== null) adjustForInsertion(node, parent);
  count(parent, node);
  if (parent.connected) connect(node);
}

/** Takes a node from its parent, or a fragment's children from it. */
function take(node: DomNode): readonly DomNode[] {
  if (node.type !== FRAGMENT) {
    detach(node);
    return [node];
  }
  const children = copyChildren(node);
  while (node.first !== null) unlink(node.first, node);
  if (isObserving && children.length > 0) recordChildren(node, NONE, children, null, null);
  return children;
}

function finish(parent: DomNode): void {
  const elements = arrived.length > 0 ? arrived : null;
  if (elements !== null) arrived = [];
  childrenChanged(parent);
  if (elements !== null)
    for (const element of elements) if (element.connected) behaviourOf(element)?.connected?.(element);
  runReactions();
}

/** Puts `added` where `removed` were, just before `before`, as one change. */
function splice(parent: DomNode, removed: readonly DomNode[], added: readonly DomNode[], before: DomNode | null): void {
  if (removed.length + added.length === 0) return;
  for (let index = 0; index < removed.length; index++) unlink(removed[index] as DomNode, parent);
  const previous = before === null ? parent.last : before.previous;
  for (let index = 0; index < added.length; index++) place(parent, added[index] as DomNode, before);
  if (isObserving) recordChildren(parent, added, removed, previous, before);
  finish(parent);
}

/** Inserts with no validity check, moving the node if it has a parent. Observers and custom elements are told. */
export function insertNode(parent: DomNode, node: DomNode, before: DomNode | null = null): void {
  if (node.parent === null && node.type !== FRAGMENT && !isObserving) {
    place(parent, node, before);
    finish(parent);
  } else {
    const anchor = before === node ? node.next : before;
    splice(parent, NONE, take(node), anchor);
  }
}

/** Inserts text, joining it to the text node that precedes the place, if there is one. */
export function insertText(parent: DomNode, data: string, before: DomNode | null = null): void {
  const previous = (before === null ? parent.last : before.previous) as DomText | null;
  if (previous?.type === TEXT) replaceData(previous, previous.data.length, 0, data);
  else insertNode(parent, newText(parent.document, data), before);
}

export function removeNode(node: DomNode): void {
  detach(node);
  runReactions();
}

export function replaceNode(parent: DomNode, old: DomNode, node: DomNode): void {
  const before = old.next === node ? node.next : old.next;
  const added = take(node);
  splice(parent, old.parent === parent ? [old] : NONE, added, before);
}

export function replaceChildren(parent: DomNode, node: DomNode | null): void {
  const added = node === null ? NONE : take(node);
  splice(parent, parent.first === null ? NONE : copyChildren(parent), added, null);
}

export function replaceWithText(parent: DomNode, text: string): void {
  replaceChildren(parent, text === '' ? null : newText(parent.document, text));
}

export function adoptNode(node: DomNode, document: DomDocument): void {
  detach(node);
  if (node.document !== document) {
    changeDocument(node, document);
    // The document decides whether the case of tags and classes counts.
    versions.elements++;
    stateChanged();
    noteTree(node);
  }
  runReactions();
}
