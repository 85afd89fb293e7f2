// Reads the blocks that a search needs. Each read is one statement, so a merge by another process cannot tear it.
import type { Sql } from '../../sql.ts';
import type { Blocks } from './lookup.ts';
import type { Deletions } from './posting-list.ts';
import { deletionsIn, readSegments, sortable } from './segments.ts';

const lastTermFrom = (term: string) =>
  `SELECT last_term FROM blocks WHERE segment = s.id AND last_term >= ${term} ORDER BY last_term LIMIT 1`;

const HOLDING = `FROM blocks WHERE (segment, last_term) IN (
  SELECT s.id, (${lastTermFrom('wanted.value')}) FROM segments s, json_each(?) AS wanted)`;

const WITH_LISTS = `SELECT segment, terms, lists,
  (SELECT max(id) FROM segments WHERE length(tombstones) > 0) AS deleter ${HOLDING} ORDER BY segment`;

const BETWEEN = `
  SELECT terms FROM blocks WHERE segment IN (SELECT id FROM segments) AND last_term >= ?1 AND last_term < ?2
  UNION ALL SELECT terms FROM blocks WHERE (segment, last_term) IN (SELECT s.id, (${lastTermFrom('?2')}) FROM segments s)`;

const NO_DELETIONS: Deletions = new Float64Array();

export function storedBlocks(sql: Sql): Blocks {
  /** `deleter` is the newest segment with tombstones. */
  let known = { deleter: 0, deletions: NO_DELETIONS };

  /** Gives nothing if another process has written since. */
  async function deletionsUpTo(deleter: number | null | undefined): Promise<Deletions | undefined> {
    if (!deleter) return NO_DELETIONS;
    if (deleter !== known.deleter) {
      const segments = (await readSegments(sql)).filter(({ tombstones }) => tombstones.length > 0);
      known = { deleter: segments.at(-1)?.id ?? 0, deletions: deletionsIn(segments) };
    }
    return deleter === known.deleter ? known.deletions : undefined;
  }

  return {
    async withLists(terms) {
      type Row = { segment: number; terms: Uint8Array; lists: Uint8Array; deleter: number | null };
      const blocks = await sql.all<Row>(WITH_LISTS, terms.map(sortable));
      const deletions = await deletionsUpTo(blocks[0]?.deleter);
      return deletions ? { blocks, deletions } : this.withLists(terms);
    },
    holding: (terms) => sql.all(`SELECT terms ${HOLDING}`, terms.map(sortable)),
    between: (from, to) => sql.all(BETWEEN, sortable(from), sortable(to)),
  };
}
