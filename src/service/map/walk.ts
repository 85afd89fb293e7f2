// The URLs that a map has found, and the pages that it has yet to read.
import { kindOfPath } from '../../core/resource-type.ts';
import { canonicalize } from '../../core/url.ts';
import type { Outlink, Task, UrlOutcome } from '../../core/visit.ts';
import type { OpenJob } from '../../engine/job.ts';
import { taskAt, visitToTheEnd } from '../../engine/single-page.ts';
import type { Visitor } from '../../pipeline/context.ts';
import { unpackText } from '../../store/packing.ts';
import type { MapEntry } from './matching.ts';
import { listedAt } from './sitemaps.ts';

export const MAX_URLS = 200_000;

export class SiteWalk {
  readonly entries = new Map<string, MapEntry>();
  readonly queue: Task[] = [];
  pages = 0;
  readonly #seen = new Set<string>();
  readonly #job: OpenJob;
  readonly #signal: AbortSignal;
  readonly #ignoresQuery: boolean;

  constructor(job: OpenJob, signal: AbortSignal, ignoresQuery: boolean) {
    this.#job = job;
    this.#signal = signal;
    this.#ignoresQuery = ignoresQuery;
  }

  #keyOf = (key: string) => (this.#ignoresQuery ? key.replace(/\?[^#]*/, '') : key);

  /** Returns whether it is new. */
  add({ url, key }: Pick<Outlink, 'url' | 'key'>, title?: string): boolean {
    const own = this.#keyOf(key);
    const known = this.entries.get(own);
    if (known) known.title ||= title || undefined;
    if (this.#seen.has(own) || this.#seen.size >= MAX_URLS) return false;
    this.#seen.add(own);
    this.entries.set(own, { url, title: title || undefined });
    return true;
  }

  /** A URL that redirects or fails is taken off the list. */
  async read(task: Task): Promise<{ end: UrlOutcome; found: Outlink[] }> {
    const { visit: visitPage, scope, rules } = this.#job;
    let found: Outlink[] = [];
    const visit: Visitor = async (context) => {
      const follows = async (url: URL) =>
        task.depth === 0 ? context.follows(url) : !rules({ url, depth: task.depth });
      const seen = await visitPage({ ...context, follows, wants: (kind) => kind === 'html' || task.depth === 0 });
      found = seen.found;
      return { ...seen, found: found.filter(({ skip }) => !skip) };
    };
    this.pages++;
    const end = await visitToTheEnd(task, { signal: this.#signal }, { visit, scope });
    const isThere = end.outcome === 'stored' || end.outcome === 'noindex' || end.reason === 'type';
    if (!isThere || this.#keyOf(end.key) !== this.#keyOf(task.key)) this.entries.delete(this.#keyOf(task.key));
    if (isThere) {
      this.add(end);
      const { title, packed } = end.content ?? {};
      const entry = this.entries.get(this.#keyOf(end.key));
      if (entry && packed)
        Object.assign(entry, { title: title || entry.title, description: unpackText(packed.text).meta?.description });
    }
    return { end, found };
  }

  follow(found: Outlink[], from: Pick<Task, 'url' | 'depth'>): void {
    for (const link of found) {
      const isPage = (kindOfPath(new URL(link.url).pathname) ?? 'html') === 'html';
      if (!link.skip && !link.post && this.add(link, link.anchor) && isPage)
        this.queue.push({ ...taskAt(link.url, from.depth + 1), parent: from.url, anchor: link.anchor });
    }
  }

  async addListed(site: URL, isEnough: () => boolean): Promise<void> {
    for await (const urls of listedAt(site, this.#job, this.#signal)) {
      const all = urls.map((url) => new URL(url));
      await this.#job.scope.prepare(all);
      for (const url of all) if (!this.#job.rules({ url, depth: 1 })) this.add(canonicalize(url));
      if (isEnough()) return;
    }
  }
}
