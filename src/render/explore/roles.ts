// The part that an action plays, as far as its words tell, in English and Chinese.
import type { Action } from './protocol.ts';

/** `more` and `next` go on giving, so they are tried again and again. A `jump` is a pager's way back, or to its end. */
export type Role = 'expander' | 'more' | 'next' | 'scroll' | 'number' | 'other' | 'jump' | 'guess';

/** Lower case, with names such as `doDelete` and `btn-vote_up` taken apart. */
export const wordsOf = (text: string): string =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();

export const speaksOfPages = (names: string): boolean =>
  /\b(?:\w*page\w*|pagin\w+|fenye|pg|pn|offset|cursor)\b/.test(wordsOf(names));

const MORE =
  /^(?:(?:click to )?(?:load|show|view|see|display) .{0,12}|\d+ )?(?:more|older|earlier)\b|^(?:show|view|see) all\b|更多|加[载載]|全部$|展[开開]/;
const NEXT = /^(?:next\b.{0,12}|.{0,12}\bnext page|下一?[页頁]|[后後]一?[页頁]|次へ)$/;
const JUMP = /^(?:go to )?(?:prev(?:ious)?|newer|first|last)(?: (?:page|slide))?$|^(?:[上前]一?|[首尾末])[页頁]$/;
const NUMBER = /^(?:page |第)?[[(]?\d{1,5}[\])]?[页頁]?$|^(?:\.{3}|…)$/;
const YEAR = /^(?:19|20)\d\d$/;

export function roleOf({ kind, label, hint, widget, isGuess }: Action): Role {
  if (kind === 'scroll') return 'scroll';
  const text = label.toLowerCase();
  const bare = text.replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, '');
  if (kind === 'click' && label.length < 40 && /^(?:plain|expander|menuitem)$/.test(widget)) {
    if (bare === '' ? /^[>›»→▶]$/.test(text) || /\bnext\b/.test(wordsOf(hint)) : NEXT.test(bare)) return 'next';
    if (MORE.test(bare) || /\bload ?more\b/.test(wordsOf(hint))) return 'more';
    if (bare === '' ? /^[<‹«←◀]/.test(text) || /\b(?:prev|previous)\b/.test(wordsOf(hint)) : JUMP.test(bare))
      return isGuess ? 'guess' : 'jump';
  }
  // Years are tabs, and the numbers of a select may be quantities.
  const mayBeNumber = /^(?:plain|menuitem)$/.test(widget) || (widget !== 'expander' && speaksOfPages(hint));
  if (mayBeNumber && NUMBER.test(text) && !YEAR.test(text)) return 'number';
  return widget === 'expander' ? 'expander' : isGuess ? 'guess' : 'other';
}

const SEARCH_SHORTCUT = /(?:ctrl|control|cmd|command|meta|[⌘⌃])\W*k\b/i;

/** By convention, the search of a whole site has this shortcut. A list's own search has none. */
export const opensSiteSearch = ({ label, hint }: Action): boolean =>
  /search|搜[索尋]/i.test(label) && SEARCH_SHORTCUT.test(`${label} ${hint}`);

/** A static site's search fetches one file for all its pages. */
export const loadsSearchIndex = ({ label }: Action, url: string): boolean =>
  /^(?:open.)?search$|^搜[索尋]$/i.test(label) && /\/[\w.-]*search[\w.-]*\.(?:xml|json)$/i.test(url);

export const isPager = (role: Role): boolean => role === 'more' || role === 'next' || role === 'number';

/** It brings more of a list, or another part of it. */
export const movesOn = (role: Role): boolean => isPager(role) || role === 'scroll';
