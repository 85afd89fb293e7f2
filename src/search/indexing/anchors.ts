// Files each page under the words of the links that lead to it.
import { keyOfLine } from '../../core/lines.ts';
import type { AnchorBatch, PagePostings, SearchIndex } from '../../core/search-index.ts';
import { withoutZeroWidth } from '../analysis/fold.ts';
import type { Graph } from './graph.ts';
import { TextReader } from './reader.ts';

const MAX_TEXTS = 200;
const BATCH = { pages: 20_000, terms: 300_000 };

type Anchor = [text: string, votes: number];

/** The texts of the links to each URL that `isWanted`, with the page that it leads to. */
async function* anchorsByTarget(graph: Graph, index: SearchIndex, isWanted: (urlId: number) => boolean) {
  let group = { urlId: 0, page: 0, anchors: [] as Anchor[] };
  for await (const labels of index.labels()) {
    for (const [urlId, hash, text] of labels) {
      const [page, uses] = [graph.pageAt(urlId), graph.usesOf(urlId, hash)];
      if (page === 0 || uses === 0 || !isWanted(urlId)) continue;
      if (urlId !== group.urlId) {
        if (group.page) yield group;
        group = { urlId, page, anchors: [] };
      }
      // A boilerplate link is one editor's choice. Votes are rounded, so that one more link seldom changes a page's rows.
      group.anchors.push([text, graph.isBoilerplate(uses, page) ? 1 : 2 ** Math.floor(Math.log2(uses))]);
    }
  }
  if (group.page) yield group;
}

/** Only the anchors that reach a page through a redirect or a duplicate are held in memory. */
async function* anchorsByPage(graph: Graph, index: SearchIndex): AsyncGenerator<[page: number, anchors: Anchor[]]> {
  const isPage = (urlId: number) => graph.pageAt(urlId) === urlId;
  const indirect = new Map<number, Anchor[]>();
  for await (const { page, anchors } of anchorsByTarget(graph, index, (urlId) => !isPage(urlId))) {
    const all = indirect.get(page) ?? [];
    for (const anchor of anchors) all.push(anchor);
    indirect.set(page, all);
  }
  for await (const { page, anchors } of anchorsByTarget(graph, index, isPage)) {
    yield [page, anchors.concat(indirect.get(page) ?? [])];
    indirect.delete(page);
  }
  yield* indirect;
}

function postingsOf(anchors: Anchor[], reader: TextReader): Uint32Array {
  const { writer } = reader;
  reader.begin('');
  const texts = anchors.sort((a, b) => b[1] - a[1]).slice(0, MAX_TEXTS);
  const voted = texts.map(([text, votes]) => {
    reader.read(withoutZeroWidth(text));
    return { places: writer.takeTerms(), votes };
  });
  for (const { places, votes } of voted) for (const place of places) writer.termAt(place, votes);
  writer.endField('anchors');
  return writer.endPage();
}

/** Each batch must be written before the next is asked for. There is at least one. */
export async function* anchorBatches(graph: Graph, index: SearchIndex): AsyncGenerator<AnchorBatch> {
  const earlier = (await index.staticRanks()).anchorHashes;
  const anchorHashes = new Uint32Array(Math.max(earlier.length, (graph.ids.at(-1) ?? 0) + 1));
  anchorHashes.set(earlier);
  const hasAnchors = new Uint8Array(anchorHashes.length);
  const dropped: number[] = [];
  const pages: PagePostings[] = [];
  let reader = new TextReader();
  function reprint(id: number, digest: number): void {
    if (anchorHashes[id]) dropped.push(id);
    anchorHashes[id] = digest;
  }
  function takeBatch(): AnchorBatch {
    const dictionary = reader.writer.finish();
    reader = new TextReader();
    return { anchorHashes, dropped: dropped.splice(0), pages: pages.splice(0), dictionary };
  }

  for await (const [id, anchors] of anchorsByPage(graph, index)) {
    hasAnchors[id] = 1;
    const digest = keyOfLine(anchors.join()) + 1;
    if (digest === anchorHashes[id]) continue;
    reprint(id, digest);
    pages.push({ id, postings: postingsOf(anchors, reader) });
    if (pages.length === BATCH.pages || reader.writer.size >= BATCH.terms) yield takeBatch();
  }
  for (let id = 1; id < earlier.length; id++) if (!hasAnchors[id]) reprint(id, 0);
  yield takeBatch();
}
