// Slots are assigned when asked, not as the tree changes. https://dom.spec.whatwg.org/#finding-slots-and-slotables
import { fire } from '../../events/dispatch.ts';
import { environment } from '../environment.ts';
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
} from './nodes.ts';
import { childrenOf, descendants, firstDescendant, parentElement, rootOf } from './walk.ts';

export const slotState = attachment(() => ({ announced: [] as DomNode[], manual: [] as DomNode[] }));

const isSlottable = (node: DomNode) => isElement(node) || isText(node);
const wantedName = (node: DomNode) => (isElement(node) ? (getAttribute(node, 'slot') ?? '') : '');
const nameOf = (slot: DomElement) => getAttribute(slot, 'name') ?? '';
const isManual = (shadow: DomFragment) => shadow.options?.slotAssignment === 'manual';
const slotNamed = (shadow: DomNode, name: string) =>
  firstDescendant(shadow, (slot) => isTag(slot, 'slot') && nameOf(slot) === name);

export function assignedSlot(node: DomNode): DomElement | null {
  const shadow = parentElement(node)?.shadow;
  if (!shadow || !isSlottable(node)) return null;
  if (!isManual(shadow)) return slotNamed(shadow, wantedName(node));
  return firstDescendant(shadow, (slot) => isTag(slot, 'slot') && slotState(slot).manual.includes(node));
}

export function assignedNodes(slot: DomElement): DomNode[] {
  const root = rootOf(slot);
  const host = hostOf(root);
  if (host === null) return [];
  if (isManual(root as DomFragment)) return slotState(slot).manual.filter((node) => node.parent === host);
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

let unsettled: Set<DomFragment> | null = null;

/** Fires `slotchange`, in a microtask, at each slot of the tree whose nodes then differ. */
export function slotsMayChange(shadow: DomFragment | null | undefined): void {
  if (!shadow) return;
  if (unsettled === null) environment.queueMicrotask(announce);
  unsettled ??= new Set();
  unsettled.add(shadow);
}

function announce(): void {
  const shadows = unsettled ?? [];
  unsettled = null;
  for (const shadow of shadows) {
    for (const slot of descendants(shadow, (element) => isTag(element, 'slot'))) {
      const state = slotState(slot);
      const { announced } = state;
      state.announced = assignedNodes(slot);
      const same =
        announced.length === state.announced.length &&
        announced.every((node, index) => node === state.announced[index]);
      if (!same) fire(slot, 'slotchange', { bubbles: true });
    }
  }
}
