// The back end for an index that lies in its store. It holds a record of each page in memory, and sets of pages as arrays.
import { type IndexEntry, impactOf, ownerOf } from '../../core/search-index.ts';
import type { Backend, Retrieval, Tallies, Totals } from '../backend.ts';
import { IMPACT_LEVELS } from '../indexing/impacts.ts';
import type { Condition } from '../query/condition.ts';
import { dateOrderOf } from '../ranking/bm25.ts';
import { best } from './best.ts';
import { testFor } from './filters.ts';
import { combined, complement, idsIn, type PageSet, setOf, setOfPostings, sizeOf, weighingOver } from './page-set.ts';
import { withPhrases } from './phrases.ts';
import { scoresOf, wordedOf } from './scores.ts';
import type { View } from './view.ts';

const IS_TITLE = IMPACT_LEVELS.map(({ field }) => field === 'title');

function totalsOf({ entries }: View): Backend['totals'] {
  const none = () => ({ pages: 0, length: 0, titleLength: 0, languages: new Set<string>() });
  const [open, restricted] = [none(), none()];
  for (const entry of entries) {
    if (!entry) continue;
    const own = entry.restricted ? restricted : open;
    own.pages++;
    own.length += entry.length;
    own.titleLength += entry.titleLength;
    own.languages.add(entry.language);
  }
  const listed = (own: typeof open): Totals => ({ ...own, languages: [...own.languages] });
  return { open: listed(open), restricted: listed(restricted) };
}

function pagesIn(postings: Uint32Array, live: PageSet): number {
  let pages = 0;
  for (let at = 0, last = -1; at < postings.length; at++) {
    const id = ownerOf(postings[at] as number);
    if (id < live.length) pages += (live[id] as number) & Number(id !== last);
    last = id;
  }
  return pages;
}

function tallyOf(ids: Uint32Array, { names, codes }: View['kinds']['site']): Tallies['site'] {
  const counts = new Uint32Array(names.length);
  if (names.length === 1) counts[0] = ids.length;
  else for (let at = 0; at < ids.length; at++) (counts[codes[ids[at] as number] as number] as number)++;
  return names.flatMap((name, code): Tallies['site'] => (counts[code] ? [[name, counts[code]]] : []));
}

/** What `make` gives for a key is kept for as long as that key is. */
function remembered<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

export function embeddedBackend(crawl: string, view: View): Backend {
  const { size, entries, live } = view;

  async function find(condition: Condition): Promise<PageSet> {
    switch (condition.kind) {
      case 'terms': {
        const lists = await Promise.all(condition.terms.map(view.postings));
        const inTitle = (postings: Uint32Array) => postings.filter((posting) => IS_TITLE[impactOf(posting)]);
        return setOfPostings(condition.titleOnly ? lists.map(inTitle) : lists, size);
      }
      case 'phrases':
        return withPhrases(condition, await liveSetFor(condition.among), view);
      case 'filter':
        return view.where(testFor(condition.filter));
      case 'pages':
        return setOf(condition.crawl === crawl ? condition.ids : [], size);
      case 'not':
        return complement(await setFor(condition.part));
      case 'weighing':
        return weighingOver(condition.bar, await Promise.all(condition.parts.map(setFor)), condition.weights);
      default:
        return combined(await Promise.all(condition.parts.map(setFor)), condition.kind === 'all', size);
    }
  }

  const setFor: (condition: Condition) => Promise<PageSet> = remembered(find);
  const liveSetFor = remembered(async (condition: Condition) => combined([await setFor(condition), live], true, size));
  const idsFor = remembered(async (condition: Condition) => idsIn(await liveSetFor(condition)));
  const pagesWith = remembered((postings: Uint32Array) => pagesIn(postings, live));

  async function retrieve({ terms, means, admitted, complete, lists, explains }: Retrieval) {
    const scored = await Promise.all(
      terms.map(async ([term, weight]) => ({ weight, postings: await view.postings(term) })),
    );
    const [among, amongIds, isComplete] = [await liveSetFor(admitted), await idsFor(admitted), await setFor(complete)];
    const listed = await Promise.all(lists.map(async (list) => ({ ...list, ids: await idsFor(list.pages) })));
    const scores = scoresOf(scored, among, amongIds, view, means);
    const byDate = (ids: Uint32Array) => {
      const values = new Float64Array(size);
      for (const id of ids) values[id] = dateOrderOf(entries[id] as IndexEntry, scores[id] as number);
      return values;
    };
    return listed.map(({ ids, order, count }) =>
      best(ids, order === 'date' ? byDate(ids) : scores, count).map((id) => ({
        entry: entries[id] as IndexEntry,
        score: scores[id] as number,
        standing: view.standings[id] as number,
        isComplete: isComplete[id] === 1,
        worded: explains ? wordedOf(id, scored, view, means) : undefined,
      })),
    );
  }

  return {
    totals: totalsOf(view),
    words: view.index,
    retrieve,
    details: (ids) => view.index.details(ids),

    count: remembered(async (pages: Condition) =>
      pages.kind === 'terms' && pages.terms.length === 1 && !pages.titleOnly
        ? pagesWith(await view.postings(pages.terms[0] as string))
        : sizeOf(await liveSetFor(pages)),
    ),

    async tally(pages) {
      const ids = await idsFor(pages);
      return { site: tallyOf(ids, view.kinds.site), type: tallyOf(ids, view.kinds.type) };
    },
  };
}
