// What exploration has found on one page. States are told apart by their content.

import type { Warning } from '../../core/outcome.ts';
import type { Exploration, PostedForm } from '../../core/rendering.ts';
import { type Opener, PAGE_STATUS, withOpener, withoutStyles } from '../../core/states.ts';
import { MAX_STATES_LENGTH } from './limits.ts';
import { isLink, UNSEEN } from './protocol.ts';
import { PageSettings } from './view-settings.ts';

/** Up to this many numbers that change in place are a counter, not content. */
const MAX_TICKS = 2;

/** More texts than this that have all been seen before are a list in another order, and no answer to a question. */
const MAX_REPEATED = 20;

export interface Change {
  /** What no state has shown before. */
  added: string[];
  /** All of that was in the page already, styled away. */
  onlyUnhides: boolean;
  /** It shows a little again that was shown elsewhere before, as when two questions have the same answer. */
  repeats: boolean;
  /** How many texts and links have gone. */
  gone: number;
}

/** How much of the page has been read. */
const PROGRESS = /^(?:100|\d\d?) ?%?$/;

const skeletonOf = (text: string) => text.replace(/\d+/g, '0');

const MAX_STATUS_LENGTH = 60;
const isStatus = (text: string) => text.length <= MAX_STATUS_LENGTH && PAGE_STATUS.test(text);
const isOnlyPager = (texts: string[]) =>
  texts.filter(isStatus).length === 1 &&
  texts.length <= 2 &&
  texts.every((text) => isStatus(text) || /^\d+$/.test(text));

/** Whether all of `part` is still in `whole`. Order counts, since two questions may have the same answer. */
function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const item of whole) if (item === part[found] || UNSEEN + item === part[found]) found++;
  return found === part.length;
}

export class Findings {
  readonly links = new Map<string, string>();
  readonly routes = new Set<string>();
  readonly posts: PostedForm[] = [];
  readonly warnings: Warning[] = [];
  actions = 0;
  hadEmptyWidget = false;
  readonly #seen = new Set<string>();
  readonly settings = new PageSettings(this.#seen);
  readonly #states: string[] = [];
  #coversLoad = false;
  #onlyNavigation = true;
  #styledState: string | undefined;
  /** Whether each view since the last state has shown the same thing a second time. */
  #echoes: boolean[] = [];
  #content: string[] | undefined;
  #shown = new Set<string>();
  /** The last state that was kept, which is at first the loaded page. */
  #kept: { content: string[]; hasDialog: boolean } | undefined;
  readonly #keepsStyles: boolean;

  constructor(keepsStyles = false) {
    this.#keepsStyles = keepsStyles;
  }

  get isFull(): boolean {
    return this.#states.reduce((sum, html) => sum + html.length, 0) > MAX_STATES_LENGTH;
  }

  /** Takes in what the page now shows. `numbersCount` when a change of digits alone is likely to be content. */
  observe(content: string[], numbersCount: boolean, hasOnlyScrolled = false): Change {
    const now = new Set(content);
    const gone = [...this.#shown].filter((item) => !now.has(item) && item[0] !== UNSEEN);
    const vanished = new Set(gone.map(skeletonOf));
    const appeared = [...now].filter((item) => !this.#shown.has(item));
    const fresh = appeared.filter((item) => !this.#seen.has(item));
    const isTick = (item: string) =>
      !isLink(item) &&
      vanished.has(skeletonOf(item)) &&
      (!numbersCount || /\d:\d\d/.test(item) || (hasOnlyScrolled && PROGRESS.test(item)));
    const onlyUnhides = fresh.every((item) => this.#seen.has(UNSEEN + item));
    for (const item of fresh) this.#seen.add(item).add(UNSEEN + item);
    const hasEcho = fresh.length === 0 && content.length > (this.#content?.length ?? Infinity);
    this.#echoes.push(hasEcho);
    this.#content = content;
    this.#shown = now;
    this.#kept ??= { content, hasDialog: false };
    return {
      added: (fresh.length <= MAX_TICKS && fresh.every(isTick)) || isOnlyPager(fresh) ? [] : fresh,
      onlyUnhides,
      repeats: fresh.length === 0 && (hasEcho || (appeared.length > 0 && appeared.length <= MAX_REPEATED)),
      gone: gone.filter((item) => !/\d:\d\d/.test(item)).length,
    };
  }

  /** Keeps the state that was last observed, in place of the one before if it holds all of that. */
  keep(snapshot: string, opener?: Opener, isNavigation = false): void {
    this.#onlyNavigation &&= isNavigation;
    const content = this.#content ?? [];
    // What was repeated and not worth keeping, as by a second click, is given once only if states are merged.
    const isApart = this.#echoes.splice(0).slice(0, -1).includes(true) || opener || this.#kept?.hasDialog;
    const holdsLast = !isApart && isSubsequence(this.#kept?.content ?? [], content);
    if (holdsLast && this.#states.pop() === undefined) this.#coversLoad = true;
    const html = withoutStyles(snapshot);
    if (this.#keepsStyles && this.#coversLoad && this.#states.length === 0)
      this.#styledState = html === snapshot ? undefined : snapshot;
    this.#states.push(opener ? withOpener(html, opener) : html);
    this.#kept = { content, hasDialog: opener !== undefined };
  }

  result(): Omit<Exploration, 'refused' | 'lost'> {
    const links = [...this.links].map(([url, text]) => ({ url, text }));
    return {
      states: this.#states,
      coversLoad: this.#coversLoad,
      onlyNavigation: this.#onlyNavigation && this.#states.length > 0,
      styledState: this.#styledState,
      links,
      routes: [...this.routes],
      plainLinks: this.settings.plainLinks(),
      posts: this.posts,
      actions: this.actions,
      hadEmptyWidget: this.hadEmptyWidget,
    };
  }
}
