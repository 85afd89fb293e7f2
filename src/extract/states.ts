// One tree out of the several states that a page was seen in.

import type { Addition } from '../core/rendering.ts';
import { openerOf } from '../core/states.ts';
import { type FoundLink, linksOf } from './links.ts';
import { moveDialog } from './merge/dialogs.ts';
import { merge } from './merge/merge.ts';
import { forgetNew, Parts, treeOf } from './merge/parts.ts';
import { mayHaveLostRows, restoreRows } from './merge/served.ts';
import { labelTabs } from './merge/tab-labels.ts';
import { TabSets } from './merge/tabs.ts';
import { dropUnslottedCopies } from './merge/unslotted.ts';
import type { Parent } from './tree.ts';
import type { View } from './view.ts';
import { ASCII_WORD, WORD } from './words.ts';

const MAX_WORDS_NAMED = 50;

const linesOf = (text: string): string[] => text.split('\n');
const withoutSpaces = (text: string) => text.replace(/\s+/g, '');

export interface Merged {
  root: Parent;
  /** It has rows that were served, and that scripts took out. */
  hasServedRows: boolean;
  /** The links of all states, in the order in which they were found, and then any others of these. */
  withLinks(others: FoundLink[]): FoundLink[];
}

interface States {
  loaded: View;
  /** The markup that was served, and that of each state after the load. */
  served: string;
  later: string[];
  parse(html: string, isServed: boolean): View;
}

/** Gives nothing where the loaded page holds it all. No state's own tree is changed. */
export function mergeStates({ loaded, served, later, parse }: States): Merged | undefined {
  const mayHaveLost = mayHaveLostRows(served, loaded.markup());
  if (later.length === 0 && !mayHaveLost) return undefined;
  const maker = new Parts();
  const first = maker.of(loaded.root);
  const whole = maker.own(first);
  forgetNew(first);
  const hasServedRows = mayHaveLost && restoreRows(whole, maker.own(maker.of(parse(served, true).root, false)));
  if (later.length === 0 && !hasServedRows) return undefined;

  const links = linksOf(loaded.root, loaded.resolve, loaded.isUnshown);
  const known = new Set(links.map(({ url }) => url));
  function addLinks(root: Parent, { resolve, isUnshown }: View, byAction: boolean, skipped?: View['unchanged']): void {
    for (const link of linksOf(root, resolve, isUnshown, skipped))
      if (!known.has(link.url) && known.add(link.url)) links.push(byAction ? { ...link, byAction } : link);
  }
  if (hasServedRows) addLinks(treeOf(whole), loaded, false);
  const tabs = new TabSets();
  tabs.see(first, maker.state);
  let { base } = loaded.landmarks;
  for (const html of later) {
    const view = parse(html, false);
    addLinks(view.root, view, true, view.landmarks.base === base ? view.unchanged : undefined);
    base = view.landmarks.base;
    maker.state++;
    const state = maker.of(view.root);
    tabs.see(state, maker.state);
    const opener = openerOf(html);
    const arranged = opener ? maker.own(state) : state;
    if (opener) moveDialog(arranged, opener, maker);
    merge(whole, arranged, maker);
    forgetNew(state);
  }
  dropUnslottedCopies(whole);
  labelTabs(whole, tabs.used, maker);
  const withLinks = (others: FoundLink[]) => [...links, ...others.filter(({ url }) => !known.has(url))];
  return { root: treeOf(whole), hasServedRows, withLinks };
}

/** What scripts have put into a page's text. */
export function additionTo(served: string, rendered: string): Omit<Addition, 'wasInMarkup'> & { text: string } {
  const known = new Set(linesOf(served));
  const text = linesOf(rendered)
    .filter((line) => !known.has(line))
    .join('\n');
  const start = text.slice(0, 100 * MAX_WORDS_NAMED);
  const fresh = new Set<string>();
  for (const [word] of start.matchAll(/[\x80-\uffff]/.test(start) ? WORD : ASCII_WORD))
    if (!served.includes(word) && fresh.add(word).size === MAX_WORDS_NAMED) break;
  const growth = Math.min(text.length, rendered.length - served.length);
  const isBlank = growth > 0 && fresh.size === 0 && withoutSpaces(rendered) === withoutSpaces(served);
  return { text: isBlank ? '' : text, words: [...fresh], growth, isBlank };
}
