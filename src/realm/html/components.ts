// The template and slot elements.
import { behaviours } from '../dom/tree/behaviour.ts';
import { type DomElement, type DomFragment, type DomNode, hostOf, isElement } from '../dom/tree/nodes.ts';
import { templateContent } from '../dom/tree/shadow.ts';
import { assignedNodes, flattenedNodes, slotState, slotsMayChange } from '../dom/tree/slots.ts';
import { rootOf } from '../dom/tree/walk.ts';
import { nodeArgument, wrap } from '../dom/wrap.ts';
import { own } from '../idl/binding.ts';
import { dictionary } from '../idl/plain.ts';
import { defineElement } from './define.ts';

defineElement('Template', 'template', () => ({
  keywords: { shadowRootMode: '|open|closed' },
  members: {
    get content() {
      return wrap(templateContent(own(this)));
    },
  },
}));

function reassign(slot: DomElement): void {
  const root = rootOf(slot);
  if (hostOf(root)) slotsMayChange(root as DomFragment);
}

behaviours.set('slot', { connected: reassign, attributeChanged: reassign });

const nodesIn = (slot: DomElement, options: unknown): DomNode[] =>
  (dictionary(options).flatten ? flattenedNodes : assignedNodes)(slot);

defineElement('Slot', 'slot', () => ({
  strings: 'name',
  members: {
    assignedNodes(options?: unknown) {
      return nodesIn(own(this), options).map(wrap);
    },
    assignedElements(options?: unknown) {
      return nodesIn(own(this), options).filter(isElement).map(wrap);
    },
    assign(...nodes: unknown[]) {
      slotState(own(this)).manual = nodes.map(nodeArgument);
      reassign(own(this));
    },
  },
}));
