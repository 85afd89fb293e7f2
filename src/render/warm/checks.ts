// Whether a route that a running app has drawn is what a fresh load would show. Samples catch an app that always leaks.
// They would miss one odd route, so every route is also searched for what it cannot account for.
import type { Exchange } from '../../core/rendering.ts';
import { countsOn } from './anchors.ts';
import { type Capture, isSameSite, shapeOf, textOf, wordsIn } from './capture.ts';
import { common, type FreshLoads } from './fresh-loads.ts';
import { MAX_DOUBTS, MAX_REMEMBERED, SAMPLES } from './limits.ts';
import { anchorsIn, type Part } from './parts.ts';

/** A route, with what its app had been through before. */
export interface Route extends Capture {
  /** The keys of the parts that were showing. */
  before: Set<string>;
  /** The data that it had asked for. */
  asked: Set<string>;
}

const MIN_DATA_BYTES = 20;

/** A key may be a slice, which would keep its whole page alive. */
function remember(known: Set<string>, items: Iterable<string>): void {
  for (const item of items) if (known.size < MAX_REMEMBERED && !known.has(item)) known.add(` ${item}`.slice(1));
}

const sourceOf = ({ url, data, code }: Capture) => `${url.toLowerCase()}\n${textOf([...data.values(), ...code])}`;

/** A link may be made of an id, and a price of a number. A title never counts: data often names the page before. */
function comesFrom(source: string, { kind, value }: Part): boolean {
  if (kind !== 'text' && kind !== 'value') return false;
  const text = value.toLowerCase();
  const core =
    kind === 'value' ? text.split(/[/?=#]/).findLast(Boolean) : /\p{L}/u.test(text) ? text : /\d+/.exec(text)?.[0];
  return source.includes(core ?? '');
}

function isSameAs(route: Route, fresh: Capture): boolean {
  // Data that the app has not asked for may be what a click would show.
  const isMissed = ([key, { request, response }]: [string, Exchange]) =>
    request.method === 'GET' &&
    (response?.body.length ?? 0) >= MIN_DATA_BYTES &&
    isSameSite(request.url, fresh.url) &&
    !route.data.has(key) &&
    !route.asked.has(key);
  return (
    route.url === fresh.url &&
    route.parts.length === fresh.parts.length &&
    route.parts.every(({ key }, at) => key === fresh.parts[at]?.key) &&
    ![...fresh.data].some(isMissed)
  );
}

/** For one route type, and one way of reaching its routes. */
export class Checks {
  /** Routes that are reached in this way are not to be used. */
  hasFailed = false;
  readonly #fresh: FreshLoads;
  readonly #areExplored: boolean;
  #routes = 0;
  #passes = 0;
  #doubts = 0;
  /** Parts that stayed from one route to the next, and rightly so. */
  readonly #stayed = new Set<string>();
  /** Those that the app has also been seen to take away. */
  readonly #cleared = new Set<string>();
  /** Words that are the app's own, and not in its data. */
  readonly #words = new Set<string>();
  /** Most of a route's text is in the app's code, so that a word which is not in its data means nothing. */
  #isTextInCode = false;
  readonly #flags = new Set<string>();
  /** The anchors of the routes that its apps have shown. */
  readonly #anchors = new Set<string>();
  #names: Set<string> | undefined;

  /** `areExplored` if its routes come with the states that their own actions have brought. */
  constructor(fresh: FreshLoads, areExplored = false) {
    this.#areExplored = areExplored;
    this.#fresh = fresh;
  }

  /** Its first samples have agreed. */
  get isProven(): boolean {
    return this.#passes >= SAMPLES.first;
  }

  /** Its words that no sample has had, by whether they are in its own data. */
  #newWords({ parts }: Route, source: string): { own: number; stray: string[] } {
    const texts = parts.filter(({ kind }) => kind === 'text' || kind === 'label').map(({ value }) => value);
    const words = [...new Set(wordsIn(texts.join(' ').toLowerCase()))].filter((word) => !this.#words.has(word));
    const inSource = new Set(wordsIn(source));
    const stray = words.filter((word) => !inSource.has(word) && !this.#fresh.words.has(word));
    return { own: words.length - stray.length, stray };
  }

  #isLeftOver(part: Part, source: string): boolean {
    const { key, kind, value } = part;
    // An anchor stays with its heading, which is judged by its text.
    if (kind === 'anchor' || this.#fresh.keys?.has(key) || this.#cleared.has(key)) return false;
    if (kind === 'state' && this.#areExplored) return !this.#stayed.has(key);
    return kind === 'box' ? value !== '' && !this.#stayed.has(key) : !comesFrom(source, part);
  }

  #isInDoubt(route: Route): boolean {
    const { parts, keys, before } = route;
    if (this.#fresh.oddFaultOf(route) !== undefined || parts.every(({ key }) => before.has(key))) return true;
    if ([...(this.#fresh.keys ?? []), ...this.#fresh.dropped.keys()].some((key) => !keys.has(key))) return true;
    if (countsOn(anchorsIn(keys), this.#anchors)) return true;
    const { names, flags } = shapeOf(route);
    if ([...flags].some((flag) => !this.#flags.has(flag)) || [...(this.#names ?? [])].some((name) => !names.has(name)))
      return true;
    const source = sourceOf(route);
    const kept = new Map(parts.filter(({ key }) => before.has(key)).map((part) => [part.key, part]));
    if (kept.size > MAX_REMEMBERED || [...kept.values()].some((part) => this.#isLeftOver(part, source))) return true;
    const { own, stray } = this.#newWords(route, source);
    return stray.length > 0 && !(this.#isTextInCode && stray.length > own);
  }

  /** The app has shown that it takes these parts away, and brings those back. */
  #noteChanges({ before, keys }: Route): void {
    const { dropped } = this.#fresh;
    for (const key of dropped.keys()) if (keys.has(key) && !before.has(key)) dropped.delete(key);
    remember(
      this.#cleared,
      [...before].filter((key) => !keys.has(key) && this.#stayed.has(key)),
    );
  }

  /** Whether the route may stand as it is. If not, it is to be loaded afresh, and the two given to `compare`. */
  accepts(route: Route): boolean {
    const count = this.#routes + 1;
    const isSample = !this.isProven || SAMPLES.later.includes(count) || count % SAMPLES.every === 0;
    if (!isSample) return this.isBeyondDoubt(route);
    this.#count(route);
    return false;
  }

  /** The same, for a route that is no sample. */
  isBeyondDoubt(route: Route): boolean {
    this.#count(route);
    if (this.hasFailed) return false;
    if (!this.#isInDoubt(route)) {
      this.#noteChanges(route);
      return true;
    }
    this.countDoubt();
    return false;
  }

  #count({ before }: Route): void {
    this.#routes++;
    remember(this.#anchors, anchorsIn(before));
  }

  countDoubt(): void {
    this.hasFailed ||= ++this.#doubts >= Math.max(MAX_DOUBTS.count, this.#routes * MAX_DOUBTS.share);
  }

  /** Returns whether they agree. A route that fails may differ, but any other difference ends the trust for good. */
  compare(route: Route, fresh: Capture): boolean {
    const isOdd = [route, fresh].some((each) => this.#fresh.oddFaultOf(each) !== undefined);
    if (isOdd && !this.isProven) this.countDoubt();
    if (isOdd) return false;
    if (!isSameAs(route, fresh)) {
      this.hasFailed = true;
      return false;
    }
    const { own, stray } = this.#newWords(route, sourceOf(route));
    if (this.#passes++ > 0) this.#isTextInCode = stray.length > own;
    remember(this.#words, stray);
    const { names, flags } = shapeOf(route);
    remember(this.#flags, flags);
    this.#names = common(this.#names, names);
    this.#noteChanges(route);
    remember(this.#stayed, common(route.keys, route.before));
    return true;
  }
}
