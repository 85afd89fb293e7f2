// `--render auto`: learns, for each template of each host, the cheapest engine that misses nothing.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { RendererName } from '../core/record.ts';
import type { Addition, Signature } from '../core/rendering.ts';
import type { SiteState } from '../core/site-state.ts';

/** Scripts are skipped once this many pages in a row have gained nothing new from them. */
const QUIET_PROBES = 3;
/** A few words that every page gets, such as a button's label, are no gain. */
const MAX_TRIFLES = 12;
const MAX_TRIFLING_GROWTH = 300;
const FIRST_SAMPLE = 20;
const SAMPLE_EVERY = 100;
/** Running a page's scripts costs in step with its size, so a sample waits up to so many pages for a small one. */
const MAX_SAMPLE_DELAY = 20;
/** In characters. A large page would cost as much to probe as dozens of others. */
const PAGE_LENGTH = { small: 40_000, large: 500_000 };
/** A type steps down once this many pages in a row have done as well with the cheaper engine. */
const STEP_DOWN_AFTER = { light: 100, browser: 5 };
/** After this many probes that taught nothing, pages stop waiting for the next. */
const MAX_FAILED_PROBES = 3;
const MAX_BROWSER_TRIES = 2;
/** A mere doubt gets one try for each kind of route, since one app's routes are all of one type. */
const MAX_DOUBTS = 3;
/** A probe that explores for longer than this gives its turn to the next page. Letting all go would slow each. */
const MAX_PROBE_WAIT_MS = 2000;

export interface PageType {
  example: string;
  /** Absent while it is being learnt. */
  renderer?: RendererName;
  why: string;
  pages: number;
  /** The page at which a sample fell due, if it has not been taken yet. */
  sampleDue?: number;
  quiet: number;
  failures: number;
  trifles: string[];
  /** That of the data that all its pages are taken to fetch. */
  dataKey?: string;
  browserTries: number;
  /** The routes on which a browser was tried for a mere doubt. */
  doubted?: string[];
  /** How many pages in a row have done as well with the next cheaper engine. */
  streak?: number;
  /** The engines from which it will not step down: it has needed them twice, or has stepped down from them once. */
  needs?: RendererName[];
}

/** What running and exploring a page's scripts brought. */
export interface Gain extends Addition {
  links: number;
  /** The page fetched data. */
  hadData: boolean;
  /** The same for pages that fetched the same URLs. Absent where those do not say what was asked for. */
  dataKey?: string;
  /** It asked its own site for a list, such as of comments, that may be longer on other pages. */
  hadEmptyList: boolean;
  /** One of its controls asked the site for something. */
  hadEmptyWidget: boolean;
  /** It took a visitor's action to show some of it. */
  byAction: boolean;
}

export interface Candidate {
  url: URL;
  signature: Signature;
  /** It has next to no text of its own, so its scripts always run. */
  isShell: boolean;
  /** Of its markup. */
  length: number;
}

export interface Choice {
  renderer: RendererName;
  /** The page's gain is wanted. */
  isProbe: boolean;
  /** The page is to be run in the light engine as well as in a browser. Call it with whether that did as well. */
  compareLight?(isEnough: boolean): void;
  /** The page is being explored. */
  onAction(): void;
  /** Call exactly once. A probe that failed has no gain, and teaches nothing. */
  learn(gain?: Gain): void;
  /** Whether a browser would be tried here for a mere doubt. */
  mayDoubt(): boolean;
  /** Runs `attempt` unless a browser has proved useless here. It gives the reason to prefer one, if it found more. */
  tryBrowser(isDoubt: boolean, attempt: () => Promise<string | undefined>): Promise<void>;
}

/** Data that every page fetches, such as a search index, is not the source of words that the page came with. */
function mayShowData(template: PageType, { words, growth, isBlank, wasInMarkup, hadData, dataKey }: Gain): boolean {
  const hasGrown = hadData && (words.length > 0 || (growth > 0 && !isBlank));
  // Only a first probe is given the benefit of the doubt, since others will follow to bear it out.
  if (hasGrown && wasInMarkup && template.renderer === undefined && template.quiet === 0) template.dataKey ??= dataKey;
  if (template.dataKey === undefined) return hasGrown;
  return dataKey !== template.dataKey || (hasGrown && !wasInMarkup);
}

/** Why a page's scripts were worth running, if they were. Its few words are added to the type's trifles. */
function worthOf(template: PageType, gain: Gain): string | undefined {
  const { words, growth, links, hadEmptyList, hadEmptyWidget, byAction } = gain;
  template.trifles.push(...words.filter((word) => !template.trifles.includes(word)));
  const isText = growth > MAX_TRIFLING_GROWTH || template.trifles.length > MAX_TRIFLES || mayShowData(template, gain);
  if (links > 0 || isText) {
    template.trifles = [];
    const what = [isText ? 'text' : '', links > 0 ? 'links' : ''].filter(Boolean).join(' and ');
    return `${byAction ? 'scripts and exploration' : 'scripts'} add ${what}`;
  }
  return hadEmptyList ? 'scripts ask for a list of data' : hadEmptyWidget ? 'a control asks for data' : undefined;
}

const mayLeave = ({ renderer, needs }: PageType, engine: RendererName) =>
  renderer === engine && !needs?.includes(engine);

function noteNeed(template: PageType, engine: RendererName): void {
  Object.assign(template, { streak: 0, needs: [...(template.needs ?? []), engine] });
}

/** A type that one page has taken to the light engine goes back if no other page gains from it. */
function judgeLight(template: PageType, gain: Gain): void {
  template.streak = (template.streak ?? 0) + 1;
  const isNeeded = worthOf(template, gain) !== undefined;
  if (!isNeeded && template.streak < STEP_DOWN_AFTER.light) return;
  if (!isNeeded)
    Object.assign(template, { renderer: 'none', why: `scripts added nothing on its last ${template.streak} pages` });
  noteNeed(template, 'light');
}

function judgeBrowser(template: PageType, isLightEnough: boolean): void {
  if (!mayLeave(template, 'browser')) return;
  template.streak = isLightEnough ? (template.streak ?? 0) + 1 : 0;
  if (template.streak < STEP_DOWN_AFTER.browser) return;
  const why = `a browser found no more on its last ${template.streak} pages`;
  Object.assign(template, { renderer: 'light', why, browserTries: 0, doubted: [] });
  noteNeed(template, 'browser');
}

function judge(template: PageType, gain: Gain): void {
  const fresh = gain.words.filter((word) => !template.trifles.includes(word));
  const why = worthOf(template, gain);
  if (why !== undefined) Object.assign(template, { renderer: 'light', why });
  else if (fresh.length > 0 && template.pages > 1) Object.assign(template, { renderer: undefined, quiet: 0 });
  else if (++template.quiet >= QUIET_PROBES) {
    Object.assign(template, {
      renderer: 'none',
      why: `scripts added ${template.trifles.length > 0 ? 'only a few fixed words' : 'nothing'} on ${template.quiet} pages`,
    });
  }
}

/** Counts a page, and says whether it is to be a sample. */
function countPage(template: PageType, length: number): boolean {
  const page = ++template.pages;
  if (page === FIRST_SAMPLE || page % SAMPLE_EVERY === 0) template.sampleDue ??= page;
  if (template.sampleDue === undefined) return false;
  if (length > (page - template.sampleDue < MAX_SAMPLE_DELAY ? PAGE_LENGTH.small : PAGE_LENGTH.large)) return false;
  template.sampleDue = undefined;
  return true;
}

export class Chooser {
  readonly #siteState: SiteState;
  /** The probe that each template's other pages are waiting for. */
  readonly #probes = new Map<string, Promise<void>>();

  /** The first template that was met with each set of scripts. */
  readonly #firsts = new LRUCache<string, { key: string; template: PageType }>({ max: 1000 });

  constructor(siteState: SiteState) {
    this.#siteState = siteState;
  }

  /** While a question is open, pages look into it one at a time. Gives what ends the turn, which may be called again. */
  async #turn(question: string, isOpen: () => boolean, letsOthersFirst = false): Promise<() => void> {
    while (this.#probes.has(question)) {
      await this.#probes.get(question);
      if (letsOthersFirst) await nextTurn();
    }
    if (!isOpen()) return () => {};
    let settle = () => {};
    const probe = new Promise<void>((resolve) => {
      settle = resolve;
    });
    this.#probes.set(question, probe);
    return () => {
      if (this.#probes.get(question) === probe) this.#probes.delete(question);
      settle();
    };
  }

  /** A large page goes with the first template that has its scripts, if they have proved idle there. */
  async #keyFor({ url, signature, isShell, length }: Candidate): Promise<string> {
    const scripts = `${url.host} ${signature.scripts}`;
    const first = length > PAGE_LENGTH.large && !isShell ? this.#firsts.get(scripts) : undefined;
    while (first && this.#probes.has(first.key)) {
      await this.#probes.get(first.key);
      // The next of its own pages may be about to probe.
      await nextTurn();
    }
    return first?.template.renderer === 'none' ? first.key : `${scripts} ${signature.markup}${isShell ? ' shell' : ''}`;
  }

  async choose(candidate: Candidate): Promise<Choice> {
    const { url, signature, isShell, length } = candidate;
    const key = await this.#keyFor(candidate);
    const blank: PageType = {
      example: url.href,
      why: 'still being tried',
      pages: 0,
      quiet: 0,
      failures: 0,
      trifles: [],
      browserTries: 0,
    };
    const template = await this.#siteState.open<PageType>(
      'template',
      key,
      isShell ? { ...blank, renderer: 'light', why: 'its pages are empty without scripts' } : blank,
    );
    const scripts = `${url.host} ${signature.scripts}`;
    if (!isShell && !this.#firsts.get(scripts)) this.#firsts.set(scripts, { key, template });
    const mustWait = () => template.renderer === undefined && template.failures < MAX_FAILED_PROBES;
    const endTurn = await this.#turn(key, mustWait, length > PAGE_LENGTH.small);
    let timer: NodeJS.Timeout | undefined;

    const isSample = countPage(template, length);
    const isProbe = template.renderer === undefined || (isSample && template.renderer === 'none');
    const isWatched = !isShell && mayLeave(template, 'light');
    const triesLight = mayLeave(template, 'browser') && (isSample || Boolean(template.streak));
    const route = `${url.pathname}${url.hash}`
      .replace(/\?.*/, '')
      .replace(/(\w\/)[^/#]+\/?$|\d+/g, '$1')
      .slice(0, 100);
    const mayDoubt = (doubted = template.doubted ?? []) => doubted.length < MAX_DOUBTS && !doubted.includes(route);
    return {
      mayDoubt: () => template.renderer === 'browser' || this.#probes.has(`${key} browser`) || mayDoubt(),
      renderer: isProbe ? 'light' : (template.renderer ?? 'light'),
      isProbe: isProbe || isWatched,
      compareLight: triesLight ? (isEnough) => judgeBrowser(template, isEnough) : undefined,
      onAction() {
        if (isProbe) timer ??= setTimeout(endTurn, MAX_PROBE_WAIT_MS);
      },
      learn: (gain) => {
        if (isProbe && !gain) template.failures++;
        if (isProbe && gain && (template.renderer ?? 'none') === 'none') judge(template, gain);
        else if (gain && mayLeave(template, 'light')) judgeLight(template, gain);
        this.#siteState.save('template', key, template);
        clearTimeout(timer);
        endTurn();
      },
      tryBrowser: async (isDoubt, attempt) => {
        const isOpen = () =>
          template.renderer !== 'browser' && (isDoubt ? mayDoubt() : template.browserTries < MAX_BROWSER_TRIES);
        const endOwn = await this.#turn(`${key} browser`, isOpen);
        if (isOpen() && isDoubt) template.doubted = [...(template.doubted ?? []), route];
        else if (isOpen()) template.browserTries++;
        else if (template.renderer !== 'browser') return;
        try {
          const why = await attempt();
          if (why !== undefined) Object.assign(template, { renderer: 'browser', why, streak: 0 });
        } finally {
          endOwn();
        }
      },
    };
  }
}
