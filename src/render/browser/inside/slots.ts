// Notes on slots what `assign()` has given them, as `realm/dom/markup/snapshot.ts` does in the light engine.
import { wrap } from './wrap.ts';

const manualRoots = new Set<WeakRef<ShadowRoot>>();

export function watchSlots(): void {
  wrap(Element.prototype, 'attachShadow', (call, args) => {
    const root = call(...args) as ShadowRoot;
    if (root.slotAssignment === 'manual') manualRoots.add(new WeakRef(root));
    return root;
  });
}

function noteIn(root: ShadowRoot): void {
  const places = new Map<Node, number>();
  let elements = 0;
  for (const child of root.host.childNodes) places.set(child, child.nodeType === 1 ? 2 * elements++ + 1 : 2 * elements);
  for (const slot of root.querySelectorAll('slot')) {
    const value = slot
      .assignedNodes()
      .map((node) => places.get(node))
      .join(' ');
    if (slot.getAttribute('data-nephila-assigned') !== value) slot.setAttribute('data-nephila-assigned', value);
  }
}

/** To be called before a snapshot. */
export function noteAssignments(): void {
  for (const reference of manualRoots) {
    const root = reference.deref();
    if (root) noteIn(root);
    else manualRoots.delete(reference);
  }
}
