// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints
import { getAttribute, hasAttribute } from '../../dom/tree/attributes.ts';
import { type DomElement, isTag } from '../../dom/tree/nodes.ts';
import { cachedBy, stateChanged } from '../../dom/tree/versions.ts';
import { staticNodeList, wrap } from '../../dom/wrap.ts';
import { fire } from '../../events/dispatch.ts';
import { own } from '../../idl/binding.ts';
import { accessor, define, instantiate } from '../../idl/interface.ts';
import { controlsOf } from './listed.ts';
import { formOwner, isListed, labelsOf, radioGroup } from './owner.ts';
import {
  controlState,
  controlType,
  controlValue,
  decimalAttribute,
  isChecked,
  isDisabled,
  optionValue,
  selectedOptions,
} from './state.ts';

const self = own<DomElement>;

/** By radio button. A form asks for each of a group in turn. */
const answers = cachedBy('matching', () => new WeakMap<DomElement, boolean>());

function isAnswered(radio: DomElement): boolean {
  const known = answers().get(radio);
  if (known !== undefined) return known;
  const group = radioGroup(radio);
  const answer = group.some(isChecked);
  for (const each of group) answers().set(each, answer);
  return answer;
}

function isEmpty(control: DomElement): boolean {
  const type = controlType(control);
  if (type === 'checkbox') return !isChecked(control);
  if (type === 'radio') return !isAnswered(control);
  return type === 'select'
    ? selectedOptions(control).every((option) => optionValue(option) === '')
    : controlValue(control) === '';
}

function breaksPattern(input: DomElement): boolean {
  const pattern = getAttribute(input, 'pattern');
  try {
    return pattern !== null && !isEmpty(input) && !new RegExp(`^(?:${pattern})$`, 'v').test(controlValue(input));
  } catch {
    return false;
  }
}

const SHAPES: Record<string, RegExp | undefined> = { email: /^$|^[^\s@]+@[^\s@]+$/, url: /^$|^[a-z][\w+.-]*:./i };
const beyond = (input: DomElement, bound: string) =>
  Number.parseFloat(controlValue(input)) - Number.parseFloat(getAttribute(input, bound) ?? '');
export const isOutOfRange = (input: DomElement): boolean => beyond(input, 'min') < 0 || beyond(input, 'max') > 0;

function missesStep(input: DomElement): boolean {
  if (controlType(input) !== 'number' || getAttribute(input, 'step') === 'any') return false;
  const steps = beyond(input, hasAttribute(input, 'min') ? 'min' : 'value') / decimalAttribute(input, 'step', 1);
  return Math.abs(steps - Math.round(steps)) > 1e-7;
}

const onlyByTyping = () => false;

const FAULTS: Record<string, (control: DomElement) => boolean> = {
  valueMissing: (control) => hasAttribute(control, 'required') && !isDisabled(control) && isEmpty(control),
  typeMismatch: (control) => SHAPES[controlType(control)]?.test(controlValue(control)) === false,
  patternMismatch: breaksPattern,
  rangeUnderflow: (control) => controlType(control) === 'number' && beyond(control, 'min') < 0,
  rangeOverflow: (control) => controlType(control) === 'number' && beyond(control, 'max') > 0,
  customError: (control) => controlState(control).customError !== '',
  tooLong: onlyByTyping,
  tooShort: onlyByTyping,
  stepMismatch: missesStep,
  badInput: onlyByTyping,
};

const hasFault = (control: DomElement) => Object.values(FAULTS).some((test) => test(control));

export const canValidate = (element: DomElement): boolean =>
  isListed(element) &&
  !/^(?:hidden|reset|button|fieldset|object|output)$/.test(controlType(element)) &&
  !isDisabled(element) &&
  !hasAttribute(element, 'readonly');

export const isValid = (element: DomElement): boolean =>
  isTag(element, 'form') ? controlsOf(element).every(isValid) : !canValidate(element) || !hasFault(element);

export function checkValidity(element: DomElement): boolean {
  const invalid = (isTag(element, 'form') ? controlsOf(element) : [element]).filter((control) => !isValid(control));
  for (const control of invalid) fire(control, 'invalid', { cancelable: true });
  return invalid.length === 0;
}

define('ValidityState', () => ({
  members: {
    get valid() {
      return !hasFault(self(this));
    },
  },
  finish(prototype) {
    for (const [name, test] of Object.entries(FAULTS))
      accessor(prototype, name, function () {
        return test(self(this));
      });
  },
}));

/** What every control has. */
export const controlMembers = {
  get form() {
    return wrap(formOwner(self(this)));
  },
  get labels() {
    return staticNodeList(labelsOf(self(this)));
  },
  get willValidate() {
    return canValidate(self(this));
  },
  get validity() {
    return instantiate('ValidityState', self(this));
  },
  get validationMessage() {
    return isValid(self(this)) ? '' : controlState(self(this)).customError || 'Please enter a valid value.';
  },
  checkValidity() {
    return checkValidity(self(this));
  },
  reportValidity() {
    return checkValidity(self(this));
  },
  setCustomValidity(message: unknown) {
    controlState(self(this)).customError = `${message}`;
    stateChanged();
  },
};
