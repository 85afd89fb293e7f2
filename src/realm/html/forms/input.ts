// The input and textarea elements.

import { getAttribute, setAttribute } from '../../dom/tree/attributes.ts';
import { behaviours } from '../../dom/tree/behaviour.ts';
import { elementById } from '../../dom/tree/ids.ts';
import { replaceWithText } from '../../dom/tree/mutate.ts';
import { type DomElement, peek } from '../../dom/tree/nodes.ts';
import { stateChanged } from '../../dom/tree/versions.ts';
import { childText, rootOf } from '../../dom/tree/walk.ts';
import { wrap } from '../../dom/wrap.ts';
import { fire } from '../../events/dispatch.ts';
import { own } from '../../idl/binding.ts';
import { define, inertMethods } from '../../idl/interface.ts';
import { itself, listMembers, staticList } from '../../idl/list.ts';
import { defineElement } from '../define.ts';
import { urlAttribute } from '../reflect.ts';
import { radioGroup } from './owner.ts';
import {
  controlState,
  controlValue,
  decimalAttribute,
  inputType,
  instantOf,
  isChecked,
  valueIsAttribute,
} from './state.ts';
import { pressButton } from './submit.ts';
import { setValue, textMembers } from './text.ts';
import { controlMembers } from './validity.ts';

const self = own<DomElement>;

export function setChecked(input: DomElement, checked: boolean): void {
  if (checked && inputType(input) === 'radio')
    for (const other of radioGroup(input)) controlState(other).checked = false;
  controlState(input).checked = checked;
  stateChanged();
}

function announceChange(control: DomElement): void {
  fire(control, 'input', { bubbles: true, composed: true });
  fire(control, 'change', { bubbles: true });
}

function cloned(copy: DomElement, original: DomElement): void {
  const state = peek(original, controlState);
  if (state) Object.assign(controlState(copy), { value: state.value, checked: state.checked });
}

const toggled = new WeakSet<DomElement>();

behaviours.set('textarea', { cloned });
behaviours.set('input', {
  cloned,
  connected(input) {
    if (isChecked(input) && inputType(input) === 'radio')
      for (const other of radioGroup(input).filter(isChecked).slice(0, -1)) controlState(other).checked = false;
  },
  beforeActivation(input) {
    const type = inputType(input);
    const was = isChecked(input);
    if (type !== 'checkbox' && (type !== 'radio' || was)) return undefined;
    const earlier = type === 'radio' ? radioGroup(input).find(isChecked) : undefined;
    setChecked(input, !was);
    toggled.add(input);
    return () => {
      toggled.delete(input);
      setChecked(earlier ?? input, earlier !== undefined || was);
    };
  },
  activate(input) {
    if (!toggled.delete(input)) pressButton(input);
    else if (input.connected) announceChange(input);
  },
});

const numberIn = (input: DomElement) =>
  /^(?:number|range)$/.test(inputType(input))
    ? Number.parseFloat(controlValue(input))
    : instantOf(inputType(input), controlValue(input));

const step = (input: DomElement, count: number) =>
  setValue(input, `${(numberIn(input) || 0) + count * decimalAttribute(input, 'step', 1)}`);

export const SUBMITTER_STRINGS = 'formEnctype formMethod formTarget';

export const submitterMembers = {
  get formAction() {
    return getAttribute(self(this), 'formaction') ? urlAttribute(self(this), 'formaction') : self(this).document.url;
  },
  set formAction(value: unknown) {
    setAttribute(self(this), 'formaction', `${value}`);
  },
};

define('FileList', () => ({ members: listMembers() }));

defineElement('Input', 'input', () => ({
  strings: `name accept alt autocomplete max min pattern placeholder step defaultValue=value ${SUBMITTER_STRINGS}`,
  urls: 'src',
  flags: 'disabled multiple readOnly required formNoValidate defaultChecked=checked',
  numbers: { maxLength: -1, minLength: -1, size: 20, width: 0, height: 0 },
  mixins: [controlMembers, textMembers, submitterMembers],
  finish: (prototype) => inertMethods(prototype, 'showPicker'),
  members: {
    get type() {
      return inputType(self(this));
    },
    set type(value: unknown) {
      const input = self(this);
      const typed = peek(input, controlState)?.value;
      const wasTyped = typed && !valueIsAttribute(input);
      setAttribute(input, 'type', `${value}`);
      if (wasTyped && valueIsAttribute(input)) setAttribute(input, 'value', typed);
    },
    get checked() {
      return isChecked(self(this));
    },
    set checked(value: unknown) {
      setChecked(self(this), !!value);
    },
    get indeterminate() {
      return controlState(self(this)).indeterminate;
    },
    set indeterminate(value: unknown) {
      controlState(self(this)).indeterminate = !!value;
    },
    get valueAsNumber() {
      return numberIn(self(this));
    },
    set valueAsNumber(value: number) {
      setValue(self(this), `${value}`);
    },
    get valueAsDate() {
      const time = /^(?:date|month|time)$/.test(inputType(self(this))) ? numberIn(self(this)) : Number.NaN;
      return Number.isNaN(time) ? null : new Date(time);
    },
    set valueAsDate(date: Date | null) {
      const [start, end] =
        inputType(self(this)) === 'time' ? [11, 16] : [0, inputType(self(this)) === 'month' ? 7 : 10];
      setValue(self(this), date?.toJSON()?.slice(start, end) ?? '');
    },
    stepUp(count = 1) {
      step(self(this), count);
    },
    stepDown(count = 1) {
      step(self(this), -count);
    },
    get files() {
      return inputType(self(this)) === 'file' ? staticList('FileList', [], itself) : null;
    },
    set files(_: unknown) {},
    get list() {
      return wrap(elementById(rootOf(self(this)), getAttribute(self(this), 'list') ?? ''));
    },
  },
}));

defineElement('TextArea', 'textarea', () => ({
  strings: 'name autocomplete placeholder wrap',
  flags: 'disabled readOnly required',
  numbers: { maxLength: -1, minLength: -1, cols: 20, rows: 2 },
  mixins: [controlMembers, textMembers],
  members: {
    get type() {
      return 'textarea';
    },
    get defaultValue() {
      return childText(self(this));
    },
    set defaultValue(text: unknown) {
      replaceWithText(self(this), `${text}`);
    },
    get textLength() {
      return controlValue(self(this)).length;
    },
  },
}));
