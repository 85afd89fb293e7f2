// Pseudo-classes.

import { isCustomName } from '../../dom/custom/reactions.ts';
import { getAttribute, hasAttribute, inheritedAttribute } from '../../dom/tree/attributes.ts';
import { DOCUMENT, type DomElement, HTML_NS, isElement, isTag, isText } from '../../dom/tree/nodes.ts';
import { containsDeep, elementBackFrom, elementFrom } from '../../dom/tree/walk.ts';
import { controlsOf } from '../../html/forms/listed.ts';
import { formOwner } from '../../html/forms/owner.ts';
import {
  canBeDisabled,
  controlState,
  controlType,
  controlValue,
  inputType,
  isChecked,
  isDisabled,
  isSelected,
} from '../../html/forms/state.ts';
import { canValidate, isOutOfRange, isValid } from '../../html/forms/validity.ts';
import { openState } from '../../html/interactive.ts';
import type { Test } from './match.ts';
import { isOutermostOfType } from './position.ts';

const isField = (element: DomElement) => isTag(element, 'input') || isTag(element, 'textarea');
const isLink: Test = (element) =>
  (element.localName === 'a' || isTag(element, 'area')) && hasAttribute(element, 'href');
const isRoot: Test = (element) => element.parent?.type === DOCUMENT;
const isFocused: Test = (element) => {
  const { focused } = element.document;
  return focused === element || (element.shadow !== null && containsDeep(element.shadow, focused));
};
const isToggle = (element: DomElement) => isTag(element, 'input') && /^(?:checkbox|radio)$/.test(inputType(element));
const isWritable: Test = (element) =>
  isField(element)
    ? !hasAttribute(element, 'readonly') && !isDisabled(element) && !isToggle(element)
    : (inheritedAttribute(element, 'contenteditable') ?? 'false') !== 'false';
const submits = (control: DomElement) => /^(?:submit|image)$/.test(controlType(control));
function isDefaultButton(element: DomElement): boolean {
  const form = submits(element) && formOwner(element);
  return !!form && controlsOf(form).find(submits) === element;
}
const hasRange = (element: DomElement) =>
  controlType(element) === 'number' && (hasAttribute(element, 'min') || hasAttribute(element, 'max'));
const takesInput = (element: DomElement) => isField(element) || isTag(element, 'select');

const TESTS: Record<string, Test> = {
  root: isRoot,
  scope: (element, scope) => (scope !== null && isElement(scope) ? element === scope : isRoot(element, null)),
  empty(element) {
    for (let child = element.first; child !== null; child = child.next)
      if (isElement(child) || (isText(child) && child.data !== '')) return false;
    return true;
  },
  'first-child': (element) => elementBackFrom(element.previous) === null,
  'last-child': (element) => elementFrom(element.next) === null,
  'only-child': (element) => elementBackFrom(element.previous) === null && elementFrom(element.next) === null,
  'first-of-type': (element) => isOutermostOfType(element, 'previous'),
  'last-of-type': (element) => isOutermostOfType(element, 'next'),
  'only-of-type': (element) => isOutermostOfType(element, 'previous') && isOutermostOfType(element, 'next'),
  link: isLink,
  'any-link': isLink,
  '-webkit-any-link': isLink,
  target: (element) =>
    element.connected && element.document.url.split('#')[1] === (getAttribute(element, 'id') || null),
  focus: isFocused,
  'focus-visible': isFocused,
  'focus-within': (element) => containsDeep(element, element.document.focused),
  checked: (element) => (isToggle(element) ? isChecked(element) : isTag(element, 'option') && isSelected(element)),
  default: (element) =>
    isToggle(element)
      ? hasAttribute(element, 'checked')
      : isTag(element, 'option')
        ? hasAttribute(element, 'selected')
        : isDefaultButton(element),
  'in-range': (element) => hasRange(element) && !isOutOfRange(element),
  'out-of-range': (element) => hasRange(element) && isOutOfRange(element),
  indeterminate: (element) => isToggle(element) && controlState(element).indeterminate,
  disabled: isDisabled,
  enabled: (element) => canBeDisabled(element) && !isDisabled(element),
  required: (element) => takesInput(element) && hasAttribute(element, 'required'),
  optional: (element) => takesInput(element) && !hasAttribute(element, 'required'),
  'read-write': isWritable,
  'read-only': (element) => !isWritable(element, null),
  'placeholder-shown': (element) =>
    isField(element) && hasAttribute(element, 'placeholder') && controlValue(element) === '',
  valid: (element) => (canValidate(element) || isTag(element, 'form')) && isValid(element),
  invalid: (element) => !isValid(element),
  defined: (element) =>
    element.custom
      ? element.custom.status === 'custom'
      : element.namespace !== HTML_NS || !isCustomName(element.localName),
  open: (element) => (isTag(element, 'details') || isTag(element, 'dialog')) && hasAttribute(element, 'open'),
  modal: (element) => isTag(element, 'dialog') && hasAttribute(element, 'open') && openState(element).modal,
  'popover-open': (element) => hasAttribute(element, 'popover') && openState(element).popover,
};

/** Valid, but true only after something that a visitor does. */
const NEVER =
  /^(?:hover|active|visited|(?:-webkit-)?autofill|fullscreen|-webkit-full-screen|picture-in-picture|user-(?:in)?valid|past|future)$/;

export const never: Test = () => false;

export const pseudoClass = (name: string): Test | undefined =>
  Object.hasOwn(TESTS, name) ? TESTS[name] : NEVER.test(name) ? never : undefined;

export const isPseudoElement = (name: string): boolean =>
  /^(?:before|after|first-line|first-letter|selection|placeholder|marker|backdrop|cue|file-selector-button|details-content|part|slotted|highlight|view-transition.*|-webkit-.*)$/.test(
    name,
  );
