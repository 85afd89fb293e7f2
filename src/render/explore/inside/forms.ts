// No form leaves the page: each is described for the explorer, which decides. Also fills in a form on request.
import type { Submission } from '../../../model/exchange.ts';
import type { FormWish } from '../protocol.ts';
import { allElements } from './content.ts';

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const sent: Submission[] = [];

export const takeSent = (): Submission[] => sent.splice(0);

function note(form: HTMLFormElement, button?: HTMLElement | null): void {
  const setting = (name: string) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
  const entries = [...new FormData(form, button)].filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  const action = setting('action').trim() ? new URL(setting('action'), document.baseURI).href : location.href;
  sent.push({ action, method: setting('method'), enctype: setting('enctype'), entries });
}

export function holdForms(): void {
  HTMLFormElement.prototype.submit = function () {
    note(this);
  };
  function hold(event: SubmitEvent) {
    if (event.defaultPrevented) return;
    event.preventDefault();
    note(event.target as HTMLFormElement, event.submitter);
  }
  // Added while the event travels down, this listener runs after all of the page's own.
  addEventListener('submit', () => addEventListener('submit', hold, { once: true }), true);
}

export function setValue(field: Field, value: string): void {
  // Frameworks watch the element's own setter, to tell their writes from a visitor's.
  Reflect.set(Object.getPrototypeOf(field), 'value', value, field);
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

const fieldsIn = (holder: Element, name: string) =>
  [...holder.querySelectorAll<Field>('input, select, textarea')].filter(
    (field) => field.name === name || field.id === name,
  );

/** The form, or for a page that has none, whatever holds the fields. */
function holderOf({ selector, names }: FormWish): Element | undefined {
  const holders = allElements().filter((element) => element.matches(selector ?? 'form'));
  return [...holders, ...(selector ? [] : [document.body])].find((holder) =>
    names.every((name) => fieldsIn(holder, name).length > 0),
  );
}

const isToggle = (field: Field): field is HTMLInputElement => field.type === 'radio' || field.type === 'checkbox';

export function offeredValues(wish: FormWish): string[][] | null {
  const holder = holderOf(wish);
  const valuesOf = (field: Field) =>
    (isToggle(field) ? [field] : [...((field as HTMLSelectElement).options ?? [])]).map(({ value }) => value);
  return holder ? wish.names.map((name) => fieldsIn(holder, name).flatMap(valuesOf)) : null;
}

function fill(field: Field, value: string): void {
  if (!isToggle(field))
    setValue(
      field,
      [...((field as HTMLSelectElement).options ?? [])].find(({ text }) => text === value)?.value ?? value,
    );
  else if (field.checked !== (field.value === value) && (field.type === 'checkbox' || !field.checked)) field.click();
}

const SEARCH_LABEL = /search|find|query|\bgo\b|submit|搜|查|检索|檢索|提交/i;

export function sendForm(wish: FormWish, values: string[]): void {
  const holder = holderOf(wish);
  if (!holder) return;
  const fields = wish.names.flatMap((name, index) => {
    const named = fieldsIn(holder, name);
    for (const field of named) fill(field, values[index] ?? '');
    return named;
  });
  // A framework takes the values in at its next turn.
  setTimeout(() => {
    const buttons = [
      ...holder.querySelectorAll<HTMLInputElement>('button, [type=submit], [type=image], [type=button], [role=button]'),
    ];
    const says = buttons.filter((button) =>
      SEARCH_LABEL.test(`${button.textContent} ${button.value} ${button.getAttribute('aria-label')}`),
    );
    const button =
      says[0] ??
      (holder === document.body
        ? undefined
        : (buttons.find(({ type }) => type === 'submit' || type === 'image') ??
          buttons.find(({ type }) => type !== 'reset')));
    if (button) return button.click();
    for (const type of ['keydown', 'keypress', 'keyup'])
      fields[0]?.dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, bubbles: true }));
    fields[0]?.form?.requestSubmit();
  }, 20);
}
