// What all the fresh loads of a route type have had in common. That is the app's own, and no route's.
import type { Warning } from '../../core/outcome.ts';
import type { Exchange, Rendering } from '../../core/rendering.ts';
import { type Capture, keysOf, textOf, wordsIn } from './capture.ts';
import { SAMPLES } from './limits.ts';
import type { Part } from './parts.ts';

export const common = <Item>(known: Set<Item> | undefined, now: Set<Item>): Set<Item> =>
  known ? new Set([...known].filter((item) => now.has(item))) : now;

const isSame = (a: Warning, b: Warning) => a.code === b.code && a.detail === b.detail && a.url === b.url;

export class FreshLoads {
  keys: Set<string> | undefined;
  /** Parts that all of them had until lately, each with how many in a row have lacked it. */
  readonly dropped = new Map<string, number>();
  /** A secret has been sent for some data, which any later route may show. */
  isRestricted = false;
  #count = 0;
  #faults: Set<string> | undefined;
  #data: Map<string, Exchange> | undefined;
  #words: Set<string> | undefined;
  #report: Pick<Rendering, 'warnings' | 'missingApis' | 'navigations'> | undefined;

  add(capture: Capture): void {
    const { parts, faults, data } = capture;
    // An error page has little of what its fellows have, and would leave nothing to know them by.
    if (!this.keys || this.oddFaultOf(capture) === undefined) this.#addParts(parts);
    this.#faults = common(this.#faults, faults);
    const known = this.#data;
    this.#data = new Map([...data].filter(([key]) => !known || known.has(key)));
    this.#words = undefined;
  }

  #addParts(parts: Part[]): void {
    // A bare tag, such as `em`, comes and goes with the content.
    const keys = keysOf(parts.filter(({ kind, value }) => kind !== 'box' || value !== ''));
    if (++this.#count > SAMPLES.first) for (const key of this.keys ?? []) if (!keys.has(key)) this.dropped.set(key, 0);
    for (const [key, lacking] of this.dropped) {
      if (lacking >= SAMPLES.ofDropped && !keys.has(key)) this.dropped.delete(key);
      else this.dropped.set(key, keys.has(key) ? 0 : lacking + 1);
    }
    this.keys = common(this.keys, keys);
  }

  addReport({ warnings, missingApis, navigations }: Rendering): void {
    const known = this.#report ?? { warnings, missingApis, navigations };
    this.#report = {
      warnings: warnings.filter(
        (one) => one.code !== 'explore-limit' && known.warnings.some((each) => isSame(one, each)),
      ),
      missingApis: missingApis.filter((name) => known.missingApis.includes(name)),
      navigations: navigations.filter((url) => known.navigations.includes(url)),
    };
  }

  /** The words in the data that the app fetches as it starts. */
  get words(): Set<string> {
    this.#words ??= new Set(wordsIn(textOf([...(this.#data?.values() ?? [])])));
    return this.#words;
  }

  oddFaultOf({ faults }: Capture): string | undefined {
    return [...faults].find((fault) => !this.#faults?.has(fault));
  }

  /** A route's rendering, with what the app's start would have added to it. `own` is data that it had ahead of its job. */
  complete(rendering: Rendering, route: Capture, own: Exchange[] = []): Rendering {
    const { warnings = [], missingApis = [], navigations = [] } = this.#report ?? {};
    const atStart = [...(this.#data ?? [])].flatMap(([key, exchange]) => (route.data.has(key) ? [] : exchange));
    return {
      ...rendering,
      warnings: [...warnings, ...rendering.warnings.filter((one) => !warnings.some((each) => isSame(one, each)))],
      missingApis: [...new Set([...missingApis, ...rendering.missingApis])],
      navigations: [...new Set([...navigations, ...rendering.navigations])],
      earlier: { exchanges: [...atStart, ...own], isRestricted: this.isRestricted },
    };
  }
}
