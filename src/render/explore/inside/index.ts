// The explorer's hands and eyes in a page, the same in both engines. Nothing here is a guard: a page can undo all of it.

import { obeyAction } from '../../actions/inside/index.ts';
import type { ActionOrder } from '../../actions/protocol.ts';
import { holdForms } from '../../forms/inside/controls.ts';
import type { Order, View } from '../protocol.ts';
import { listActions, perform } from './actions.ts';
import { contentOf, doubtActions, doubtAll, takeStale } from './content.ts';
import { closeDialog, hasNewDialog, resetDialogs } from './dialogs.ts';
import { offeredValues, sendForm } from './forms.ts';
import { makesControl } from './handlers.ts';
import { type Platform, setPlatform } from './platform.ts';
import { goToRoute, hasRouter, isAtPlace } from './router.ts';
import { updateTags } from './tags.ts';

let hasActed = false;
let holdsForms = false;
const sent: View['sent'] = [];

function isClosed(): boolean {
  const words = [...document.querySelectorAll('meta[name=robots i]')].map((meta) => meta.getAttribute('content'));
  return /noindex/i.test(words.join()) && /nofollow/i.test(words.join());
}

function look(whole: boolean): View {
  const stale = takeStale();
  const actions = stale.actions ? listActions() : undefined;
  const content = stale.content && (whole || actions?.length) ? contentOf() : undefined;
  return {
    url: location.href,
    hasRouter: hasRouter(),
    isAtPlace: isAtPlace(),
    hasDialog: hasNewDialog(),
    isClosed: !hasActed && isClosed(),
    actions,
    ...content,
    sent: sent.splice(0),
  };
}

function startRoute(url: string, time: number): boolean {
  hasActed = false;
  doubtAll();
  resetDialogs();
  return goToRoute(url, time);
}

function obey(order: Order | ActionOrder): unknown {
  updateTags();
  if (order.do === 'look') return look(order.whole);
  if (order.do === 'ask-router') return hasRouter();
  if (order.do === 'route') return startRoute(order.url, order.time);
  if (!holdsForms) holdForms((submission) => sent.push(submission));
  holdsForms = true;
  hasActed = true;
  if (order.do === 'gesture' || order.do === 'outcome') return obeyAction(order, sent);
  if (order.do === 'offer') return offeredValues(order.form);
  if (order.do === 'act') perform(order.id, order.to);
  else if (order.do === 'close-dialog') closeDialog();
  else if (order.do === 'back') history.back();
  else sendForm(order.form, order.values);
  return null;
}

/** Old libraries give arrays a `toJSON` that would garble the answer. */
function toJson(value: unknown): string {
  const added = Object.getOwnPropertyDescriptor(Array.prototype, 'toJSON');
  Reflect.deleteProperty(Array.prototype, 'toJSON');
  const json = JSON.stringify(value);
  if (added) Object.defineProperty(Array.prototype, 'toJSON', added);
  return json;
}

/** Returns a function from an `Order` to its answer, both as JSON. */
export function createExplorer(platform: Platform): (order: string) => string {
  setPlatform(platform);
  platform.watchListeners((type) => makesControl(type) && doubtActions());
  return (order) => {
    try {
      return toJson(obey(JSON.parse(order)));
    } catch {
      return 'null';
    }
  };
}
