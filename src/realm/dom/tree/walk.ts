// Ways through the tree. None recurses, since a page chooses how deep its tree is.
import {
  type DomDocument,
  type DomElement,
  type DomNode,
  type DomText,
  ELEMENT,
  hostOf,
  isCharacterData,
  isElement,
  isTag,
  isText,
} from './nodes.ts';
import { indexInRuns, nodeInRun, runOf } from './runs.ts';

/** The next node in tree order that is inside `root` and not inside `node`. */
export function after(node: DomNode, root: DomNode | null): DomNode | null {
  for (let at: DomNode | null = node; at !== null && at !== root; at = at.parent) if (at.next !== null) return at.next;
  return null;
}

export const following = (node: DomNode, root: DomNode | null): DomNode | null => node.first ?? after(node, root);

function lastDescendant(node: DomNode): DomNode {
  let at = node;
  while (at.last !== null) at = at.last;
  return at;
}

export function preceding(node: DomNode, root: DomNode | null): DomNode | null {
  if (node === root) return null;
  return node.previous === null ? node.parent : lastDescendant(node.previous);
}

/** The next node in shadow-including tree order. */
export function followingDeep(node: DomNode, root: DomNode): DomNode | null {
  const inner = (node.type === ELEMENT ? (node as DomElement).shadow : null) ?? node.first;
  if (inner !== null) return inner;
  let at = node;
  while (at !== root) {
    if (at.next !== null) return at.next;
    if (at.parent !== null) at = at.parent;
    else {
      at = hostOf(at) as DomElement;
      if (at.first !== null) return at.first;
    }
  }
  return null;
}

export function descendants(root: DomNode, test: (element: DomElement) => boolean): DomElement[] {
  const found: DomElement[] = [];
  for (let node = root.first; node !== null; node = node.first ?? node.next ?? after(node, root)) {
    if (node.type === ELEMENT && test(node as DomElement)) found.push(node as DomElement);
  }
  return found;
}

export function firstDescendant(root: DomNode, test: (element: DomElement) => boolean): DomElement | null {
  for (let node = root.first; node !== null; node = node.first ?? node.next ?? after(node, root)) {
    if (node.type === ELEMENT && test(node as DomElement)) return node as DomElement;
  }
  return null;
}

/** The tree keeps this array and may change it: copy it before changing the children. */
export function childrenOf(parent: DomNode): readonly DomNode[] {
  parent.childList ??= copyChildren(parent);
  return parent.childList;
}

/** Before the children change. A long list that is read between its changes is read from its runs from then on. */
export function dropChildList(parent: DomNode): void {
  parent.childList = null;
  runOf(parent);
}

const runToRead = (parent: DomNode) => (parent.childList === null && parent.first?.run ? runOf(parent) : null);

export const countChildren = (parent: DomNode): number => runToRead(parent)?.size ?? childrenOf(parent).length;

export function childAt(parent: DomNode, index: number): DomNode | undefined {
  const run = runToRead(parent);
  return run === null ? childrenOf(parent)[index] : nodeInRun(run, index);
}

export function copyChildren(parent: DomNode): DomNode[] {
  const children: DomNode[] = [];
  for (let child = parent.first; child !== null; child = child.next) children.push(child);
  return children;
}

export const childElements = (parent: DomNode): DomElement[] => childrenOf(parent).filter(isElement);

/** The first element among `node` and its later siblings. */
export function elementFrom(node: DomNode | null): DomElement | null {
  let at = node;
  while (at !== null && at.type !== ELEMENT) at = at.next;
  return at as DomElement | null;
}

export function elementBackFrom(node: DomNode | null): DomElement | null {
  let at = node;
  while (at !== null && at.type !== ELEMENT) at = at.previous;
  return at as DomElement | null;
}

export function childTag(parent: DomNode | null, localName: string): DomElement | null {
  for (let child = parent?.first ?? null; child !== null; child = child.next) {
    if (isTag(child, localName)) return child as DomElement;
  }
  return null;
}

export function ancestorTag(node: DomNode, localName: string): DomElement | null {
  for (let at = node.parent; at !== null; at = at.parent) if (isTag(at, localName)) return at as DomElement;
  return null;
}

export const parentElement = ({ parent }: DomNode): DomElement | null =>
  parent !== null && parent.type === ELEMENT ? (parent as DomElement) : null;

export const parentOrHost = (node: DomNode): DomNode | null => node.parent ?? hostOf(node);

export function rootOf(node: DomNode): DomNode {
  let at = node;
  while (at.parent !== null) at = at.parent;
  return at;
}

export function contains(ancestor: DomNode, node: DomNode | null): boolean {
  for (let at = node; at !== null; at = at.parent) if (at === ancestor) return true;
  return false;
}

export function containsDeep(ancestor: DomNode, node: DomNode | null): boolean {
  for (let at = node; at !== null; at = parentOrHost(at)) if (at === ancestor) return true;
  return false;
}

/** `node`, or the host that stands for it as seen from `viewer`. */
export function retarget(node: DomNode, viewer: DomNode | null): DomNode {
  let at = node;
  for (;;) {
    const root = rootOf(at);
    const host = hostOf(root);
    if (host === null || containsDeep(root, viewer)) return at;
    at = host;
  }
}

export function indexOf(node: DomNode): number {
  const { parent } = node;
  if (parent === null || node.previous === null) return 0;
  return node.run === null && runOf(parent) === null ? childrenOf(parent).indexOf(node) : indexInRuns(node);
}

export const lengthOf = (node: DomNode): number => (isCharacterData(node) ? node.data.length : countChildren(node));

/** From the root down to the node. */
export function lineage(node: DomNode): DomNode[] {
  const line: DomNode[] = [];
  for (let at: DomNode | null = node; at !== null; at = at.parent) line.push(at);
  return line.reverse();
}

/** Negative if `a` comes first in the tree that both are in. */
export function treeOrder(a: DomNode, b: DomNode): number {
  const lineA = lineage(a);
  const lineB = lineage(b);
  let depth = 0;
  while (depth < lineA.length && lineA[depth] === lineB[depth]) depth++;
  const [branchA, branchB] = [lineA[depth], lineB[depth]];
  if (!branchA || !branchB) return lineA.length - lineB.length;
  if (branchA.next === null || branchB.next === null) return branchA.next === null ? 1 : -1;
  return indexOf(branchA) - indexOf(branchB);
}

export function textContent(node: DomNode): string {
  if (isCharacterData(node)) return node.data;
  let text = '';
  for (let at = node.first; at !== null; at = following(at, node)) if (isText(at)) text += (at as DomText).data;
  return text;
}

export function childText(node: DomNode): string {
  let text = '';
  for (let child = node.first; child !== null; child = child.next) if (isText(child)) text += child.data;
  return text;
}

export function bodyOf(document: DomDocument): DomElement | null {
  const html = childTag(document, 'html');
  return childTag(html, 'body') ?? childTag(html, 'frameset');
}
