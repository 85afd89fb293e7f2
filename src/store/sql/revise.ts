import type { Outlink, Revision, Withdrawal } from '../../core/visit.ts';
import { enter } from './enter.ts';
import { contentColumns, rewritePage } from './pages.ts';
import type { Sql } from './sql.ts';
import type { Committed } from './url-batch.ts';
import { UrlBatch } from './url-batch.ts';

/** Call it in a transaction. */
export async function commitRevisions(sql: Sql, revisions: (Revision | Withdrawal)[]): Promise<Committed> {
  const ids = revisions.map(({ id }) => id);
  const own = await sql.all<{ id: number; key: string }>('SELECT id, key FROM addresses WHERE id IN (?)', ids);
  const keyOf = new Map(own.map(({ id, key }) => [id, key]));
  const linked = revisions.flatMap((revision) => ('found' in revision ? revision.found.map(({ key }) => key) : []));
  const batch = await UrlBatch.load(sql, [...keyOf.values(), ...linked]);
  const links = new Map<number, number[]>();

  for (const revision of revisions) {
    const { id, skip } = revision;
    const page = batch.find(keyOf.get(id) ?? '');
    if (!page) throw new Error(`address ${id} is not in the store`);
    batch.set(page, { outcome: skip ? 'skipped' : 'stored', reason: skip?.reason ?? null, detail: skip?.detail });
    if (!('content' in revision)) {
      await rewritePage(sql, id, { text: null });
      continue;
    }
    const { content, found } = revision;
    await rewritePage(sql, id, { ...contentColumns(content), text: skip ? null : content.packed?.text });

    // The same link that was cut as a trap is no new reason to take it.
    const taken = found.filter(({ key }) => batch.find(key)?.reason !== 'trap' && !batch.find(key)?.doubtful);
    const way = { depth: page.depth + 1, parentId: id, listed: page.listed };
    const wayOf = ({ anchor, isEntry }: Outlink) => ({ ...way, anchor, isEntry });
    links.set(
      id,
      taken.map((outlink) => enter(batch, outlink, wayOf(outlink), outlink.skip).id),
    );
  }
  await batch.write();
  await sql.insertPairs('links', links);
  await batch.moveAll();
  return batch.committed;
}
