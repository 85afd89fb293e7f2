// Spaces of URLs without end. A URL pattern is judged by whether it still yields new content.

import type { CrawlSettings } from '../../config/options/core.ts';
import type { Fingerprint } from '../../core/fingerprint.ts';
import type { Note, SiteState } from '../../core/site-state.ts';
import type { Skip, Task } from '../../core/visit.ts';
import { Novelty } from './novelty.ts';
import type { TrapsSettings } from './options.ts';
import { SerialIds } from './serial-ids.ts';

/** A pattern is a trap after this many pages in a row with nothing new. A duplicate counts for several. */
const PATIENCE = 100;
const DUPLICATE_WEIGHT = 5;
/** Figures can be computed without end, so only this many pages in a row are new by them alone. A single one counts as 10. */
const FIGURES_ONLY = { pages: 40_000, weights: { figures: 1, figure: 10 } };
/** Numbered pages near the start are more likely a plain list of short items, and count for little. */
const NUMBERED = { weight: 1 / 32, depth: 20, url: /^\D*\d{1,6}\D*$/ };

const MAX_SEGMENTS = 40;
const MAX_SEGMENT_REPEATS = 4;
const MAX_PARAMETERS = 60;
const MAX_PARAMETER_REPEATS = 3;

const DEEP_PATH = new RegExp(`^(?:[^/]*/){${MAX_SEGMENT_REPEATS}}`);

const mostRepeats = (parts: string[]) => {
  const counts = new Map<string, number>();
  for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1);
  return Math.max(0, ...counts.values());
};

/** URLs that have grown by being fed to themselves. */
export function runaway({ pathname, search }: URL): Skip | undefined {
  if (search === '' && !DEEP_PATH.test(pathname)) return undefined;
  const segments = pathname.split('/');
  const parameters = search.split(/[?&]/);
  if (segments.length <= MAX_SEGMENT_REPEATS && parameters.length <= MAX_PARAMETER_REPEATS && !search.includes('%25'))
    return undefined;
  if (
    segments.length > MAX_SEGMENTS ||
    mostRepeats(segments.filter((segment) => /\D/.test(segment))) > MAX_SEGMENT_REPEATS
  ) {
    return { reason: 'trap', detail: 'Its path repeats itself.' };
  }
  const isRepeating =
    parameters.length > MAX_PARAMETERS ||
    mostRepeats(parameters.filter((pair) => /=./.test(pair))) > MAX_PARAMETER_REPEATS;
  return isRepeating || /%(?:25){3}/.test(search) ? { reason: 'trap', detail: 'Its query keeps growing.' } : undefined;
}

/** A host's top folder, or one script with all of its queries. */
export function patternOf({ host, pathname, search }: URL): string {
  const [, first = '', second] = pathname.split('/');
  const name = /\d/.test(first) ? '*' : first.slice(0, 100);
  return `${host}/${second !== undefined ? `${name}/*` : search ? `${name}?*` : '*'}`;
}

const PAGING = /^(?:p|pn|pg|page\w*|\w+page|start|offset|from|cursor|after|before)$/i;

/** Whether a URL is its parent's with one more filter, of which a shop has more than it has goods. */
function narrows(url: URL, parent: URL): boolean {
  const added = [...url.searchParams].filter(([name, value]) => !parent.searchParams.getAll(name).includes(value));
  const keepsAll = [...parent.searchParams.keys()].every((name) => url.searchParams.has(name));
  const isLonger = parent.search !== '' && url.searchParams.size > parent.searchParams.size;
  return url.pathname === parent.pathname && isLonger && keepsAll && added.some(([name]) => !PAGING.test(name));
}

interface PatternYield {
  /** How long it has gone without anything new. */
  drought: number;
  /** The pages of that stretch that were no duplicates. */
  barrenPages?: number;
  /** How long it has gone without new text. */
  figuresOnly?: number;
  /** The most `barrenPages` that it had when one of its URLs was cut. */
  cost?: number;
}

/**
 * How many pages the trap rules may have cost. Nobody knows what lies behind a URL that was not fetched: each is at
 * least a page, and a run of pages that was cut is as likely as not to be as long again as it had been.
 */
export async function pagesCutAsTraps(links: number, patterns: AsyncIterable<Note>): Promise<number> {
  let pages = 0;
  if (links > 0) for await (const { value } of patterns) pages += Number((value as PatternYield).cost) || 0;
  return Math.max(links, pages);
}

export class Traps {
  readonly #siteState: SiteState;
  readonly #settings: CrawlSettings<TrapsSettings>;
  readonly #novelty = new Novelty();
  readonly #serialIds = new SerialIds();

  constructor(siteState: SiteState, settings: CrawlSettings<TrapsSettings>) {
    this.#siteState = siteState;
    this.#settings = settings;
  }

  #yieldAt(url: URL): Promise<PatternYield> {
    return this.#siteState.open<PatternYield>('family', patternOf(url), { drought: 0 });
  }

  async readAhead(url: string, parent: string | null): Promise<void> {
    await Promise.all([this.#yieldAt(new URL(url)), parent && this.#yieldAt(new URL(parent))]);
  }

  #change(url: URL, known: PatternYield, changes: Partial<PatternYield>): void {
    if (Object.entries(changes).some(([name, value]) => value !== (known[name as keyof PatternYield] ?? 0)))
      this.#siteState.save('family', patternOf(url), Object.assign(known, changes));
  }

  /** Takes in a page, by its fingerprint or as a duplicate. Returns whether it brought anything new. */
  async learn(
    url: URL,
    { parent, depth }: Pick<Task, 'parent' | 'depth'>,
    page: Fingerprint | 'duplicate',
    isNearDuplicate = false,
  ): Promise<boolean> {
    const list = parent ? new URL(parent) : undefined;
    const news =
      page === 'duplicate' ? 'nothing' : this.#novelty.of(url, page, isNearDuplicate, this.#serialIds.add(url, list));
    const known = await this.#yieldAt(url);
    const { drought, barrenPages = 0, figuresOnly = 0 } = known;
    if (news === 'nothing' || (news !== 'text' && figuresOnly >= FIGURES_ONLY.pages)) {
      const isNumbered = depth < NUMBERED.depth && NUMBERED.url.test(url.pathname + url.search + url.hash);
      const weight = page === 'duplicate' ? DUPLICATE_WEIGHT : isNumbered ? NUMBERED.weight : 1;
      this.#change(url, known, { drought: drought + weight, barrenPages: barrenPages + Number(page !== 'duplicate') });
      return false;
    }
    const revived = { drought: 0, barrenPages: 0 };
    this.#change(url, known, {
      ...revived,
      figuresOnly: news === 'text' ? 0 : figuresOnly + FIGURES_ONLY.weights[news],
    });
    // A list that says nothing itself is worth following as long as it leads to pages that do.
    if (list) this.#change(list, await this.#yieldAt(list), revived);
    return true;
  }

  async cut(url: URL, { isDoubtful, parent }: Task): Promise<Skip | undefined> {
    if (!isDoubtful && !(parent && url.search && narrows(url, new URL(parent)))) return undefined;
    const key = patternOf(url);
    const known = await this.#yieldAt(url);
    if (known.drought < PATIENCE || this.#settings.at(url).ignoreTraps) return undefined;
    this.#change(url, known, { cost: Math.max(known.cost ?? 0, known.barrenPages ?? 0) });
    return {
      reason: 'trap',
      detail: `${isDoubtful ? 'Only pages with nothing new link to it' : 'It adds one more filter to a list'}, and ${key} has stopped yielding new content.`,
    };
  }
}
