// Weighs the link graph: each page's rank, and the words of the links that lead to it.
import { keyOfLine } from '../../model/lines.ts';
import { type GraphBatch, OWN_SLOTS, type SearchIndex, SLOTS, type Source } from '../../model/search.ts';
import { countTerms } from '../analysis/terms.ts';
import { tokensOf } from '../analysis/tokens.ts';
import { labelKey } from './outlinks.ts';
import { type Node, pageRank } from './page-rank.ts';
import { rowsOf } from './slots.ts';

/** The same text and target on this many pages, and on this share of the target's site, is the template's link. */
const TEMPLATE = { pages: 5, share: 0.25, weight: 0.1 };
const MAX_HOPS = 10;
const MAX_TEXTS = 200;

async function readGraph(index: SearchIndex, source: Source) {
  const pages: { id: number; site: string; links: Uint32Array }[] = [];
  for await (const batch of index.outlinks()) pages.push(...batch);
  const size = (pages.at(-1)?.id ?? 0) + 1;
  const sites = new Map<string, number>();
  const uses = new Map<number, number>();
  for (const { site, links } of pages) {
    sites.set(site, (sites.get(site) ?? 0) + 1);
    for (let at = 0; at < links.length; at += 2) {
      const key = labelKey(links[at] ?? 0, links[at + 1] ?? 0);
      uses.set(key, (uses.get(key) ?? 0) + 1);
    }
  }
  const siteSizes = new Uint32Array(size);
  for (const { id, site } of pages) siteSizes[id] = sites.get(site) ?? 0;
  const aliases = new Map(await source.aliases());

  /** The stored page that a link leads to, or 0. */
  const pageAt = (address: number) => {
    let id = address;
    for (let hops = 0; hops < MAX_HOPS && id !== 0 && !siteSizes[id]; hops++) id = aliases.get(id) ?? 0;
    return siteSizes[id] ? id : 0;
  };
  const isTemplate = (count: number, page: number) =>
    count >= TEMPLATE.pages && count >= TEMPLATE.share * (siteSizes[page] ?? 0);
  return { pages, size, uses, pageAt, isTemplate };
}

type Graph = Awaited<ReturnType<typeof readGraph>>;

function nodesOf({ pages, uses, pageAt, isTemplate }: Graph): Node[] {
  return pages.map(({ id, links }) => {
    const targets = new Uint32Array(links.length / 2);
    const weights = new Float32Array(targets.length);
    for (let at = 0; at < targets.length; at++) {
      const address = links[2 * at] ?? 0;
      const page = pageAt(address);
      if (page === 0 || page === id) continue;
      targets[at] = page;
      weights[at] = isTemplate(uses.get(labelKey(address, links[2 * at + 1] ?? 0)) ?? 0, page) ? TEMPLATE.weight : 1;
    }
    return { id, targets, weights };
  });
}

/** For each page, its anchor texts with their votes. A template's link is one editor's choice, so it has one vote. */
async function anchorsOf({ uses, pageAt, isTemplate }: Graph, index: SearchIndex) {
  const anchors = new Map<number, [text: string, votes: number][]>();
  for await (const labels of index.labels()) {
    for (const [target, hash, text] of labels) {
      const [page, count] = [pageAt(target), uses.get(labelKey(target, hash))];
      if (page === 0 || !count) continue;
      const texts = anchors.get(page) ?? [];
      // Rounded, so that one more link seldom has a page's anchors written again.
      texts.push([text, isTemplate(count, page) ? 1 : 2 ** Math.floor(Math.log2(count))]);
      anchors.set(page, texts);
    }
  }
  return anchors;
}

function termsOf(texts: [text: string, votes: number][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [text, votes] of texts.sort((a, b) => b[1] - a[1]).slice(0, MAX_TEXTS)) {
    for (const term of countTerms(tokensOf(text)).keys()) counts.set(term, (counts.get(term) ?? 0) + votes);
  }
  return counts;
}

export async function weighGraph(index: SearchIndex, source: Source): Promise<GraphBatch & { pages: number }> {
  const graph = await readGraph(index, source);
  const anchors = await anchorsOf(graph, index);
  const earlier = (await index.standing()).anchorPrints;
  const ranks = pageRank(nodesOf(graph), graph.size);
  const batch: GraphBatch = { ranks, anchorPrints: new Uint32Array(graph.size), dropped: [], rows: [] };
  for (let id = 1; id < Math.max(graph.size, earlier.length); id++) {
    const texts = anchors.get(id);
    const print = texts ? keyOfLine(texts.join()) + 1 : 0;
    batch.anchorPrints[id] = print;
    if (print === (earlier[id] ?? 0)) continue;
    if (earlier[id]) for (let slot = OWN_SLOTS; slot < SLOTS; slot++) batch.dropped.push(id * SLOTS + slot);
    if (texts) batch.rows.push(...rowsOf(id, 'anchors', termsOf(texts)));
  }
  return { ...batch, pages: graph.pages.length };
}
