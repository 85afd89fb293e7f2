// Which slot a node is in. slot-changes.ts keeps the three indexes here up to date.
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
import { childrenOf, indexOf, parentElement, rootOf } from './walk.ts';

const FEW_NODES = 8;

/** A shadow tree's slots by name, in tree order, unless it is manual. */
export const slotsByName = attachment((_: DomFragment) => new Map<string, DomElement[]>());

/** What `assign()` has given to a slot, and the slot that it has given a node to. */
export const manual = attachment((_: DomNode) => ({ nodes: new Set<DomNode>(), slot: null as DomElement | null }));

export const isSlottable = (node: DomNode): boolean => isElement(node) || isText(node);
export const wantedName = (node: DomNode): string => (isElement(node) ? (getAttribute(node, 'slot') ?? '') : '');

export function fileUnder(name: string, node: DomNode, byName: Map<string, Set<DomNode>>): void {
  byName.set(name, (byName.get(name) ?? new Set<DomNode>()).add(node));
}

/** The host's children by the name that they ask for, in no order. */
export const slottables = attachment((shadow: DomFragment) => {
  const byName = new Map<string, Set<DomNode>>();
  for (let child = shadow.host?.first; child; child = child.next)
    if (isSlottable(child)) fileUnder(wantedName(child), child, byName);
  return byName;
});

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
  const nodes = slottables(root).get(name) ?? new Set<DomNode>();
  // A grid has a slot for each cell, and each would go through all the cells.
  if (nodes.size <= FEW_NODES) return [...nodes].sort((a, b) => indexOf(a) - indexOf(b));
  return childrenOf(host).filter((node) => nodes.has(node));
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
