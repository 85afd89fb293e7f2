// What form controls hold beyond their attributes.
import { getAttribute, hasAttribute } from '../../dom/tree/attributes.ts';
import { noteElement } from '../../dom/tree/journal.ts';
import { liveDescendants } from '../../dom/tree/live.ts';
import { collapseSpace } from '../../dom/tree/names.ts';
import { attachment, type DomElement, type DomNode, HTML_NS, isTag, peek } from '../../dom/tree/nodes.ts';
import { cachedBy, stateChanged } from '../../dom/tree/versions.ts';
import { childTag, childText, parentElement, textContent } from '../../dom/tree/walk.ts';
import { keywordAttribute, numberAttribute } from '../reflect.ts';

/** A null value or checkedness follows the attributes. */
export const controlState = attachment(() => ({
  value: null as string | null,
  checked: null as boolean | null,
  indeterminate: false,
  /** Of a select: a script chose no option, so the first does not stand in. */
  cleared: false,
  customError: '',
  selectionStart: 0,
  selectionEnd: 0,
}));

const INPUT_TYPES =
  'text|hidden|search|tel|url|email|password|date|month|week|time|datetime-local|number|range|color|checkbox|radio|file|submit|image|reset|button';

export const inputType = (input: DomElement): string => keywordAttribute(input, 'type', INPUT_TYPES);
export const buttonType = (button: DomElement): string => keywordAttribute(button, 'type', 'submit|reset|button');

/** The type of an input or a button; otherwise the tag. */
export const controlType = (control: DomElement): string =>
  isTag(control, 'input') ? inputType(control) : isTag(control, 'button') ? buttonType(control) : control.localName;

export const valueIsAttribute = (input: DomElement): boolean =>
  /^(?:hidden|submit|image|reset|button|checkbox|radio)$/.test(inputType(input));

export function decimalAttribute(input: DomElement, name: string, fallback: number): number {
  const value = Number.parseFloat(getAttribute(input, name) ?? '');
  return Number.isNaN(value) ? fallback : value;
}

/** The value of a date or time control, in milliseconds. */
export function instantOf(type: string, value: string): number {
  if (type === 'time') return Date.parse(`1970-01-01T${value}Z`);
  if (!/^\d{4}-\d\d/.test(value)) return Number.NaN;
  return Date.parse(type === 'date' ? `${value}T00:00Z` : type === 'month' ? `${value}-01T00:00Z` : `${value}Z`);
}

function sanitize(input: DomElement, value: string): string {
  const type = inputType(input);
  const isNumber = /^-?(?:\d+|\d*\.\d+)(?:e[+-]?\d+)?$/i.test(value);
  if (type === 'file') return '';
  if (type === 'number') return isNumber ? value : '';
  if (type === 'color') return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : '#000000';
  if (type === 'range') {
    const [min, max] = [decimalAttribute(input, 'min', 0), decimalAttribute(input, 'max', 100)];
    return `${isNumber ? Math.max(min, Math.min(+value, max)) : Math.round((min + max) / 2)}`;
  }
  if (/^(?:date|month|time)/.test(type)) return Number.isNaN(instantOf(type, value)) ? '' : value;
  const line = value.replace(/[\r\n]/g, '');
  return type === 'url' || type === 'email' ? line.trim() : line;
}

/** Of an input or a text area. */
export function controlValue(control: DomElement): string {
  const given = peek(control, controlState)?.value;
  if (isTag(control, 'textarea')) return (given ?? childText(control)).replace(/\r\n?/g, '\n');
  const attribute = getAttribute(control, 'value');
  if (!valueIsAttribute(control)) return sanitize(control, given ?? attribute ?? '');
  return attribute ?? (/^(?:checkbox|radio)$/.test(inputType(control)) ? 'on' : '');
}

export const isChecked = (input: DomElement): boolean =>
  peek(input, controlState)?.checked ?? hasAttribute(input, 'checked');

export const canBeDisabled = (element: DomElement): boolean =>
  element.namespace === HTML_NS &&
  /^(?:button|input|select|textarea|optgroup|option|fieldset)$/.test(element.localName);

export function isDisabled(element: DomElement): boolean {
  if (!canBeDisabled(element)) return false;
  if (hasAttribute(element, 'disabled')) return true;
  if (element.localName.startsWith('opt'))
    return isTag(element.parent, 'optgroup') && hasAttribute(element.parent as DomElement, 'disabled');
  for (let at: DomNode = element; at.parent !== null; at = at.parent) {
    const isShut = isTag(at.parent, 'fieldset') && hasAttribute(at.parent as DomElement, 'disabled');
    if (isShut && !(isTag(at, 'legend') && childTag(at.parent, 'legend') === at)) return true;
  }
  return false;
}

export const liveOptions = attachment((holder) => liveDescendants(holder, 'elements', (each) => isTag(each, 'option')));
export const optionsOf = (holder: DomElement): readonly DomElement[] => liveOptions(holder)();
export const optionText = (option: DomElement): string => collapseSpace(textContent(option));
export const optionValue = (option: DomElement): string => getAttribute(option, 'value') ?? optionText(option);

export function selectOf(option: DomElement): DomElement | null {
  const parent = parentElement(option);
  const holder = parent && isTag(parent, 'optgroup') ? parentElement(parent) : parent;
  return isTag(holder, 'select') ? holder : null;
}

const isMarked = (option: DomElement) => peek(option, controlState)?.checked ?? hasAttribute(option, 'selected');

const liveMarked = attachment((select) =>
  liveDescendants(select, 'matching', (each) => isTag(each, 'option') && isMarked(each)),
);

/** Null leaves it to the attribute. */
export function markOption(option: DomElement, isOn: boolean | null): void {
  controlState(option).checked = isOn;
  noteElement(option);
  stateChanged();
}

/** https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm, run when it is asked for. */
function findSelected(select: DomElement): readonly DomElement[] {
  const marked = liveMarked(select)();
  if (hasAttribute(select, 'multiple')) return marked;
  if (marked.length > 0 || numberAttribute(select, 'size', 1) > 1 || peek(select, controlState)?.cleared)
    return marked.slice(-1);
  const first = optionsOf(select).find((option) => !isDisabled(option));
  return first ? [first] : [];
}

export const liveSelection = attachment((select) => cachedBy('matching', () => findSelected(select)));
export const selectedOptions = (select: DomElement): readonly DomElement[] => liveSelection(select)();

export function isSelected(option: DomElement): boolean {
  const select = selectOf(option);
  return select && !hasAttribute(select, 'multiple') ? selectedOptions(select)[0] === option : isMarked(option);
}

/** Selects that option alone, or none. */
export function chooseOption(select: DomElement, chosen: DomElement | undefined): void {
  for (const option of [...liveMarked(select)()]) markOption(option, false);
  if (chosen) markOption(chosen, true);
  controlState(select).cleared = chosen === undefined;
  stateChanged();
}
