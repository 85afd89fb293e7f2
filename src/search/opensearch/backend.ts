// The back end for an index in OpenSearch. It holds nothing for each page.
import { LRUCache } from 'lru-cache';
import { stemmedLanguage } from '../analysis/stem.ts';
import type { Backend, Found, Totals, Vocabulary } from '../backend.ts';
import type { Condition } from '../query/condition.ts';
import { detailsFrom, type StoredDetails } from './documents.ts';
import { allOf, type Query, queryFor, scoredQuery } from './queries.ts';
import type { Server } from './server.ts';

const MOST = { tallied: 100, languages: 500, keptCounts: 5000, keptKeyLength: 500 };

interface Buckets<More = unknown> {
  buckets: ({ key: string; doc_count: number } & More)[];
}

interface Hit {
  _id: string;
  _score: number;
  _source: { entry: string; standing?: number; details: StoredDetails };
  matched_queries?: string[] | Record<string, number>;
}

interface Reply<Aggregations = unknown> {
  hits: { total: { value: number }; hits: Hit[] };
  aggregations: Aggregations;
  error?: object;
  _shards: { failures?: { reason: object }[] };
}

const LIVE = { term: { isLive: true } };

const ORDERS = {
  score: ['_score', 'id'],
  date: [{ date: { order: 'desc', missing: '_last' } }, '_score', 'id'],
};

/** Half an answer would pass for a whole one. */
function whole(reply: Reply | undefined, server: Server): Reply {
  const failure = reply ? (reply.error ?? reply._shards.failures?.[0]?.reason) : { type: 'status', reason: '404' };
  if (failure) throw server.refusal(failure);
  return reply as Reply;
}

/** Searches that are asked for together are sent together. */
function searcherOf(server: Server, index: string) {
  let gathering: { bodies: object[]; replies: Promise<Reply[]> } | undefined;
  async function send(bodies: object[]): Promise<Reply[]> {
    await new Promise(setImmediate);
    gathering = undefined;
    const lines = bodies.flatMap((body) => [{}, body]);
    return (await server.send<{ responses: Reply[] }>('POST', `/${index}/_msearch`, lines))?.responses ?? [];
  }
  return async <Aggregations>(body: object): Promise<Reply<Aggregations>> => {
    const bodies = gathering?.bodies ?? [];
    gathering ??= { bodies, replies: send(bodies) };
    const at = bodies.push(body) - 1;
    return whole((await gathering.replies)[at], server) as Reply<Aggregations>;
  };
}

async function totalsIn(search: ReturnType<typeof searcherOf>): Promise<Backend['totals']> {
  type Sums = Record<'length' | 'titleLength', { value: number }> & { tags: Buckets };
  const sums = {
    length: { sum: { field: 'length' } },
    titleLength: { sum: { field: 'titleLength' } },
    tags: { terms: { field: 'tag', size: MOST.languages } },
  };
  const aggs = { pages: { terms: { field: 'restricted' }, aggs: sums } };
  const { buckets } = (await search<{ pages: Buckets<Sums> }>({ size: 0, query: LIVE, aggs })).aggregations.pages;
  const totalsFor = (restricted: boolean): Totals => {
    const own = buckets.find(({ key }) => Boolean(key) === restricted);
    return {
      pages: own?.doc_count ?? 0,
      length: own?.length.value ?? 0,
      titleLength: own?.titleLength.value ?? 0,
      languages: own?.tags.buckets.map(({ key }) => key) ?? [],
    };
  };
  return { open: totalsFor(false), restricted: totalsFor(true) };
}

function foundOf({ _score: score, _source: { entry, standing = 0 }, matched_queries: matched = [] }: Hit): Found {
  const named = Array.isArray(matched) ? Object.fromEntries(matched.map((name) => [name, 0])) : matched;
  const { complete, ...worded } = named;
  return { entry: JSON.parse(entry), score, standing, isComplete: complete !== undefined, worded };
}

export async function openSearchBackend(
  server: Server,
  index: string,
  crawl: string,
  words: Vocabulary,
): Promise<Backend> {
  const search = searcherOf(server, index);
  const totals = await totalsIn(search);
  const tags = [...totals.open.languages, ...totals.restricted.languages];
  const target = {
    crawl,
    languages: [...new Set(tags.map(stemmedLanguage))],
    hasRestricted: totals.restricted.pages > 0,
  };
  const live = (pages: Condition): Query => allOf([LIVE, queryFor(pages, target)]);
  const counts = new LRUCache<string, number>({ max: MOST.keptCounts });
  // Only a search that is sent alone gives the scores of its named parts.
  const explained = async (body: object) =>
    whole(await server.send('POST', `/${index}/_search?include_named_queries_score=true`, body), server);

  return {
    totals,
    words,

    async count(pages) {
      const query = live(pages);
      const key = JSON.stringify(query);
      const count = counts.get(key) ?? (await search({ size: 0, track_total_hits: true, query })).hits.total.value;
      if (key.length <= MOST.keptKeyLength) counts.set(key, count);
      return count;
    },

    async tally(pages) {
      const by = (field: string) => ({ terms: { field, size: MOST.tallied } });
      const body = { size: 0, query: live(pages), aggs: { site: by('site'), type: by('type') } };
      const { site, type } = (await search<Record<'site' | 'type', Buckets>>(body)).aggregations;
      const listed = ({ buckets }: Buckets) => buckets.map(({ key, doc_count }): [string, number] => [key, doc_count]);
      return { site: listed(site), type: listed(type) };
    },

    retrieve: (retrieval) =>
      Promise.all(
        retrieval.lists.map(async ({ pages, order, count }) => {
          const { hits } = await (retrieval.explains ? explained : search)({
            size: count,
            query: scoredQuery(live(pages), retrieval, target),
            sort: ORDERS[order],
            track_scores: true,
            track_total_hits: false,
            _source: ['entry', 'standing'],
          });
          return hits.hits.map(foundOf);
        }),
      ),

    async details(ids) {
      const query = allOf([LIVE, { terms: { id: ids } }]);
      const { hits } = await search({ size: ids.length, query, _source: ['details'] });
      return hits.hits.map(({ _id, _source }) => detailsFrom(Number(_id), _source.details));
    },
  };
}
