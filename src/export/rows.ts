// The lines of `export --rows`.
import { usageError } from '../core/errors.ts';
import type { Fields, PageRecord } from '../core/record.ts';
import { keyOfRow } from '../core/row-key.ts';
import type { ExportJob } from './job.ts';
import { joinerFor } from './join.ts';

/** A name that the row has already is given as `linked.NAME`. */
function joined(values: Fields, { url, title, fields }: PageRecord): Fields {
  const isFree = (name: string) => name !== 'url' && (values[name] ?? null) === null;
  const own = Object.entries(fields).map(([name, value]) => [isFree(name) ? name : `linked.${name}`, value]);
  return { ...values, 'linked.url': url, 'linked.title': title, ...Object.fromEntries(own) };
}

/** Each row with its page's URL and fields. A field called `url` keeps that name. Of rows with one key, the first counts. */
export async function* rowsOf(job: ExportJob): AsyncGenerator<[row: Fields, record: Pick<PageRecord, 'restricted'>]> {
  const { source, since, join } = job;
  const seen = job.newDiskMap<number>();
  let isEmpty = true;
  for await (const record of source.records(false, since)) {
    const field = record.rows.length > 0 ? source.rowKeyAt(record.url) : undefined;
    const targets = join === undefined ? [] : record.rows.map((row) => keyOfRow({ ...record.fields, ...row }, join));
    const linkedBy = targets.length > 0 ? await joinerFor(targets, record, job) : undefined;
    for (const [at, row] of record.rows.entries()) {
      isEmpty = false;
      const key = keyOfRow(row, field);
      if (key !== undefined && !seen.add(key, 1)) continue;
      if (key === undefined && field) job.remark('no-row-key');
      const own = { ...record.fields, ...row };
      const linked = await linkedBy?.(at);
      if (join !== undefined && !linked) job.remark('not-joined');
      const values = linked ? joined(own, linked) : own;
      const restricted = record.restricted || linked?.restricted === true;
      yield [{ [Object.hasOwn(values, 'url') ? 'pageUrl' : 'url']: record.url, ...values }, { restricted }];
    }
  }
  if (isEmpty && since === undefined)
    throw usageError('the store has no rows; crawl or reprocess with --rows SELECTOR first');
}
