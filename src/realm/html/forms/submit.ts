// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-2
import { environment, type FormEntry } from '../../dom/environment.ts';
import { getAttribute, hasAttribute } from '../../dom/tree/attributes.ts';
import { resolveUrl } from '../../dom/tree/base-url.ts';
import { type DomElement, isTag } from '../../dom/tree/nodes.ts';
import { stateChanged } from '../../dom/tree/versions.ts';
import { ancestorTag } from '../../dom/tree/walk.ts';
import { wrap } from '../../dom/wrap.ts';
import { fire } from '../../events/dispatch.ts';
import { closeDialog } from '../interactive.ts';
import { controlsOf } from './listed.ts';
import { formOwner } from './owner.ts';
import {
  controlState,
  controlType,
  controlValue,
  isChecked,
  isDisabled,
  markOption,
  optionsOf,
  optionValue,
  selectedOptions,
} from './state.ts';
import { checkValidity } from './validity.ts';

function entriesOf(control: DomElement, submitter: DomElement | undefined): FormEntry[] {
  const name = getAttribute(control, 'name') ?? '';
  const type = controlType(control);
  if (isDisabled(control) || (/^(?:submit|image|reset|button)$/.test(type) && control !== submitter)) return [];
  if (type === 'image') return ['x', 'y'].map((axis) => ({ name: name ? `${name}.${axis}` : axis, value: '0' }));
  if (
    name === '' ||
    /^(?:fieldset|object|output)$/.test(type) ||
    (/^(?:checkbox|radio)$/.test(type) && !isChecked(control))
  )
    return [];
  if (type === 'select')
    return selectedOptions(control)
      .filter((option) => !isDisabled(option))
      .map((option) => ({ name, value: optionValue(option) }));
  if (type === 'file') return [{ name, value: '', isFile: true }];
  if (isTag(control, 'input') || type === 'textarea') return [{ name, value: controlValue(control) }];
  const value = isTag(control, 'button') ? (getAttribute(control, 'value') ?? '') : controlState(control).value;
  return value === null ? [] : [{ name, value }];
}

/** What `new FormData(form, submitter)` starts with. */
export const formEntries = (form: DomElement, submitter?: DomElement): FormEntry[] =>
  controlsOf(form).flatMap((control) => entriesOf(control, submitter));

/** `form.submit()`, which neither validates nor fires an event. */
export function submit(form: DomElement, submitter?: DomElement): void {
  const setting = (name: string) =>
    (submitter && getAttribute(submitter, `form${name}`)) ?? getAttribute(form, name) ?? '';
  const method = setting('method').toLowerCase();
  const action = setting('action') === '' ? form.document.url : resolveUrl(form, setting('action'))?.href;
  if (!form.connected || action === undefined) return;
  if (method === 'dialog') {
    const dialog = ancestorTag(form, 'dialog');
    if (dialog) closeDialog(dialog, (submitter && getAttribute(submitter, 'value')) ?? undefined);
    return;
  }
  const entries = formEntries(form, submitter);
  environment.submitForm({
    form,
    action,
    method: method === 'post' ? method : 'get',
    enctype: setting('enctype'),
    target: setting('target'),
    entries,
  });
}

export function requestSubmit(form: DomElement, submitter?: DomElement): void {
  const skipsChecks = hasAttribute(form, 'novalidate') || (submitter && hasAttribute(submitter, 'formnovalidate'));
  if (!form.connected || !(skipsChecks || checkValidity(form))) return;
  if (fire(form, 'submit', { bubbles: true, cancelable: true, submitter: wrap(submitter ?? null) }, 'SubmitEvent'))
    submit(form, submitter);
}

export function reset(form: DomElement): void {
  if (!fire(form, 'reset', { bubbles: true, cancelable: true })) return;
  for (const control of controlsOf(form)) {
    Object.assign(controlState(control), { value: null, checked: null, cleared: false });
    for (const option of optionsOf(control)) markOption(option, null);
  }
  stateChanged();
}

/** What a click on a button, of either element, does to its form. */
export function pressButton(button: DomElement): void {
  const form = formOwner(button);
  const type = controlType(button);
  if (!form || isDisabled(button)) return;
  if (type === 'submit' || type === 'image') requestSubmit(form, button);
  else if (type === 'reset') reset(form);
}
