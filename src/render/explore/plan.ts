// Chooses the next action on one page. There is no going back, so what adds to a state goes before what replaces it.
import { GROUP_PATIENCE, GUESS_PATIENCE, SCROLL_PATIENCE } from './limits.ts';
import type { Action } from './protocol.ts';
import { isPager, mayChangeSite, type Role, roleOf } from './wording.ts';

const ORDER: Role[] = ['expander', 'more', 'scroll', 'next', 'number', 'other', 'guess'];

export interface Choice extends Action {
  key: string;
  role: Role;
  /** It has been tried on this page before. */
  isRepeat: boolean;
}

interface History {
  /** The step at which it came into view. */
  since: number;
  tries: number;
  /** Tries that it has left. */
  credit: number;
  /** The scene in which it was last tried. */
  scene: number;
}

export class Plan {
  readonly #histories = new Map<string, History>();
  /** Fruitless tries by group. A group that has ever been fruitful is never given up. */
  readonly #misses = new Map<string, number>();
  readonly #fairShare: number;
  #choices: Choice[] = [];
  #step = 0;
  /** Moves when a tab or the like brings other content, whose pagers start afresh. */
  #scene = 0;
  #failedGuesses = 0;

  constructor(budget: number) {
    this.#fairShare = budget / 2;
  }

  see(actions: Action[]): void {
    const twins = new Map<string, number>();
    this.#choices = actions.flatMap((action) => {
      const role = roleOf(action);
      if (mayChangeSite(action) || (action.inForm && !(isPager(role) && action.kind === 'click'))) return [];
      // The handler of a link to the next page names another page each time.
      const name = [
        action.kind,
        action.group,
        ...(role === 'next' || role === 'more'
          ? [role, action.label.replace(/\d+/g, '')]
          : [action.label, action.hint]),
      ].join('\n');
      twins.set(name, (twins.get(name) ?? 0) + 1);
      const key = `${name}\n${twins.get(name)}`;
      if (!this.#histories.has(key))
        this.#histories.set(key, { since: this.#step, tries: 0, credit: 1, scene: this.#scene });
      return { ...action, key, role, isRepeat: false };
    });
  }

  #isDue({ key, role, group }: Choice): boolean {
    const { credit, scene } = this.#historyOf(key);
    if (role === 'guess' && this.#failedGuesses >= GUESS_PATIENCE) return false;
    if (role !== 'next' && role !== 'scroll' && (this.#misses.get(group) ?? 0) >= GROUP_PATIENCE.page) return false;
    return credit > 0 || (scene < this.#scene && (isPager(role) || role === 'scroll'));
  }

  #historyOf(key: string): History {
    return this.#histories.get(key) as History;
  }

  /** Lower goes first. */
  #rankOf({ key, role }: Choice): number[] {
    const { since, tries } = this.#historyOf(key);
    const isEndless = tries >= this.#fairShare;
    // What an action has just brought may be gone after the next, so it goes first.
    const isBranch = since > 0 && tries === 0 && !isPager(role) && role !== 'guess';
    return [Number(isEndless), isBranch ? -since : 0, ORDER.indexOf(role), role === 'other' && tries > 0 ? -1 : 0];
  }

  next(): Choice | undefined {
    let best: { choice: Choice; rank: number[] } | undefined;
    for (const choice of this.#choices) {
      if (!this.#isDue(choice)) continue;
      const rank = this.#rankOf(choice);
      const difference = rank.map((value, index) => value - (best?.rank[index] ?? 0)).find(Boolean) ?? 0;
      if (!best || difference < 0) best = { choice, rank };
    }
    return best && { ...best.choice, isRepeat: this.#historyOf(best.choice.key).tries > 0 };
  }

  skip({ key }: Choice): void {
    Object.assign(this.#historyOf(key), { credit: 0, scene: Infinity });
  }

  /** `added` is whether the page showed something new, `replaced` whether something else went. */
  record(
    { key, role, group, kind }: Choice,
    result: { changed: boolean; added: boolean; led: boolean; replaced: boolean },
  ): void {
    const { changed, added, led, replaced } = result;
    const history = this.#historyOf(key);
    this.#step++;
    history.tries++;
    if (added && replaced && !isPager(role) && role !== 'scroll' && history.tries === 1) this.#scene++;
    // A list that keeps spare rows below the window may redraw itself a few times with nothing new.
    if (role === 'scroll')
      history.credit = added || (changed && history.tries === 1) ? SCROLL_PATIENCE : changed ? history.credit - 1 : 0;
    else history.credit = Number(added && kind === 'click' && role !== 'number');
    history.scene = this.#scene;
    this.#misses.set(group, added || led ? -Infinity : (this.#misses.get(group) ?? 0) + 1);
    if (role === 'guess') this.#failedGuesses = added || led ? 0 : this.#failedGuesses + 1;
  }
}
