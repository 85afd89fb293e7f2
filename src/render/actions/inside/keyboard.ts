// Typing into whatever has the focus.
import { type Field, setValue } from '../../forms/inside/controls.ts';

/** Older scripts know a key only by its number. */
const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Space: 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};

const FOCUSABLE = 'a[href], button, input:not([type=hidden]), select, textarea, [tabindex]';

function focused(): HTMLElement {
  let element = document.activeElement ?? document.body;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element as HTMLElement;
}

const isField = (element: Element): element is Field => element.matches('input, textarea, select');

export function type(text: string): void {
  const target = focused();
  if (isField(target)) setValue(target, target.tagName === 'SELECT' ? text : target.value + text);
  else if (target.isContentEditable) {
    target.append(text);
    target.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  } else throw new Error('no field has the focus; click one first');
}

/** What a browser does for a key that the page has not taken. */
function actOn(target: HTMLElement, key: string): void {
  const isButton = target.matches('a, button, summary, [type=submit], [type=button], [type=checkbox], [type=radio]');
  if (key === 'Tab') {
    const all = [...document.querySelectorAll<HTMLElement>(FOCUSABLE)].filter((one) => !one.matches(':disabled'));
    all[all.indexOf(target) + 1]?.focus();
  } else if (isButton && (key === 'Enter' || key === ' ')) target.click();
  else if (!isField(target)) return;
  else if (key === 'Enter' && target.tagName === 'INPUT') {
    const button = target.form?.querySelector<HTMLElement>('button:not([type]), [type=submit]');
    if (button) button.click();
    else target.form?.requestSubmit();
  } else if (key === 'Backspace') setValue(target, target.value.slice(0, -1));
  else if (key === 'Enter' || key.length === 1) type(key === 'Enter' ? '\n' : key);
}

export function pressKey(given: string): void {
  const name = Object.keys(KEY_CODES).find((known) => known.toLowerCase() === given.toLowerCase()) ?? given;
  const keyCode = name.length === 1 ? name.toUpperCase().charCodeAt(0) : KEY_CODES[name];
  if (keyCode === undefined) throw new Error(`the keys are single characters and ${Object.keys(KEY_CODES).join(', ')}`);
  const [target, key] = [focused(), name === 'Space' ? ' ' : name];
  const init = { key, code: name, keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true };
  const fire = (event: string) => target.dispatchEvent(new KeyboardEvent(event, init));
  const isTyped = key === 'Enter' || key.length === 1;
  if (fire('keydown') && (!isTyped || fire('keypress'))) actOn(target, key);
  fire('keyup');
}
