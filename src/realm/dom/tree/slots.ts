// Which slot a node is in. Lists of assigned nodes are made when asked for, not as the tree changes.
// https://dom.spec.whatwg.org/#finding-slots-and-slotables
import { getAttribute } from './attributes.ts';
import {
  attachment,
  type DomElement,
  type DomFragment,
  type DomNode,
  hostOf,
  isElement,
  isTag,
  isText,
  peek,
} from './nodes.ts';
import { childrenOf, parentElement, rootOf } from './walk.ts';

/** A shadow tree's slots by name, in tree order, unless it is manual. slot-changes.ts keeps this and `manual` up to date. */
export const slotsByName = attachment((_: DomFragment) => new Map<string, DomElement[]>());

/** What `assign()` has given to a slot, and the slot that it has given a node to. */
export const manual = attachment((_: DomNode) => ({ nodes: new Set<DomNode>(), slot: null as DomElement | null }));

export const isSlottable = (node: DomNode): boolean => isElement(node) || isText(node);
export const wantedName = (node: DomNode): string => (isElement(node) ? (getAttribute(node, 'slot') ?? '') : '');
export const nameOf = (slot: DomElement): string => getAttribute(slot, 'name') ?? '';
export const isManual = (shadow: DomFragment): boolean => shadow.options?.slotAssignment === 'manual';
export const slotNamed = (shadow: DomFragment, name: string): DomElement | null =>
  slotsByName(shadow).get(name)?.[0] ?? null;

/** The slot for a node that is, or has just been, a child of the shadow tree's host. */
export function slotFor(node: DomNode, shadow: DomFragment): DomElement | null {
  if (!isManual(shadow)) return slotNamed(shadow, wantedName(node));
  const slot = peek(node, manual)?.slot;
  return slot && rootOf(slot) === shadow ? slot : null;
}

export function assignedSlot(node: DomNode): DomElement | null {
  const shadow = parentElement(node)?.shadow;
  return shadow && isSlottable(node) ? slotFor(node, shadow) : null;
}

export function assignedNodes(slot: DomElement): DomNode[] {
  const root = rootOf(slot);
  const host = hostOf(root);
  if (host === null) return [];
  if (isManual(root)) return [...manual(slot).nodes].filter((node) => node.parent === host);
  const name = nameOf(slot);
  if (slotNamed(root, name) !== slot) return [];
  return childrenOf(host).filter((node) => isSlottable(node) && wantedName(node) === name);
}

export function flattenedNodes(slot: DomElement): DomNode[] {
  const isLiveSlot = (node: DomNode): node is DomElement => isTag(node, 'slot') && hostOf(rootOf(node)) !== null;
  const flat: DomNode[] = [];
  const waiting: DomNode[] = isLiveSlot(slot) ? [slot] : [];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (isLiveSlot(node)) {
      const assigned = assignedNodes(node);
      for (const each of (assigned.length > 0 ? assigned : childrenOf(node).filter(isSlottable)).reverse())
        waiting.push(each);
    } else flat.push(node);
  }
  return flat;
}
