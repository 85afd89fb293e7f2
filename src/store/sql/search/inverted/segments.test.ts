import { hash } from 'node:crypto';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isOnPostgres, scratch } from '../../../../../test/support/product.ts';
import { IMPACTS, OWN_IMPACTS } from '../../../../core/search-index.ts';
import { connectStore } from '../../../open.ts';
import { layoutOf } from '../../../postgres/layout.ts';
import { openIndex } from '../../../postgres/search.ts';
import { mergeIfDue } from './merge.ts';
import { addSegment } from './segments.ts';

// The last two are in one order in UTF-16, and in the other in UTF-8.
const FEW = ['a', 'ab', 'abc', 'b', '=a.b', '蜘', '蜘蛛', '𠀀', 'ｱ'];
const TERMS = [...FEW, ...Array.from({ length: 900 }, (_, n) => `t${(n * 7919).toString(36)}`)];
const NO_DETAILS = {
  title: '',
  termVector: new Uint16Array(),
  offsets: new Uint32Array(),
  sections: new Uint32Array(),
};

/** Two that are open on one store, as a crawl's and a server's are. */
async function twoIndexes() {
  const { store } = scratch();
  const stores = [await connectStore(store, { create: true }), await connectStore(store)];
  onTestFinished(() => Promise.all(stores.map((each) => each.close())));
  return [await stores[0].index(), await stores[1].index()];
}

async function write(index, kind, pages, gone = []) {
  const state = await index.state();
  const next = { ...state, version: state.version + 1 };
  const dictionary = { terms: TERMS, wordCounts: new Uint32Array(TERMS.length) };
  if (kind === 'ranks') return index.writeRanks(new Float32Array(1), next);
  if (kind === 'anchors') {
    const dropped = [...gone, ...pages.map(({ id }) => id)];
    return index.writeAnchors({ pages, dropped, dictionary, anchorHashes: new Uint32Array(1) }, next);
  }
  for (const { postings } of pages)
    for (const posting of postings) dictionary.wordCounts[Math.floor(posting / IMPACTS)]++;
  const whole = pages.map((page) => ({ ...page, ...NO_DETAILS, links: new Uint32Array(), entry: { id: page.id } }));
  return index.writePages({ pages: whole, removed: gone, provenances: [], labels: [], dictionary }, next);
}

const pageOf = (kind, [id, step, impact]) => ({
  id,
  postings: Uint32Array.from(
    TERMS.flatMap((_, place) => ((place + id) % step === 0 ? place : [])),
    (place) => place * IMPACTS + (kind === 'anchors' ? OWN_IMPACTS + (impact % 6) : (impact + place) % OWN_IMPACTS),
  ),
});

test('whatever is written, replaced, removed and merged, each term has the postings of the pages as they now are', async () => {
  const [writer, reader] = await twoIndexes();
  const id = fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 100_000 }));
  const step = fc.record({
    kind: fc.constantFrom('pages', 'pages', 'pages', 'anchors', 'ranks'),
    pages: fc.uniqueArray(fc.tuple(id, fc.constantFrom(1, 2, 3, 50), fc.nat(25)), { selector: ([own]) => own }),
    gone: fc.uniqueArray(id, { maxLength: 2 }),
  });

  async function check(steps) {
    const model = { pages: new Map(), anchors: new Map() };
    const counts = new Map();
    await writer.empty({ version: (await writer.state()).version + 1 });
    for (const { kind, pages: given, gone } of steps) {
      const pages = given.map((page) => pageOf(kind, page));
      expect(await write(writer, kind, pages, gone)).toBe(true);
      for (const each of gone) model[kind]?.delete(each);
      for (const page of pages) model[kind]?.set(page.id, page.postings);
      for (const posting of kind === 'pages' ? pages.flatMap(({ postings }) => [...postings]) : []) {
        const term = TERMS[Math.floor(posting / IMPACTS)];
        counts.set(term, (counts.get(term) ?? 0) + 1);
      }

      for (const terms of [['a'], ['蜘'], ['𠀀'], ['ｱ'], [TERMS[500]], ['none'], ['ab', TERMS[77], 'ｱ']]) {
        const found = [...model.pages, ...model.anchors].flatMap(([page, postings]) =>
          [...postings]
            .filter((posting) => terms.includes(TERMS[Math.floor(posting / IMPACTS)]))
            .map((posting) => page * IMPACTS + (posting % IMPACTS)),
        );
        expect([...(await reader.postings(terms))]).toEqual([...new Set(found)].sort((a, b) => a - b));
      }
    }
    const words = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([word]) => word);
    for (const prefix of ['', 'a', 't', 't1', '蜘', 'z'])
      expect(await reader.wordsFrom(prefix, 300)).toEqual(
        words.filter((word) => word.startsWith(prefix)).slice(0, 300),
      );
    expect(await reader.wordsAmong([...FEW, 'none'])).toEqual(words.filter((word) => FEW.includes(word)));
  }

  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), check), { numRuns: 8 });
});

test('long lists outlast a merge of more blocks than are read at once', async () => {
  const [writer, reader] = await twoIndexes();
  const ids = Array.from({ length: 2400 }, (_, at) => at + 1);
  for (const half of [0, 1]) {
    const pages = ids.filter((id) => id % 2 === half).map((id) => pageOf('pages', [id, 1, 0]));
    await write(writer, 'pages', pages);
  }
  await write(writer, 'ranks');
  for (const place of [0, 8, 400, TERMS.length - 1])
    expect([...(await reader.postings([TERMS[place]]))]).toEqual(ids.map((id) => id * IMPACTS + (place % OWN_IMPACTS)));
});

test.runIf(isOnPostgres)('a merge does not step again over the blocks that it has deleted', async () => {
  const { db, close } = await openIndex(layoutOf(scratch().store), undefined, false);
  onTestFinished(close);
  const terms = Array.from({ length: 12_000 }, (_, n) => hash('sha512', String(n)).repeat(2));
  const dictionary = { terms, wordCounts: new Uint32Array(terms.length).fill(1) };
  for (const version of [1, 2]) await db.transaction((sql) => addSegment(sql, version, dictionary, [], []));
  const { blocks } = await db.get('SELECT count(*) AS blocks FROM blocks');
  const steps = await db.transaction(async (sql) => {
    const soFar = () => sql.get(`SELECT pg_stat_get_xact_tuples_returned('blocks_pkey'::regclass) AS steps`);
    const before = await soFar();
    await mergeIfDue(sql, 3, 'settled');
    return (await soFar()).steps - before.steps;
  });
  expect(steps).toBeGreaterThanOrEqual(blocks);
  expect(steps).toBeLessThan(3 * blocks);
});
