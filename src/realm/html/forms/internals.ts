// https://html.spec.whatwg.org/multipage/custom-elements.html#the-elementinternals-interface
import { customStates } from '../../dom/custom/reactions.ts';
import type { DomElement } from '../../dom/tree/nodes.ts';
import { wrap } from '../../dom/wrap.ts';
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, instantiate } from '../../idl/interface.ts';
import { dictionary } from '../../idl/plain.ts';
import { reflectAria } from '../aria.ts';
import { controlState } from './state.ts';
import { controlMembers } from './validity.ts';

const self = own<DomElement>;

define('ElementInternals', () => ({
  mixins: [controlMembers],
  finish: reflectAria,
  members: {
    get shadowRoot() {
      return wrap(self(this).shadow);
    },
    get states() {
      return customStates(self(this));
    },
    setFormValue(value: unknown) {
      controlState(self(this)).value = typeof value === 'string' ? value : null;
    },
    setValidity(faults?: unknown, message: unknown = 'Please enter a valid value.') {
      controlState(self(this)).customError = Object.values(dictionary(faults)).includes(true) ? `${message}` : '';
    },
  },
}));

export const attachInternals = (element: DomElement): object =>
  element.custom
    ? instantiate('ElementInternals', element)
    : fail('NotSupportedError', 'Only a custom element has internals.');
