// What exploration did to a page and what it saw there, so that the same can be done to another showing of that page.
import { hash } from 'node:crypto';
import type { LivePage } from '../../core/rendering.ts';
import { withoutStyles } from '../../core/states.ts';
import { checkView } from '../explore/checks.ts';
import type { Action, Order } from '../explore/protocol.ts';
import { ask } from '../explore/step.ts';
import { MAX_CHECKED_SIZE } from './limits.ts';

interface Step {
  /** An action is named by its place among the page's, since its id may differ. */
  call: Order | 'settle' | 'snapshot';
  /** A digest of the answer. */
  seen: string;
}

const digestOf = (value: unknown) => hash('sha1', JSON.stringify(value), 'base64');

export class Transcript {
  /** To be used in place of the page. */
  readonly page: LivePage;
  /** Its snapshots, one after another, until they are too large to check. */
  states = '';
  /** The one that was last used. */
  control: Action | undefined;
  readonly #steps: Step[] = [];
  readonly #url: string;
  #actions: Action[] = [];
  #content: string[] = [];

  constructor(page: LivePage, url: string) {
    this.#url = url;
    this.page = {
      ...page,
      ask: async (order) => this.#ask(page, order),
      settle: async () => {
        const led = await page.settle();
        this.#steps.push({ call: 'settle', seen: digestOf(led) });
        return led;
      },
      snapshot: async () => {
        const html = await page.snapshot();
        this.#steps.push({ call: 'snapshot', seen: '' });
        if (this.states.length <= MAX_CHECKED_SIZE) this.states += withoutStyles(html);
        return html;
      },
    };
  }

  async #ask(page: LivePage, json: string): Promise<string> {
    let call = JSON.parse(json) as Order;
    if (call.do === 'act') {
      const { id } = call;
      const place = this.#actions.findIndex((action) => action.id === id);
      // Ahead of the answer, since a click may make its request at once.
      this.control = this.#actions[place];
      call = { ...call, id: place };
    }
    const answer = await page.ask(json);
    this.#steps.push({ call, seen: call.do === 'look' ? this.#see(answer) : '' });
    return answer;
  }

  #see(answer: string): string {
    const { url, hasDialog, sent, actions = this.#actions, content = this.#content } = checkView(answer, this.#url);
    [this.#actions, this.#content] = [actions, content];
    const controls = actions.map(({ kind, widget, label, isOn }) => [kind, widget, label, isOn]);
    return digestOf([url, hasDialog, sent, content, controls]);
  }

  /** Takes the steps of another, for as long as this page answers as that did. Returns whether it did so to the end. */
  async follow(other: Transcript): Promise<boolean> {
    for (const { call, seen } of other.#steps) {
      if (typeof call === 'string') await this.page[call]();
      else await ask(this.page, call.do === 'act' ? { ...call, id: this.#actions[call.id]?.id ?? -1 } : call);
      if (this.#steps.at(-1)?.seen !== seen) return false;
    }
    return true;
  }
}
