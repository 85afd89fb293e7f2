// Spaces of addresses without end. A family of addresses is judged by whether it still yields new content.
import type { Fingerprint } from '../model/fingerprint.ts';
import type { Notebook } from '../model/notebook.ts';
import type { CrawlSettings } from '../model/options/settings.ts';
import type { Skip, Task } from '../model/visit.ts';
import { SeenLines } from './seen-lines.ts';

/** A family is spent after this many pages in a row with nothing new. A copy counts for several. */
const PATIENCE = 100;
const COPY_WEIGHT = 5;
/** With this many new figures, a page is a table of data, and its figures are its content. */
const DATA_FIGURES = 8;
/** Numbered pages near the start are more likely a plain list of short items, and count for little. */
const NUMBERED = { weight: 1 / 32, depth: 20, address: /^\D*\d{1,6}\D*$/ };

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

/** Addresses that have grown by being fed to themselves. */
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
export function familyOf({ host, pathname, search }: URL): string {
  const [, first = '', second] = pathname.split('/');
  const name = /\d/.test(first) ? '*' : first.slice(0, 100);
  return `${host}/${second !== undefined ? `${name}/*` : search ? `${name}?*` : '*'}`;
}

const PAGING = /^(?:p|pn|pg|page\w*|\w+page|start|offset|from|cursor|after|before)$/i;

/** Whether an address is its parent's with one more filter, of which a shop has more than it has goods. */
function narrows(url: URL, parent: URL): boolean {
  const added = [...url.searchParams].filter(([name, value]) => !parent.searchParams.getAll(name).includes(value));
  const keepsAll = [...parent.searchParams.keys()].every((name) => url.searchParams.has(name));
  const isLonger = parent.search !== '' && url.searchParams.size > parent.searchParams.size;
  return url.pathname === parent.pathname && isLonger && keepsAll && added.some(([name]) => !PAGING.test(name));
}

interface Family {
  /** How long it has gone without anything new. */
  drought: number;
}

export class Traps {
  readonly #notebook: Notebook;
  readonly #settings: CrawlSettings;
  readonly #seen = new SeenLines();

  constructor(notebook: Notebook, settings: CrawlSettings) {
    this.#notebook = notebook;
    this.#settings = settings;
  }

  async #change(url: URL, change: (drought: number) => number): Promise<void> {
    const key = familyOf(url);
    const family = await this.#notebook.open<Family>('family', key, { drought: 0 });
    if (change(family.drought) === family.drought) return;
    family.drought = change(family.drought);
    this.#notebook.save('family', key, family);
  }

  /** Takes in a page, by its fingerprint or as a copy. Returns whether it brought anything new. */
  async learn(url: URL, { parent, depth }: Task, page: Fingerprint | 'copy'): Promise<boolean> {
    const isFruitful =
      page !== 'copy' &&
      this.#seen.add(url.host, page.lines) + this.#seen.add(url.host, page.figures) / DATA_FIGURES >= 1;
    const isNumbered = depth < NUMBERED.depth && NUMBERED.address.test(url.pathname + url.search + url.hash);
    const weight = page === 'copy' ? COPY_WEIGHT : isNumbered ? NUMBERED.weight : 1;
    await this.#change(url, (drought) => (isFruitful ? 0 : drought + weight));
    // A list that says nothing itself is worth following as long as it leads to pages that do.
    if (isFruitful && parent) await this.#change(new URL(parent), () => 0);
    return isFruitful;
  }

  async cut(url: URL, { isDoubtful, parent }: Task): Promise<Skip | undefined> {
    if (!isDoubtful && !(parent && url.search && narrows(url, new URL(parent)))) return undefined;
    const key = familyOf(url);
    const { drought } = await this.#notebook.open<Family>('family', key, { drought: 0 });
    if (drought < PATIENCE || this.#settings.at(url).ignoreTraps) return undefined;
    return {
      reason: 'trap',
      detail: `${isDoubtful ? 'Only pages with nothing new link to it' : 'It adds one more filter to a list'}, and ${key} has stopped yielding new content.`,
    };
  }
}
