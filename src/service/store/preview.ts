// What fields and rows would read out of one stored page. Nothing is fetched or written.
import { decodeText } from '../../base/encoding/index.ts';
import { messageOf, usageError, within } from '../../core/errors.ts';
import { PageFault } from '../../core/page-fault.ts';
import type { Fields, PageRecord } from '../../core/record.ts';
import type { ContentRules } from '../../core/source.ts';
import type { RawContent } from '../../core/visit.ts';
import { readChoices } from '../../engine/options.ts';
import { Runtime } from '../../engine/runtime.ts';
import { isWebPage } from '../../export/kinds.ts';
import type { ParseJob } from '../../pipeline/parser/parse.ts';
import { unpackText } from '../../store/packing.ts';
import type { Store } from '../../store/store.ts';
import { storedPageId } from './search.ts';

const MAX_ROWS = 200;

export interface Preview {
  url: string;
  fields: Fields;
  /** The first of `rowCount`. */
  rows: Fields[];
  rowCount: number;
}

/** Of the files, only JSON has fields. */
function jobFor(record: PageRecord, copy: RawContent, rules: ContentRules): ParseJob {
  const { url, headers } = record;
  if (isWebPage(record)) return { kind: 'kept', url, headers, ...copy, types: [], rules };
  const contentType = record.contentType ?? '';
  const text = /json|^text\//.test(contentType) ? decodeText(copy.body, { contentType }).text : '';
  return { kind: 'file', url, headers, contentType, body: copy.body, content: { text }, rules };
}

/** A pattern may take long, so the page is read in a parser thread, which has a deadline. */
export async function previewOf(
  store: Store,
  url: string,
  given: { field?: unknown; rows?: unknown },
): Promise<Preview> {
  const { field, rows: selector } = within('options', () => readChoices(given));
  const id = await storedPageId(store, url);
  const [record, copy] = [await store.repository.recordById(id), await store.repository.rawContentOf(id)];
  if (!record || !copy) throw usageError('the store has no copy of that page', { code: 'not-stored' });
  const runtime = new Runtime(() => {});
  try {
    const { packedText } = await (await runtime.parser()).parse(jobFor(record, copy, { field, rows: selector }));
    const { fields = {}, rows = [] } = unpackText(packedText);
    return { url: record.url, fields, rows: rows.slice(0, MAX_ROWS), rowCount: rows.length };
  } catch (error) {
    throw error instanceof PageFault ? usageError(messageOf(error)) : error;
  } finally {
    await runtime.release();
  }
}
