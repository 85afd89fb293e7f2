import { expect, test } from 'vitest';
import { mayChangeSite } from './wording.ts';

const verdicts = (label, hint = '', group = '') =>
  [false, true].map((isMember) => mayChangeSite({ label, hint, group }, 'other', isMember));

test.each([
  ['Report this post'],
  ['Star'],
  ['Mark all read'],
  ['全部已读'],
  ['Yes, I would like to buy the whole set today'],
  ['Delete every one of the old drafts in the folder'],
  ['请点击这里删除全部已经选中的记录'],
  ['Really delete?'],
  ['Löschen'],
  ['カートに入れる'],
  ['Go', 'data-confirm'],
  ['Try it out'],
  ['TRY'],
  ['Send'],
  ['Execute'],
  ['Test Request (get /pets)'],
])('%s is left alone', (...control) => expect(verdicts(...control)).toEqual([true, true]));

test.each([
  ['Install'],
  ['Screen Options'],
  ['Dark', 'switch'],
  ['B', '', 'div.editor-toolbar button'],
  ['', 'icon-edit'],
])('%s %s is left alone with a login', (...control) => expect(verdicts(...control)).toEqual([false, true]));

test.each([
  ['Reviews'],
  ['Execute a query plan in steps'],
  ['Install', 'tab'],
  ['Menu', "menu.classList.toggle('open')"],
])('%s %s is clicked', (...control) => expect(verdicts(...control)).toEqual([false, false]));

test.each([
  ['post /orders Make orders', 'expander', 'content', false],
  ['DELETE /pets/{id}', 'expander', 'content', false],
  ['Make users POST', 'other', 'menu', false],
  ['DELETE /pets/1', 'other', 'content', true],
  ['DELETE /pets/1', 'other', 'menu', true],
  ['post /orders Make orders', 'other', 'content', true],
  ['Make users', 'other', 'menu', true],
])('%s as %s in the %s may change the site: %s', (label, role, area, verdict) =>
  expect(mayChangeSite({ label, area, hint: '', group: '' }, role)).toBe(verdict),
);
