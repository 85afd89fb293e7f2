// The value and the selection of an input or a text area.
import { setAttribute } from '../../dom/tree/attributes.ts';
import { type DomElement, isTag } from '../../dom/tree/nodes.ts';
import { stateChanged } from '../../dom/tree/versions.ts';
import { own } from '../../idl/binding.ts';
import { stringOrEmpty } from '../../idl/plain.ts';
import { controlState, controlType, controlValue, valueIsAttribute } from './state.ts';

const self = own<DomElement>;

export function setValue(control: DomElement, value: string): void {
  if (isTag(control, 'input') && valueIsAttribute(control)) setAttribute(control, 'value', value);
  else Object.assign(controlState(control), { value, selectionStart: value.length, selectionEnd: value.length });
  stateChanged();
}

const selectionOf = (control: DomElement) =>
  /^(?:textarea|text|search|url|tel|password)$/.test(controlType(control)) ? controlState(control) : undefined;

function select(control: DomElement, start: number, end: number): void {
  const selectionEnd = Math.min(end >>> 0, controlValue(control).length);
  Object.assign(controlState(control), { selectionStart: Math.min(start >>> 0, selectionEnd), selectionEnd });
}

export const textMembers = {
  get value() {
    return controlValue(self(this));
  },
  set value(value: unknown) {
    setValue(self(this), stringOrEmpty(value));
  },
  get selectionStart() {
    return selectionOf(self(this))?.selectionStart ?? null;
  },
  set selectionStart(start: number | null) {
    select(self(this), Number(start), Math.max(Number(start), controlState(self(this)).selectionEnd));
  },
  get selectionEnd() {
    return selectionOf(self(this))?.selectionEnd ?? null;
  },
  set selectionEnd(end: number | null) {
    select(self(this), controlState(self(this)).selectionStart, Number(end));
  },
  get selectionDirection() {
    return selectionOf(self(this)) ? 'forward' : null;
  },
  set selectionDirection(_: unknown) {},
  setSelectionRange(start: number, end: number) {
    select(self(this), start, end);
  },
  select() {
    select(self(this), 0, -1);
  },
  setRangeText(text: unknown, start?: number, end?: number) {
    const [old, { selectionStart, selectionEnd }] = [controlValue(self(this)), controlState(self(this))];
    setValue(self(this), `${old.slice(0, start ?? selectionStart)}${text}${old.slice(end ?? selectionEnd)}`);
  },
};
