// Which slots a change touches, found without going through the host's children.
// https://dom.spec.whatwg.org/#signaling-slot-change
import { signalSlotChange } from '../observers/mutations.ts';
import { type DomElement, type DomFragment, type DomNode, hostOf, isTag, peek } from './nodes.ts';
import {
  fileUnder,
  isManual,
  isSlottable,
  manual,
  nameOf,
  slotFor,
  slotNamed,
  slotsByName,
  slottables,
  wantedName,
} from './slots.ts';
import { descendants, parentElement, rootOf, treeOrder } from './walk.ts';

function refile(node: DomNode, name: string, change: 1 | -1, shadow: DomFragment): void {
  const byName = peek(shadow, slottables);
  if (!byName) return;
  if (change > 0) fileUnder(name, node, byName);
  else byName.get(name)?.delete(node);
}

const isWanted = (shadow: DomFragment, name: string) => !!slottables(shadow).get(name)?.size;

function isFilled(slot: DomElement, shadow: DomFragment): boolean {
  if (!isManual(shadow)) return slotNamed(shadow, nameOf(slot)) === slot && isWanted(shadow, nameOf(slot));
  for (const node of manual(slot).nodes) if (node.parent === shadow.host) return true;
  return false;
}

function addSlot(slot: DomElement, name: string, shadow: DomFragment): void {
  const slots = slotsByName(shadow).get(name) ?? [];
  slotsByName(shadow).set(name, slots);
  const isFirst = !slots[0] || treeOrder(slot, slots[0]) < 0;
  slots.splice(isFirst ? 0 : slots.findLastIndex((other) => treeOrder(other, slot) < 0) + 1, 0, slot);
  if (!isFirst || !isWanted(shadow, name)) return;
  signalSlotChange(slot);
  signalSlotChange(slots[1]);
}

function dropSlot(slot: DomElement, name: string, shadow: DomFragment): void {
  const slots = slotsByName(shadow).get(name) ?? [];
  const index = slots.indexOf(slot);
  slots.splice(index, 1);
  if (slots.length === 0) slotsByName(shadow).delete(name);
  if (index > 0 || !isWanted(shadow, name)) return;
  signalSlotChange(slot);
  signalSlotChange(slots[0]);
}

const isSlot = (node: DomNode) => isTag(node, 'slot');

/** After a child has been linked in (1) or out (-1). */
export function noteChildForSlots(parent: DomNode, node: DomNode, change: 1 | -1): void {
  if (!isSlottable(node)) return;
  const { shadow } = parent as DomElement;
  if (shadow !== null) {
    refile(node, wantedName(node), change, shadow);
    signalSlotChange(slotFor(node, shadow));
  }
  if (node.first === null && !isSlot(node) && !isSlot(parent)) return;
  const root = rootOf(parent);
  if (hostOf(root) === null) return;
  if (isSlot(parent) && !isFilled(parent as DomElement, root)) signalSlotChange(parent as DomElement);
  const slots = descendants(node, isSlot);
  if (isSlot(node)) slots.unshift(node as DomElement);
  if (isManual(root)) for (const slot of slots) signalSlotChange(isFilled(slot, root) ? slot : null);
  else if (change > 0) for (const slot of slots) addSlot(slot, nameOf(slot), root);
  else {
    // The empty ones go first, or they would inherit the nodes of a namesake that leaves with them.
    slots.sort((a, b) => Number(isFilled(a, root)) - Number(isFilled(b, root)));
    for (const slot of slots) dropSlot(slot, nameOf(slot), root);
  }
}

export function noteSlotAttribute(element: DomElement, name: string, old: string): void {
  const shadow = parentElement(element)?.shadow;
  if (!shadow || name === old || isManual(shadow)) return;
  refile(element, old, -1, shadow);
  refile(element, name, 1, shadow);
  signalSlotChange(slotNamed(shadow, old));
  signalSlotChange(slotNamed(shadow, name));
}

export function noteSlotRenamed(slot: DomElement, name: string, old: string): void {
  const root = rootOf(slot);
  if (name === old || hostOf(root) === null || isManual(root)) return;
  dropSlot(slot, old, root);
  addSlot(slot, name, root);
}

/** https://html.spec.whatwg.org/#dom-slot-assign */
export function assignManually(slot: DomElement, given: DomNode[]): void {
  const before = [...manual(slot).nodes];
  const nodes = new Set(given);
  if (nodes.size === before.length && [...nodes].every((node, at) => node === before[at])) return;
  for (const node of before) manual(node).slot = null;
  const touched = new Set([slot]);
  for (const node of nodes) {
    const loser = manual(node).slot;
    if (loser !== null) {
      manual(loser).nodes.delete(node);
      touched.add(loser);
    }
    manual(node).slot = slot;
  }
  manual(slot).nodes = nodes;
  const root = rootOf(slot);
  if (hostOf(root) === null || !isManual(root)) return;
  for (const each of [...touched].filter((other) => rootOf(other) === root).sort(treeOrder)) signalSlotChange(each);
}
