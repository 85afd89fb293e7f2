// A page may have replaced the script inside it, so its answers are rebuilt from checked parts.
import type { Submission } from '../../core/fetch.ts';
import { fields, list } from '../untrusted.ts';
import { type Action, AREAS, type View, WIDGETS } from './protocol.ts';

const MAX_ACTIONS = 2000;
const MAX_SENT_FORMS = 5;
const MAX_NAME_LENGTH = 400;

const text = (value: unknown, most = Infinity) => (typeof value === 'string' ? value.slice(0, most) : '');

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function checkAction(value: unknown): Action {
  const given = fields(value);
  return {
    id: Number(given.id),
    kind: (['hover', 'choose', 'scroll'] as const).find((kind) => kind === given.kind) ?? 'click',
    label: text(given.label, MAX_NAME_LENGTH).replace(/\p{Cc}/gu, ' '),
    hint: text(given.hint, MAX_NAME_LENGTH),
    group: text(given.group, MAX_NAME_LENGTH),
    isGuess: given.isGuess === true,
    isListening: given.isListening === true,
    widget: WIDGETS.find((widget) => widget === given.widget) ?? 'plain',
    isOn: given.isOn === true,
    area: AREAS.find((area) => area === given.area) ?? 'content',
    set: Number(given.set) || 0,
    inForm: given.inForm === true,
    asksFor: (['nothing', 'words'] as const).find((kind) => kind === given.asksFor) ?? 'personal',
    isInRecord: given.isInRecord === true,
    record: text(given.record, MAX_NAME_LENGTH),
    branch: text(given.branch).length <= MAX_NAME_LENGTH ? text(given.branch) : '',
    fragment: /^#.{1,400}$/.exec(text(given.fragment))?.[0],
  };
}

function checkForm(value: unknown): Submission[] {
  const { action, method, enctype, entries } = fields(value);
  if (!/^https?:/.test(text(action)) || !URL.canParse(text(action))) return [];
  const pairs = list(entries).map((entry): [string, string] => [text(list(entry)[0]), text(list(entry)[1])]);
  return [{ action: text(action), method: text(method).toLowerCase(), enctype: text(enctype), entries: pairs }];
}

export function checkView(json: string, pageUrl: string): View {
  const { url, hasRouter, isAtPlace, hasDialog, isClosed, content, codeLength, linkTexts, pictures, actions, sent } =
    fields(parse(json));
  return {
    url: URL.parse(text(url))?.origin === new URL(pageUrl).origin ? text(url) : pageUrl,
    hasRouter: hasRouter === true,
    isAtPlace: isAtPlace === true,
    hasDialog: hasDialog === true,
    codeLength: typeof codeLength === 'number' ? codeLength : undefined,
    linkTexts: list(linkTexts).map(Number),
    pictures: list(pictures).map((item) => text(item)),
    isClosed: isClosed === true,
    content: content === undefined ? undefined : list(content).map((item) => text(item)),
    actions: actions === undefined ? undefined : list(actions, MAX_ACTIONS).map(checkAction),
    sent: list(sent, MAX_SENT_FORMS).flatMap(checkForm),
  };
}

export function checkOffer(json: string): string[][] | undefined {
  const offer = parse(json);
  return Array.isArray(offer)
    ? offer.map((values) => list(values).map((value) => text(value, MAX_NAME_LENGTH)))
    : undefined;
}
