// Joins a login page ahead of its own scripts, and acts as its visitor would.
import { LOGIN_REPORT, type LoginOrders, type LoginReport } from '../protocol.ts';
import { type Field, holdForms, isToggle, pressEnter, setValue } from './controls.ts';

const FIELDS = 'input:not([type=submit]):not([type=button]), select, textarea';
const BUTTONS = 'button, input[type=submit], input[type=image], input[type=button], a, [role=button], [onclick]';
const SAYS_LOG_IN = /^(log ?[io]n|sign ?in|next|continue|submit|(立即)?登 ?[录陆錄入]|下一步|提交|确定|ログイン)$/i;

const { stringify } = JSON;
const root = document.documentElement;
const report: LoginReport = { filled: [] };

function tell(): void {
  report.storage = Object.keys(localStorage).map((key) => [key, localStorage.getItem(key) ?? '']);
  const text = encodeURIComponent(stringify(report));
  if (text !== root.getAttribute(LOGIN_REPORT)) root.setAttribute(LOGIN_REPORT, text);
}

const all = <Found extends Element>(parent: ParentNode, selector: string): Found[] =>
  [...parent.querySelectorAll<Found>('*')].flatMap((element) => [
    ...(element.matches(selector) ? [element] : []),
    ...(element.shadowRoot ? all<Found>(element.shadowRoot, selector) : []),
  ]);

const isShown = (element: Element) => !element.closest('[hidden], [style*="display:none"], [style*="display: none"]');

function fill(field: Field, value: string): void {
  if (isToggle(field)) {
    const isOn = field.type === 'radio' ? field.value === value : !/^(false|no|off)$/i.test(value);
    if (field.checked !== isOn && (isOn || field.type === 'checkbox')) field.click();
    return;
  }
  field.focus();
  setValue(field, value);
  field.blur();
}

function press(field: Field, named: string | undefined): void {
  const label = (button: HTMLInputElement) => (button.textContent?.trim() || button.value || '').replace(/\s+/g, ' ');
  const within = (parent: ParentNode) => all<HTMLInputElement>(parent, BUTTONS).filter(isShown);
  const near = within(field.form ?? document);
  const button =
    (named && within(document).find((item) => [item.name, item.id, label(item)].includes(named))) ||
    (field.form && near.find((item) => item.matches('[type=submit], [type=image], button:not([type])'))) ||
    near.find((item) => SAYS_LOG_IN.test(label(item))) ||
    near.find((item) => item.matches('button, input'));
  if (button) button.click();
  else pressEnter(field);
}

/** Fills in the fields of the login's next step, if the page shows one. Returns the first of them. */
function fillStep({ fields, wanted, attributes }: LoginOrders): Field | undefined {
  const named = (controls: Field[], key: string) =>
    attributes
      .map((name) => controls.filter((control) => control.getAttribute(name) === key))
      .find((found) => found.length > 0) ?? [];
  const keysIn = (group: Field[]) => fields.filter(([key]) => named(group, key).length > 0);
  const takesMore = (group: Field[]) =>
    keysIn(group).some(([key]) => wanted.includes(key) && !report.filled.includes(key));
  const oddness = (group: Field[]) => Math.abs(group.filter(({ type }) => type === 'password').length - 1);

  const controls = all<Field>(document, FIELDS);
  const [group] = [...new Set(controls.map(({ form }) => form))]
    .map((form) => controls.filter((control) => control.form === form))
    .filter(takesMore)
    .sort((a, b) => keysIn(b).length - keysIn(a).length || oddness(a) - oddness(b));
  if (!group || report.submission) return undefined;
  // A field that is hidden while another shows belongs to a later step.
  const isShowing = takesMore(group.filter(isShown));
  if (!isShowing && report.filled.length > 0) return undefined;
  const step = isShowing ? group.filter((control) => isShown(control) || control.type === 'hidden') : group;
  return keysIn(step).flatMap(([key, value]) => {
    report.filled.push(key);
    for (const control of named(step, key)) fill(control, value);
    return named(step, key);
  })[0];
}

export function drive(orders: LoginOrders): void {
  document.currentScript?.remove();
  holdForms((submission, target) => {
    const isHere = /^(_self|_top|_parent|)$/i.test(target) || report.filled.length > 0;
    if (isHere && submission.action.startsWith('http')) report.submission = submission;
    tell();
  });

  let isBusy = true;
  function actSoon(): void {
    if (!isBusy) setTimeout(act, 200);
    isBusy = true;
  }
  function goOn(): void {
    isBusy = false;
    actSoon();
  }
  function act(): void {
    const field = fillStep(orders);
    tell();
    isBusy = field !== undefined;
    if (!field) return;
    // A framework takes the values in at its next turn.
    setTimeout(() => {
      press(field, orders.submit);
      goOn();
    }, 50);
  }
  addEventListener('load', goOn);
  new MutationObserver(actSoon).observe(root, {
    childList: true,
    subtree: true,
    attributeFilter: ['hidden', 'style', 'class'],
  });
  const { setItem } = Storage.prototype;
  Storage.prototype.setItem = function (key, value) {
    setItem.call(this, key, value);
    tell();
  };
  setInterval(tell, 50);
}
