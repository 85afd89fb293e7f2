// The template and slot elements.
import { behaviours } from '../dom/tree/behaviour.ts';
import { type DomElement, type DomNode, isElement } from '../dom/tree/nodes.ts';
import { templateContent } from '../dom/tree/shadow.ts';
import { assignManually, noteSlotRenamed } from '../dom/tree/slot-changes.ts';
import { assignedNodes, flattenedNodes, isSlottable } from '../dom/tree/slots.ts';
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

behaviours.set('slot', {
  attributeChanged(slot, name, value, old) {
    if (name === 'name') noteSlotRenamed(slot, value ?? '', old ?? '');
  },
});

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
      const given = nodes.map(nodeArgument);
      if (!given.every(isSlottable)) throw new TypeError("The parameter is not of type '(Element or Text)'.");
      assignManually(own(this), given);
    },
  },
}));
