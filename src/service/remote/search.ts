// A search of the store, with the text that a program needs to use its hits.
import { sectionsOf } from '../../core/sections.ts';
import type { Manager } from '../manager/index.ts';
import { findPage } from '../store/pages.ts';
import type { Hit, SearchOptions } from '../store/search.ts';
import type { Fetched } from './scrape/types.ts';

export interface Found {
  hit: Hit;
  page: Fetched;
  /** The Markdown of the part that matched best. */
  section(): Promise<string>;
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export async function searchStore(manager: Manager, query: string, options: SearchOptions) {
  const { hits, ...rest } = await manager.engine.search(query, options);
  const found: Found[] = [];
  for (const hit of hits) {
    const { store } = await manager.unchecked.crawls.get(hit.crawl);
    const record = await findPage(store, hit.url);
    if (!record) continue;
    async function section(): Promise<string> {
      const [page] = await store.source.pages([record?.id ?? 0]);
      const all = page ? sectionsOf(page) : [];
      const named = hit.section
        ? all.filter(({ title }) => title.startsWith(hit.section?.heading ?? ''))
        : all.slice(0, 2);
      // Several sections may have one heading, and the snippet tells them apart.
      const shown = wordsOf(hit.snippet);
      const overlapOf = (markdown: string, own = new Set(wordsOf(markdown))) =>
        shown.filter((word) => own.has(word)).length;
      const fits = named.map(({ markdown }) => overlapOf(markdown));
      return named[fits.indexOf(Math.max(...fits))]?.markdown ?? hit.snippet;
    }
    found.push({ hit, page: { record, copy: () => store.repository.rawContentOf(record.id) }, section });
  }
  return { ...rest, found };
}
