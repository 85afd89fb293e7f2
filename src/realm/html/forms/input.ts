// The input and textarea elements.
import { getAttribute, setAttribute } from '../../dom/tree/attributes.ts';
import { behaviours } from '../../dom/tree/behaviour.ts';
import { elementById } from '../../dom/tree/ids.ts';
import { replaceWithText } from '../../dom/tree/mutate.ts';
import { type DomElement, isTag, peek } from '../../dom/tree/nodes.ts';
import { stateChanged } from '../../dom/tree/versions.ts';
import { childText, rootOf } from '../../dom/tree/walk.ts';
import { wrap } from '../../dom/wrap.ts';
import { fire } from '../../events/dispatch.ts';
import { own } from '../../idl/binding.ts';
import { define, inertMethods } from '../../idl/interface.ts';
import { itself, listMembers, staticList } from '../../idl/list.ts';
import { stringOrEmpty } from '../../idl/plain.ts';
import { defineElement } from '../define.ts';
import { radioGroup } from './owner.ts';
import { controlState, controlValue, inputType, isChecked, valueIsAttribute } from './state.ts';
import { pressButton } from './submit.ts';
import { controlMembers } from './validity.ts';

const self = own<DomElement>;

export function setChecked(input: DomElement, checked: boolean): void {
  if (checked && inputType(input) === 'radio')
    for (const other of radioGroup(input)) controlState(other).checked = false;
  controlState(input).checked = checked;
  stateChanged();
}

export function setValue(control: DomElement, value: string): void {
  if (isTag(control, 'input') && valueIsAttribute(control)) setAttribute(control, 'value', value);
  else Object.assign(controlState(control), { value, selectionStart: value.length, selectionEnd: value.length });
  stateChanged();
}

export function announceChange(control: DomElement): void {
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

const textMembers = {
  get value() {
    return controlValue(self(this));
  },
  set value(value: unknown) {
    setValue(self(this), stringOrEmpty(value));
  },
  get selectionStart() {
    return controlState(self(this)).selectionStart;
  },
  set selectionStart(value: number) {
    controlState(self(this)).selectionStart = value >>> 0;
  },
  get selectionEnd() {
    return controlState(self(this)).selectionEnd;
  },
  set selectionEnd(value: number) {
    controlState(self(this)).selectionEnd = value >>> 0;
  },
  setSelectionRange(start: number, end: number) {
    Object.assign(controlState(self(this)), { selectionStart: start >>> 0, selectionEnd: end >>> 0 });
  },
  select() {
    Object.assign(controlState(self(this)), { selectionStart: 0, selectionEnd: controlValue(self(this)).length });
  },
};

export const SUBMITTER_STRINGS = 'formAction formEnctype formMethod formTarget';

define('FileList', () => ({ members: listMembers() }));

defineElement('Input', 'input', () => ({
  strings: `name accept alt autocomplete max min pattern placeholder step defaultValue=value ${SUBMITTER_STRINGS}`,
  urls: 'src',
  flags: 'disabled multiple readOnly required formNoValidate defaultChecked=checked',
  numbers: { maxLength: -1, minLength: -1, size: 20, width: 0, height: 0 },
  mixins: [controlMembers, textMembers],
  finish: (prototype) => inertMethods(prototype, 'showPicker stepUp stepDown setRangeText'),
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
      return Number.parseFloat(controlValue(self(this)));
    },
    set valueAsNumber(value: number) {
      setValue(self(this), `${value}`);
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
  finish: (prototype) => inertMethods(prototype, 'setRangeText'),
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
