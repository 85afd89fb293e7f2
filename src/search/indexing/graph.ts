// The link graph, read from the index into a few bytes for each page and link.

import type { IndexSource, SearchIndex } from '../../core/search-index.ts';
import { siteOf } from '../../core/url.ts';
import { Counter } from './counter.ts';
import { labelKey } from './outlinks.ts';
import type { Links } from './page-rank.ts';

/** The same text and target on this many pages, and on this share of the target's site, is boilerplate. */
const BOILERPLATE = { pages: 5, share: 0.25 };
const MAX_HOPS = 10;

export interface Graph extends Links {
  /** The stored page that a link to a URL leads to, or 0. */
  pageAt(urlId: number): number;
  /** How many pages link to a URL with one text. For a public page only public ones count. */
  usesOf(urlId: number, hash: number): number;
  isBoilerplate(uses: number, page: number): boolean;
}

async function survey(index: SearchIndex) {
  const sites = new Map<string, { pages: number }>();
  const ids: number[] = [];
  const homes: { pages: number }[] = [];
  const closed = new Set<number>();
  const uses = { open: new Counter(), closed: new Counter() };
  let linkCount = 0;
  for await (const batch of index.outlinks()) {
    for (const { id, origin, restricted, links } of batch) {
      const site = siteOf(origin.slice(origin.indexOf('//') + 2));
      const home = sites.get(site) ?? { pages: 0 };
      if (home.pages++ === 0) sites.set(site, home);
      ids.push(id);
      homes.push(home);
      if (restricted) closed.add(id);
      const counter = restricted ? uses.closed : uses.open;
      for (let at = 0; at < links.length; at += 2) counter.add(labelKey(links[at] ?? 0, links[at + 1] ?? 0));
      linkCount += links.length / 2;
    }
  }
  const siteSizes = new Uint32Array((ids.at(-1) ?? 0) + 1);
  ids.forEach((id, at) => {
    siteSizes[id] = homes[at]?.pages ?? 0;
  });
  return { ids: Uint32Array.from(ids), siteSizes, closed, uses, linkCount };
}

/** If another process writes meanwhile, the result is nonsense, and the index will not take what is made of it. */
export async function readGraph(index: SearchIndex, source: IndexSource): Promise<Graph> {
  const { ids, siteSizes, closed, uses, linkCount } = await survey(index);
  const aliases = new Map(await source.aliases());
  const graph: Graph = {
    ids,
    ends: new Uint32Array(ids.length),
    targets: new Int32Array(linkCount),
    pageAt(urlId) {
      let id = urlId;
      for (let hops = 0; hops < MAX_HOPS && id !== 0 && !siteSizes[id]; hops++) id = aliases.get(id) ?? 0;
      return siteSizes[id] ? id : 0;
    },
    usesOf(urlId, hash) {
      const key = labelKey(urlId, hash);
      return (
        uses.open.countOf(key) + (closed.size > 0 && closed.has(graph.pageAt(urlId)) ? uses.closed.countOf(key) : 0)
      );
    },
    isBoilerplate: (count, page) => count >= BOILERPLATE.pages && count >= BOILERPLATE.share * (siteSizes[page] ?? 0),
  };

  let [pages, end] = [0, 0];
  for await (const batch of index.outlinks()) {
    for (const { id, links } of batch) {
      for (let at = 0; at < links.length; at += 2) {
        const urlId = links[at] ?? 0;
        const page = graph.pageAt(urlId);
        // What members' pages say of a public page would show in a published search.
        if (page === 0 || page === id || (closed.has(id) && !closed.has(page))) continue;
        graph.targets[end++] = graph.isBoilerplate(graph.usesOf(urlId, links[at + 1] ?? 0), page) ? -page : page;
      }
      graph.ends[pages++] = end;
    }
  }
  return graph;
}
