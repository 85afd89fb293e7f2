// Some sites say "not found" with status 200. A page that reads so is compared with the response to a made-up URL.

import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { type Fingerprint, wordsApart } from '../../core/fingerprint.ts';
import { isOperation } from '../../core/safety/parameters.ts';
import { canonicalizePage } from '../../core/url.ts';
import type { VisitContext, Visitor } from '../../pipeline/context.ts';
import { patternOf } from './traps.ts';

const REMEMBERED_PATTERNS = 1000;
/** The share of a page's lines that the made-up URL must show too. */
const ALIKE = 0.8;
/** A page with more words may be an article about such errors, on a site that ignores the part that was made up. */
const MOST_WORDS_OF_A_NOTICE = 100;
const MOST_WORDS_APART = 15;
const NO_SUCH_NUMBER = '987654321987';

/** Changes the part that seems to name the page, or with `wholly`, every part that might. */
function madeUpBeside(url: URL, wholly: boolean): URL {
  // Real words in it would be taken out of the response's lines, as echoes of its URL.
  const nonsense = String.fromCharCode(...randomBytes(12).map((byte) => 97 + (byte % 26)));
  const probe = new URL(url);
  const isNumber = (text: string) => /^\d+$/.test(text);
  // A site might take a made-up operation for any of its own.
  const parameters = [...url.searchParams].filter(([name]) => !isOperation(name));
  if (url.hash) probe.hash = url.hash.replace(/[^/!#]*$/, nonsense);
  else if (wholly || parameters.length === 0)
    probe.pathname = url.pathname
      .replace(/(?<=\/)\d+(?=\/)/g, NO_SUCH_NUMBER)
      .replace(/[^/]*?(\.\w+|\/)?$/, `${nonsense}$1`);
  for (const [index, [name, value]] of (url.hash ? [] : parameters).entries()) {
    if (isNumber(value)) probe.searchParams.set(name, NO_SUCH_NUMBER);
    else if (wholly || index === parameters.length - 1) probe.searchParams.set(name, nonsense);
  }
  return probe;
}

/** The two may each repeat their own URL, or else suggest other pages under the same heading. */
function agree(url: URL, page: Fingerprint, probe: Fingerprint): boolean {
  const echoes = url.href.slice(url.origin.length).match(/[a-z]+|\d+/gi)?.length ?? 0;
  const total = probe.sketch.reduce((sum, count) => sum + count, 0);
  if (wordsApart(page, probe) <= Math.min(2 * echoes, MOST_WORDS_APART, total / 2)) return true;
  const shown = new Set(probe.lines);
  return (
    page.heading === probe.heading &&
    Math.abs(page.words - probe.words) <= MOST_WORDS_APART &&
    page.lines.filter((line) => shown.has(line)).length >= ALIKE * page.lines.length
  );
}

export class SoftErrors {
  readonly #probes = new LRUCache<string, Promise<Fingerprint | undefined>>({ max: REMEMBERED_PATTERNS });

  /** `visit` is how the made-up URL is fetched and read. */
  async confirm(url: URL, page: Fingerprint, context: VisitContext, visit: Visitor): Promise<boolean> {
    const isLong = page.words > MOST_WORDS_OF_A_NOTICE;
    async function probe() {
      const task = {
        ...context.task,
        ...canonicalizePage(madeUpBeside(url, isLong)),
        post: undefined,
        schemeGuessed: false,
      };
      const { end } = await visit({
        task,
        signal: context.signal,
        wants: () => true,
        follows: async () => true,
      });
      return end.content?.fingerprint;
    }
    const pattern = `${patternOf(url)} ${url.search !== ''} ${url.hash !== ''} ${isLong}`;
    const shown = await cached(this.#probes, pattern, probe);
    return shown !== undefined && agree(url, page, shown);
  }
}
