// The links that nobody follows. A verb in the path or the label needs something beside it, since manuals have those too.

import { type Evidence, risk } from './evidence.ts';
import { choosesView, isOperation } from './parameters.ts';
import type { LinkSigns, Risk } from './risk.ts';
import type { UrlSigns } from './url.ts';
import { beginsWithVerb, Force, namesBasket, namesPage, unsubscribes } from './words.ts';

const isTool = ({ signs, token, hasCommandStyle }: Evidence) =>
  Boolean(signs.isNofollow || signs.isButton || signs.isAmongTools || token || hasCommandStyle);

const isOrder = ({ order }: Evidence) => order.force > Force.none && order.isBare;

const hasArguments = ({ parameters }: Evidence) => parameters.some(([name]) => !choosesView(name));

/** Below a basket's own URL, all is there to fill or empty it. */
function changesBasket(link: Evidence): boolean {
  const { segments, verb, hasObject, isAmongArticles } = link;
  const at = isAmongArticles ? -1 : segments.findIndex(namesBasket);
  if (at < 0) return false;
  const isAimed = hasObject || hasArguments(link);
  if (verb?.isBare && verb.force === Force.command) return isAimed || !verb.isSlug;
  const next = segments[at + 1];
  return /^(?:cart|basket)$/i.test(segments[at] ?? '') && next !== undefined && isAimed && !namesPage(next);
}

function riskOfPath(link: Evidence): Risk | undefined {
  const { verb, hasObject, isAmongArticles, label, signs } = link;
  if (!verb || (!verb.isBare && (verb.isSlug || !isOrder(link)))) return undefined;
  const isDone =
    verb.force === Force.command
      ? hasObject || (!isAmongArticles && hasArguments(link))
      : verb.force === Force.verb && verb.followsId;
  if (isDone && !verb.isSlug) return risk('its address names a change, and what it is done to');
  // An article's link repeats the words of its slug.
  const isAimed = verb.isSlug ? hasObject && !label.includes(' ') : hasObject || /\bthis\b/i.test(label);
  const isOrdered = isAimed && (isOrder(link) || (label === '' && signs.names !== undefined));
  const isBacked = verb.force >= Force.verb ? isTool(link) || isOrdered : verb.followsId && isOrdered;
  return isBacked ? risk('its address names a change, and its link is that of a tool', true) : undefined;
}

function riskOfLabel(link: Evidence): Risk | undefined {
  const { order, label, hasObject, parameters } = link;
  if (!isOrder(link) || order.force < Force.verb || !(hasObject || parameters.length > 0)) return undefined;
  const isCommand = order.force === Force.command;
  if (isTool(link))
    return risk('its label is a command, and its link is that of a tool', isCommand && !link.hasCommandStyle);
  // No manual has an entry of these names.
  const isPlain = isCommand && parameters.length > 0 && (namesBasket(label) || unsubscribes(label));
  return isPlain ? risk('its label is a command') : undefined;
}

/** Without one of these, no label counts against a link, and so none has to be read. */
export function mayBeRiskToAnyone({ parameters, verb, segments, hasObject }: UrlSigns, signs?: LinkSigns): boolean {
  if (parameters.length > 0 || verb || segments.some(namesBasket)) return true;
  return signs !== undefined && Boolean(hasObject || signs.method || signs.confirms);
}

export function riskToAnyone(link: Evidence): Risk | undefined {
  const { operation, verb, order, signs, token, isStatic, parameters, label } = link;
  if (token === 'sure') return risk('its address has an anti-forgery token');
  if (operation >= Force.verb) return risk('its query names a change');
  // Such a link may share its URL with a page, which a plain link then leads to.
  if (signs.method) return risk(`its link is meant to send a ${signs.method} request`);
  if (signs.confirms) return risk('its link asks for confirmation', true);
  if (isStatic || verb?.isHeadword) return undefined;
  const hasOperation = parameters.some(([name, value]) => isOperation(name) && value !== '' && !namesPage(value));
  const isCommand = order.force === Force.command && order.isBare;
  if (operation > Force.none ? isTool(link) || order.force > Force.none : hasOperation && isCommand)
    return risk('its query names a change', true);
  if (token && beginsWithVerb(label)) return risk('its label is a command, and its address has a token');
  if (changesBasket(link)) return risk('its address names a change to a basket');
  return riskOfPath(link) ?? riskOfLabel(link);
}
