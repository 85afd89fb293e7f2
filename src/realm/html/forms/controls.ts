// Buttons, labels, field sets and outputs.
import { collection } from '../../dom/api/collections.ts';
import { getAttribute, setAttribute } from '../../dom/tree/attributes.ts';
import { behaviours } from '../../dom/tree/behaviour.ts';
import { elementById } from '../../dom/tree/ids.ts';
import { liveDescendants } from '../../dom/tree/live.ts';
import { replaceWithText } from '../../dom/tree/mutate.ts';
import type { DomElement } from '../../dom/tree/nodes.ts';
import { rootOf, textContent } from '../../dom/tree/walk.ts';
import { wrap } from '../../dom/wrap.ts';
import { own } from '../../idl/binding.ts';
import { click } from '../click.ts';
import { defineElement } from '../define.ts';
import { togglePopover } from '../interactive.ts';
import { SUBMITTER_STRINGS, submitterMembers } from './input.ts';
import { formOwner, isListed, labelledControl } from './owner.ts';
import { buttonType } from './state.ts';
import { pressButton } from './submit.ts';
import { controlMembers } from './validity.ts';

const self = own<DomElement>;

behaviours.set('button', {
  activate(button) {
    pressButton(button);
    const popover = elementById(rootOf(button), getAttribute(button, 'popovertarget') ?? '');
    if (popover) togglePopover(popover);
  },
});

defineElement('Button', 'button', () => ({
  strings: `name value ${SUBMITTER_STRINGS}`,
  flags: 'disabled formNoValidate',
  mixins: [controlMembers, submitterMembers],
  members: {
    get type() {
      return buttonType(self(this));
    },
    set type(value: unknown) {
      setAttribute(self(this), 'type', `${value}`);
    },
  },
}));

behaviours.set('label', {
  activate(label, _event, path) {
    const control = labelledControl(label);
    if (control && !path.includes(control)) click(control);
  },
});

defineElement('Label', 'label', () => ({
  strings: 'htmlFor=for',
  members: {
    get control() {
      return wrap(labelledControl(self(this)));
    },
    get form() {
      const control = labelledControl(self(this));
      return wrap(control && formOwner(control));
    },
  },
}));

defineElement('FieldSet', 'fieldset', () => ({
  strings: 'name',
  flags: 'disabled',
  mixins: [controlMembers],
  members: {
    get type() {
      return 'fieldset';
    },
    get elements() {
      return collection(self(this), 'elements', (set) => liveDescendants(set, 'controls', isListed));
    },
  },
}));

defineElement('Output', 'output', () => ({
  strings: 'name',
  tokens: 'htmlFor=for',
  mixins: [controlMembers],
  members: {
    get type() {
      return 'output';
    },
    get defaultValue() {
      return textContent(self(this));
    },
    get value() {
      return textContent(self(this));
    },
    set value(text: unknown) {
      replaceWithText(self(this), `${text}`);
    },
  },
}));
