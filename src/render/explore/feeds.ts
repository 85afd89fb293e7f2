// A control that has shown the same on two pages may show more on a third, if each page brings its own data for it.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { GROUP_PATIENCE, REMEMBERED_BRANCHES, REMEMBERED_WIDGETS } from './limits.ts';
import { isLink } from './protocol.ts';
import { type Inputs, lengthOf, type Whereabouts } from './trial.ts';

/** How many of the things that a control has shown are looked for. */
const MAX_SOUGHT = 8;

interface Feed {
  marks: Set<string>;
  /** Tries on pages with data of their own that showed nothing new. */
  misses: number;
}

/** The last part of a link is the same from every folder, and has no slash for JSON to escape. */
const markOf = (item: string) => (isLink(item) ? (item.slice(1).split('/').findLast(Boolean) ?? '') : item);

const inlineScriptsOf = (html: string) =>
  html
    .split(/<script\b/i)
    .slice(1)
    .map((rest) => Buffer.from(rest.slice(rest.indexOf('>') + 1).split(/<\/script/i, 1)[0] as string));

export class Feeds {
  readonly #feeds = new LRUCache<string, Feed>({
    ...REMEMBERED_BRANCHES,
    sizeCalculation: ({ marks }) => 1 + lengthOf(marks),
  });
  /** By a script's or a response's digest, the first page to have had it. */
  readonly #firstPages = new LRUCache<string, string>({ max: REMEMBERED_WIDGETS });
  readonly #own = new WeakMap<Inputs, Buffer[]>();

  #ownOf({ inputs, page }: Whereabouts): Buffer[] {
    const isOwn = (body: Buffer) => cached(this.#firstPages, hash('sha1', body, 'base64'), () => page) === page;
    const asBuffer = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);
    const own =
      this.#own.get(inputs) ?? [...inlineScriptsOf(inputs.html), ...inputs.bodies.map(asBuffer)].filter(isOwn);
    this.#own.set(inputs, own);
    return own;
  }

  /** Whether what the control has shown before is in a script or a response that no earlier page had. */
  mayDiffer(id: string, where: Whereabouts): boolean {
    const feed = this.#feeds.get(id);
    if (!feed || feed.misses >= GROUP_PATIENCE.site) return false;
    const sought = [...feed.marks].slice(0, MAX_SOUGHT);
    // Half will do, since a script may build the links, or have the texts in escapes.
    return this.#ownOf(where).some((body) => 2 * sought.filter((mark) => body.includes(mark)).length >= sought.length);
  }

  /** `wasDoubted` if the control was used only because it may differ. */
  learn(id: string, added: string[], where: Whereabouts, wasDoubted: boolean): void {
    const { marks = new Set<string>(), misses = 0 } = this.#feeds.get(id) ?? {};
    const all = new Set([...marks, ...added.map(markOf).filter((mark) => /[\p{L}\d]/u.test(mark))]);
    if (all.size === 0) return;
    // So that its data are not taken for a later page's own.
    this.#ownOf(where);
    this.#feeds.set(id, { marks: all, misses: !wasDoubted ? misses : all.size > marks.size ? -Infinity : misses + 1 });
  }
}
