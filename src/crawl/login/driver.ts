// A script that joins a login page and acts as its visitor would, in either engine. It reports through an attribute.
import type { LoginPlan, StorageItems } from '../../model/access.ts';
import type { Submission } from '../../model/exchange.ts';
import { isMap } from '../../model/options/read.ts';
import { FIELD_ATTRIBUTES } from './forms.ts';

const REPORT = 'data-nephila-login';

const DRIVER = `({ fields, wanted, submit, attributes }) => {
  const { stringify } = JSON, report = { filled: [] }, root = document.documentElement;
  document.currentScript.remove();
  let told, timer, loaded;
  const tell = () => {
    report.storage = Object.keys(localStorage).map((key) => [key, localStorage.getItem(key)]);
    const text = encodeURIComponent(stringify(report));
    if (text !== told) root.setAttribute('${REPORT}', (told = text));
  };
  const leave = (form, button) => {
    const setting = (name) => button?.getAttribute('form' + name) ?? form.getAttribute(name) ?? '';
    const entries = [...new FormData(form)].filter(([, value]) => typeof value === 'string');
    if (button?.name) entries.push([button.name, button.value]);
    const action = setting('action').trim() ? new URL(setting('action'), document.baseURI).href : location.href;
    const isHere = /^(_self|_top|_parent|)$/i.test(setting('target')) || report.filled.length > 0;
    if (isHere && action.startsWith('http')) report.submission = { action, method: setting('method'), enctype: setting('enctype'), entries };
    tell();
  };
  HTMLFormElement.prototype.submit = function () { leave(this); };
  // Added while the event travels down, this listener runs after all of the page's own.
  addEventListener('submit', () => addEventListener('submit', (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    leave(event.target, event.submitter);
  }, { once: true }), true);

  const all = (parent, selector) => [...parent.querySelectorAll('*')].flatMap((element) =>
    [...(element.matches(selector) ? [element] : []), ...(element.shadowRoot ? all(element.shadowRoot, selector) : [])]);
  const isShown = (element) => !element.closest('[hidden], [style*="display:none"], [style*="display: none"]');
  const named = (controls, key) =>
    attributes.map((name) => controls.filter((control) => control.getAttribute(name) === key)).find((found) => found.length) ?? [];
  const fill = (control, value) => {
    if (control.type === 'radio' || control.type === 'checkbox') {
      const isOn = control.type === 'radio' ? control.value === value : !/^(false|no|off)$/i.test(value);
      return control.checked !== isOn && (isOn || control.type === 'checkbox') && control.click();
    }
    const option = [...(control.options ?? [])].find((item) => item.text === value);
    control.focus();
    // Frameworks watch the element's own setter, to tell their writes from a visitor's.
    Reflect.set(Object.getPrototypeOf(control), 'value', option?.value ?? value, control);
    for (const type of ['input', 'keyup', 'change']) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    control.blur();
  };
  const press = (control) => {
    const label = (button) => (button.textContent.trim() || button.value || '').replace(/\\s+/g, ' ');
    const within = (parent) => all(parent, 'button, input[type=submit], input[type=image], input[type=button], a, [role=button], [onclick]').filter(isShown);
    const says = (button) => /^(log ?[io]n|sign ?in|next|continue|submit|(立即)?登 ?[录陆錄入]|下一步|提交|确定|ログイン)$/i.test(label(button));
    const near = within(control.form ?? document);
    const button = (submit && within(document).find((item) => [item.name, item.id, label(item)].includes(submit))) ||
      (control.form && near.find((item) => item.matches('[type=submit], [type=image], button:not([type])'))) ||
      near.find(says) || near.find((item) => item.matches('button, input'));
    if (button) return button.click();
    for (const type of ['keydown', 'keypress', 'keyup']) control.dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, bubbles: true }));
    control.form?.requestSubmit();
  };
  const act = () => {
    timer = undefined;
    tell();
    const controls = all(document, 'input:not([type=submit]):not([type=button]), select, textarea');
    const left = wanted.filter((key) => !report.filled.includes(key));
    const groups = [...new Set(controls.map((control) => control.form))].map((form) => controls.filter((control) => control.form === form));
    const keysIn = (group) => fields.filter(([key]) => named(group, key).length);
    const oddness = (group) => Math.abs(group.filter((control) => control.type === 'password').length - 1);
    const [group] = groups.filter((group) => left.some((key) => named(group, key).length))
      .sort((a, b) => keysIn(b).length - keysIn(a).length || oddness(a) - oddness(b));
    if (!group || report.submission) return;
    // A field that is hidden while another shows belongs to a later step.
    const shown = keysIn(group.filter(isShown)).some(([key]) => left.includes(key)) ? group.filter((control) => isShown(control) || control.type === 'hidden') : undefined;
    if (!shown && report.filled.length > 0) return;
    const step = shown ?? group;
    for (const [key, value] of keysIn(step)) {
      for (const control of named(step, key)) fill(control, value);
      report.filled.push(key);
    }
    tell();
    timer = setTimeout(() => { timer = undefined; press(named(step, keysIn(step)[0][0])[0]); later(); }, 50);
  };
  const later = () => { if (loaded) timer ??= setTimeout(act, 200); };
  addEventListener('load', () => { loaded = true; later(); });
  new MutationObserver(later).observe(root, { childList: true, subtree: true, attributeFilter: ['hidden', 'style', 'class'] });
  const { setItem } = Storage.prototype;
  Storage.prototype.setItem = function (key, value) { setItem.call(this, key, value); tell(); };
  setInterval(tell, 50);
}`;

export interface DriverReport {
  filled: string[];
  /** The form that the page, or the driver's click, would have sent. */
  submission?: Submission;
  storage?: StorageItems;
}

/** The driver goes first, ahead of any script or policy of the page. It is ASCII, whatever the page's encoding. */
export function withDriver(html: string, { fields, submit }: LoginPlan, wanted: string[]): string {
  const orders = JSON.stringify({
    fields: wanted.length > 0 ? fields : [],
    wanted,
    submit,
    attributes: FIELD_ATTRIBUTES,
  });
  const unicode = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const code = `(${DRIVER})(${orders.replaceAll('<', unicode('<'))})`.replace(/[^\n -~]/g, unicode);
  return html.replace(/^(?:\s*<!doctype[^>]*>)?/i, (doctype) => `${doctype}<script>${code}</script>`);
}

const isPairs = (value: unknown): value is [string, string][] =>
  Array.isArray(value) &&
  value.every((pair) => Array.isArray(pair) && pair.length === 2 && pair.every((part) => typeof part === 'string'));

/** The page could have written the attribute itself, so nothing in it is taken on trust. */
export function readReport(rendered: string): DriverReport | undefined {
  try {
    const told = new RegExp(`<html[^>]* ${REPORT}="([^"]*)"`).exec(rendered)?.[1] ?? '';
    const { filled, submission, storage } = JSON.parse(decodeURIComponent(told));
    const { action, method, enctype, entries } = isMap(submission) ? submission : {};
    return {
      filled: [...filled].map(String),
      submission: isPairs(entries)
        ? { action: String(action), method: String(method), enctype: String(enctype), entries }
        : undefined,
      storage: isPairs(storage) ? storage : undefined,
    };
  } catch {
    return undefined;
  }
}
