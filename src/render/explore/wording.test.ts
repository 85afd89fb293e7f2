import { expect, test } from 'vitest';
import { mayChangeSite, requestMayChangeSite } from './wording.ts';

const changes = (address, body = '', byPager = false) =>
  requestMayChangeSite(new URL(address, 'http://example.org'), body, byPager);

test.each([
  '/posts/7/delete',
  '/posts/7/delete.json',
  '/vote/7.json',
  '/delete.html?id=7',
  '/shop?add-to-cart=12',
  '/items?delete=7',
  '/poll?vote=up',
  '/api/deleteList',
  '/buy.php?page=2',
  '/cart/add',
  '/subscribeToList',
])('%s is a deed', (address) => expect(changes(address)).toBe(true));

test.each([
  '/docs/delete.html',
  '/api/remove.md?v=3',
  '/api/purchase/list?kind=2',
  '/api/getVoteList',
  '/items?del=0',
  '/rooms?checkout=2026-05-01',
])('%s is a read', (address) => expect(changes(address)).toBe(false));

test('a pager may turn the pages of a list about a deed, and do no deed', () => {
  expect([changes('/purchase?page=2', '', true), changes('/purchase', '{"pageNo":2}', true)]).toEqual([false, false]);
  expect([changes('/vote?score=2', '', true), changes('/delete?page=2', '', true)]).toEqual([true, true]);
});

test("a grid's name says nothing of its pager", () => {
  const post = (argument) => changes('/list.aspx', `__EVENTTARGET=main$gvDataSet&__EVENTARGUMENT=${argument}`, true);
  expect([post('Page$2'), post('Edit$2')]).toEqual([false, true]);
});

test.each([
  'Report this post',
  'Star',
  'Mark all read',
  '全部已读',
  'Yes, I would like to buy the whole set today',
  'Delete every one of the old drafts in the folder',
  '请点击这里删除全部已经选中的记录',
  'Really delete?',
])('%s is left alone', (label) => expect(mayChangeSite({ label, hint: '', group: '' }, 'other')).toBe(true));
