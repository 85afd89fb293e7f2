// The form and the row that an action stands in.
import type { Action } from '../protocol.ts';

const MAX_ROW_LENGTH = 40;

const FIELDS =
  'textarea, select, input:not([type=hidden]):not([type=button]):not([type=submit]):not([type=image]):not([type=checkbox])';
const TO_SEND = 'textarea, button:not([type=button]), input:not([type=hidden]):not([type=button]):not([type=checkbox])';
const PERSONAL = 'textarea, [type=password], [type=email], [type=tel], [type=file]';
const ONLY_SHOWS = '[role=tab], [data-toggle=tab], [data-bs-toggle=tab], summary';

/** A search form often holds the whole list, with its tabs. */
const onlyShows = (element: Element, form: HTMLFormElement) =>
  element.matches(ONLY_SHOWS) || (element.matches('li, li > a, tr') && !form.querySelector(PERSONAL));

export function formFactsOf(element: Element): Pick<Action, 'inForm' | 'asksFor'> {
  const form = (element as HTMLButtonElement).form ?? element.closest('form');
  if (!form) return { inForm: false, asksFor: 'nothing' };
  const sends = (element as HTMLButtonElement).type === 'submit' || element.matches('[type=image], [type=reset]');
  // Some frameworks wrap the whole page in one form.
  const wrapsPage = !!form.querySelector('[name=__VIEWSTATE], [name$=ViewState]');
  const inForm = sends || (!wrapsPage && !onlyShows(element, form) && !!form.querySelector(TO_SEND));
  if (!inForm || !form.querySelector(FIELDS)) return { inForm, asksFor: 'nothing' };
  const isPersonal = !wrapsPage && form.querySelector(sends ? `${PERSONAL}, [type=radio], [required]` : PERSONAL);
  return { inForm, asksFor: isPersonal ? 'personal' : 'words' };
}

function openingOf(parent: Node): string {
  let text = '';
  for (let node = parent.firstChild; node && text.length < MAX_ROW_LENGTH; node = node.nextSibling)
    text += node.nodeType === 3 ? (node as Text).data.trim() : openingOf(node);
  return text.slice(0, MAX_ROW_LENGTH);
}

const rows = new WeakMap<Element, string>();

/** Read once, since the action itself may change its row. */
export function rowOf(element: Element): string {
  const row = rows.get(element) ?? openingOf(element.closest('li, tr, article') ?? element.parentNode ?? element);
  rows.set(element, row);
  return row;
}
