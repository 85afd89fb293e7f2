// Which of a page's actions may be taken, and how each is known again.
import type { Action } from './protocol.ts';
import { isPager, type Role, roleOf, wordsOf } from './roles.ts';
import { mayChangeSite } from './wording.ts';

export interface Choice extends Action {
  /** From its role, its label and its record. Elements, ids and classes change as a page is redrawn. */
  key: string;
  role: Role;
  /** It has been tried on this page before. */
  isRepeat: boolean;
}

const MAX_VERDICTS = 10_000;

/** These would only take away what is showing. */
const SHUTS = /^(?:(?:show|read|see) less|less|collapse(?: all)?|hide(?: details)?|收起|折叠|\[ ?[−–-] ?\])$/i;
/** A manual has one beside each sample, and none shows anything. */
const COPIES =
  /^copy(?: (?:code|url|link(?: to \S+)?|as markdown))?$|^copy\b.* to (?:the )?clipboard$|^[复複][制製](?:代[码碼]|[链鏈]接)?$/i;
/** It has the whole page drawn again, with the same words. */
const CHANGES_COLOURS =
  /^(?:set|toggle|switch(?: to| between)?) (?:(?:dark|light|colou?r)(?: and | ?\/ ?)?)+ (?:mode|theme|scheme)\b|^toggle theme$|^切[换換](?:[深浅淺]色|暗[黑色]|夜[间間])(?:模式|主[题題])$/i;
const RESIZES_TEXT = /^(?:change|increase|decrease)[ -](?:font|text)[ -]size$|^(?:放大|[缩縮]小)字[体體号號]$/i;
/** It only marks the row for something to be done to it. A radio button may show the row's details. */
const SELECTS_ROW = /^select (?:this )?row\b/i;
const [SHUT, OPEN] = [/^[►▶▸⊞+]$/, /^[▼▾⊟−–-]$/];

/** Its label may also have the sample's language and a tooltip, and then its author's names for it decide. */
const copies = ({ label, hint }: Action) =>
  COPIES.test(label) ||
  (/^(?:\S+ )?copy(?: (?:\S+ )?copy)?$/i.test(label) &&
    /\b(?:copy|clipboard)\b/.test(wordsOf(hint.replaceAll(label, ''))));

const showsNothing = (action: Action) =>
  RESIZES_TEXT.test(action.label) ||
  (action.widget !== 'radio' && SELECTS_ROW.test(action.label)) ||
  (action.widget === 'plain' && ((action.area !== 'menu' && copies(action)) || CHANGES_COLOURS.test(action.label)));

const isAllowed = (action: Action, role: Role, isMember: boolean) =>
  !showsNothing(action) &&
  (!action.inForm || (isPager(role) && action.kind === 'click' && action.asksFor !== 'personal')) &&
  !mayChangeSite(action, role, isMember);

function nameOf({ kind, widget, group, label, record, area }: Action, role: Role): string {
  if (role === 'scroll') return group;
  if (role === 'next' || role === 'more') return [role, label.replace(/\d+/g, ''), record].join('\n');
  // A select's label is whatever is selected, and an icon has only its looks.
  const isNameless = label === '' || (widget === 'opener' && area !== 'menu');
  return [kind, widget, isNameless ? group.split(' ').at(-1) : label, record].join('\n');
}

/** Makes the function that gives each action that may be taken a key. It keeps its verdicts, since most come again. */
export function createChooser(isMember: boolean): (actions: Action[]) => Choice[] {
  const roles = new Map<string, Role | undefined>();
  /** The groups that have arrows for opening. */
  const trees = new Set<string>();
  function allowedRole(action: Action): Role | undefined {
    const { kind, widget, area, label, hint, group, isGuess, inForm, asksFor } = action;
    const facts = [kind, widget, area, label, hint, group, isGuess, inForm, asksFor].join('\n');
    if (!roles.has(facts)) {
      const role = roleOf(action);
      if (roles.size === MAX_VERDICTS) roles.clear();
      roles.set(facts, isAllowed(action, role, isMember) ? role : undefined);
    }
    return roles.get(facts);
  }
  return (actions) => {
    const counts = new Map<string, number>();
    const hasNext = actions.some((action) => action.label !== '»' && allowedRole(action) === 'next');
    for (const { label, group } of actions) if (SHUT.test(label)) trees.add(group);
    return actions.flatMap((given) => {
      if (SHUTS.test(given.label) || (OPEN.test(given.label) && trees.has(given.group))) return [];
      // Beside another way on, this one goes to the end.
      const role = hasNext && given.label === '»' && allowedRole(given) ? 'jump' : allowedRole(given);
      if (!role) return [];
      // A pager above a list and one below it are not two records.
      const turnsPages = role === 'next' || role === 'number' || role === 'jump';
      const action = turnsPages ? { ...given, isInRecord: false, record: '' } : given;
      const name = nameOf(action, role);
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return { ...action, role, key: `${name}\n${count}`, isRepeat: false };
    });
  };
}
