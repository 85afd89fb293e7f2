// Finds terms and words in the segments. Each search is one statement, so a merge by another process cannot tear it.
import type { SearchIndex } from '../../../../core/search-index.ts';
import type { Sql } from '../../sql.ts';
import { ListReader, TermReader } from './blocks.ts';
import { type Deletions, PostingList } from './posting-list.ts';
import { deletionsIn, readSegments, sortable } from './segments.ts';

const blockWith = (column: string, term: string) =>
  `SELECT ${column} FROM blocks WHERE segment = s.id AND last_term >= ${term} ORDER BY last_term LIMIT 1`;

/** Each block that may have one of the terms, once. */
const FOUND = `FROM blocks WHERE (segment, last_term) IN (
  SELECT s.id, (${blockWith('last_term', 'wanted.value')}) FROM segments s, json_each(?) AS wanted)`;

const POSTINGS = `SELECT segment, terms, lists,
  (SELECT max(id) FROM segments WHERE length(tombstones) > 0) AS deleter ${FOUND} ORDER BY segment`;

const RANGE = `SELECT terms FROM blocks WHERE segment IN (SELECT id FROM segments) AND last_term >= ?1 AND last_term < ?2
  UNION ALL SELECT (${blockWith('terms', '?2')}) FROM segments s`;

const NO_DELETIONS: Deletions = new Float64Array();

/** The commonest first. */
function wordsIn(blocks: { terms: Uint8Array | null }[], isWanted: (term: string) => boolean): string[] {
  const counts = new Map<string, number>();
  for (const { terms } of blocks) {
    for (const reader = new TermReader(terms ?? new Uint8Array()); reader.next(); ) {
      const { term, wordCount } = reader;
      if (wordCount > 0 && isWanted(term)) counts.set(term, (counts.get(term) ?? 0) + wordCount);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([word]) => word);
}

export function lookupIn(sql: Sql): Pick<SearchIndex, 'postings' | 'wordsFrom' | 'wordsAmong'> {
  /** `deleter` is the newest segment with tombstones. */
  let known = { deleter: 0, deletions: NO_DELETIONS };

  async function deletionsUpTo(deleter: number | null): Promise<Deletions | undefined> {
    if (!deleter) return NO_DELETIONS;
    if (deleter !== known.deleter) {
      const segments = (await readSegments(sql)).filter(({ tombstones }) => tombstones.length > 0);
      known = { deleter: segments.at(-1)?.id ?? 0, deletions: deletionsIn(segments) };
    }
    return deleter === known.deleter ? known.deletions : undefined;
  }

  async function postings(wanted: string[]): Promise<Uint32Array> {
    type Row = { segment: number; terms: Uint8Array; lists: Uint8Array; deleter: number | null };
    const blocks = await sql.all<Row>(POSTINGS, wanted.map(sortable));
    const deletions = await deletionsUpTo(blocks[0]?.deleter ?? null);
    // Another process has written since the blocks were read.
    if (!deletions) return postings(wanted);
    const last = wanted.toSorted().at(-1) ?? '';
    const found = new PostingList();
    for (const block of blocks) {
      const [terms, lists] = [new TermReader(block.terms), new ListReader(block.lists)];
      while (terms.next() && terms.term <= last) {
        const length = lists.next();
        if (wanted.includes(terms.term)) found.merge(lists.postings, length, block.segment, deletions);
      }
    }
    const all = found.postings.subarray(0, found.length);
    return wanted.length > 1 ? all.filter((posting, at) => posting !== all[at - 1]) : all.slice();
  }

  return {
    postings,

    async wordsFrom(prefix, limit) {
      const blocks = await sql.all<{ terms: Uint8Array | null }>(RANGE, sortable(prefix), sortable(`${prefix}\uffff`));
      return wordsIn(blocks, (term) => term.startsWith(prefix)).slice(0, limit);
    },

    async wordsAmong(words) {
      const wanted = new Set(words);
      return wordsIn(await sql.all(`SELECT terms ${FOUND}`, words.map(sortable)), (term) => wanted.has(term));
    },
  };
}
