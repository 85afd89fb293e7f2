// Hands an export the store to read, and room on disk to work in.

import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ExportRequest } from '../../config/export-request.ts';
import { usageError } from '../../core/errors.ts';
import { type PageTests, testsOf } from '../../core/page-filter.ts';
import type { PageRecord } from '../../core/record.ts';
import { isTextual } from '../../core/resource-type.ts';
import { masked, maskedCopy, maskedRecord, maskedResource } from '../../core/secrets/masking.ts';
import { listedUrl, type UrlKeys } from '../../core/secrets/url-keys.ts';
import type { SiteNote } from '../../core/site-state.ts';
import { splitLocation } from '../../core/store-location.ts';
import { canonicalizePage } from '../../core/url.ts';
import { WRITERS } from '../../export/index.ts';
import type { ExportJob, ExportSource, Remark } from '../../export/job.ts';
import { isWebPage } from '../../export/kinds.ts';
import { connectStore } from '../../store/open.ts';
import { openScratch } from '../../store/sqlite/scratch.ts';
import type { Store } from '../../store/store.ts';
import { treeOf } from './page-tree.ts';
import { recordAt, recordsIn } from './pages.ts';
import { settledRules } from './settled-rules.ts';

export type { Remark };

const LONGEST_TURN_MS = 50;
const MAX_HOPS = 10;

export interface Exported {
  /** Lines, pages, nodes or sites, as the format has them. */
  records: number;
  remarks: Partial<Record<Remark, number>>;
}

async function* abortable<Item>(signal: AbortSignal, items: AsyncIterable<Item>): AsyncGenerator<Item> {
  let turnedAt = performance.now();
  for await (const item of items) {
    // A folder store never waits, so Ctrl-C would not be heard without a turn of the event loop.
    if (performance.now() - turnedAt > LONGEST_TURN_MS) turnedAt = await nextTurn(performance.now());
    signal.throwIfAborted();
    yield item;
  }
}

/** A page that has gone has no kind, and is still news to whoever keeps a copy of those of one kind. */
const passes = ({ url, kind, outcome, changedAt }: PageRecord, tests?: PageTests) =>
  !tests || (tests.url(url) && (!tests.kind || tests.kind(kind) || (outcome !== 'stored' && changedAt !== null)));

const sourceOf = (
  { repository, history, source }: Store,
  rules: Awaited<ReturnType<typeof settledRules>>,
  keys: UrlKeys,
  signal: AbortSignal,
  tests?: PageTests,
): ExportSource => ({
  async *records(all = false, since) {
    for await (const record of abortable(signal, recordsIn(repository, all, since)))
      if (passes(record, tests)) yield maskedRecord(record, keys);
    await rules.check();
  },
  async pageAt(url) {
    let record = await recordAt(repository, new URL(url));
    for (let hops = 0; record && record.outcome !== 'stored' && hops < MAX_HOPS; hops++) {
      const next = URL.parse(record.redirectTo ?? record.duplicateOf ?? '');
      record = next ? await repository.recordByKey(canonicalizePage(next).key) : undefined;
    }
    return record?.outcome === 'stored' ? maskedRecord(record, keys) : undefined;
  },
  rowKeyAt: (url) => rules.settings().at(new URL(url)).rowKey,
  async *versions(since = 0) {
    // Any URL that has had a page has a time of its last change.
    for await (const record of abortable(signal, recordsIn(repository, true, Math.max(since, 1)))) {
      if (!passes(record, tests)) continue;
      const { url, changedAt, fetchedAt, title, fields, rows, text, restricted } = record;
      const earlier = (await history.versions(record.id)).filter((version) => Date.parse(version.changedAt) >= since);
      yield* masked(earlier, keys);
      if (record.outcome === 'stored' && changedAt && fetchedAt)
        yield masked({ url, changedAt, fetchedAt, replacedAt: null, title, fields, rows, text, restricted }, keys);
    }
  },
  placesOf: async ({ id }) => masked((await source.pages([id]))[0]?.places, keys),
  textsSince: async ({ id }, since) => masked(await history.textsSince(id, since), keys),
  async rawContentOf({ id, contentType }) {
    const copy = await repository.rawContentOf(id);
    return copy && maskedCopy(copy, contentType, keys);
  },
  async copyOf(record) {
    if (isTextual(record.contentType) || isWebPage(record)) return this.rawContentOf(record);
    const served = await repository.servedBodyOf(record.id);
    return served && { ...served, body: abortable<Uint8Array>(signal, served.body) };
  },
  resourcesOf: async ({ id }) => (await repository.resourcesOf(id))?.map((each) => maskedResource(each, keys)),
  async bodyOf(resource) {
    const body = await repository.bodyOf(resource);
    const { destination, contentType } = resource;
    // The mask would take some code for a URL, and break it. A member's was cleared before it was stored.
    return body && (destination === 'script' ? body : maskedCopy({ body }, contentType, keys).body);
  },
  async streamOf(resource) {
    if (isTextual(resource.contentType)) return this.bodyOf(resource);
    const body = await repository.streamOf(resource);
    return body && abortable<Uint8Array>(signal, body);
  },
  listedUrlOf: ({ url }) => listedUrl(url, keys),
  anchorParameterAt: async (origin) =>
    ((await repository.recall('site', origin)) as SiteNote | undefined)?.anchorParameter,
  treeOf,
});

function isStoreFile(path: string, location: string): boolean {
  const { store } = splitLocation(location);
  if (!existsSync(path) || !existsSync(store)) return false;
  const real = realpathSync(path);
  return real.startsWith(realpathSync(store) + sep) && /[/\\]crawl\.(sqlite(-\w+)?|lock)$/i.test(real);
}

export async function exportStore(location: string, request: ExportRequest, signal: AbortSignal): Promise<Exported> {
  if (request.out !== undefined && isStoreFile(request.out, location)) {
    throw usageError(`${request.out} is part of the store; name another file`);
  }
  const store = await connectStore(location);
  const scratch = openScratch();
  const result: Exported = { records: 0, remarks: {} };
  const remark: ExportJob['remark'] = (name, count = 1) => {
    result.remarks[name] = (result.remarks[name] ?? 0) + count;
  };
  const wrote: ExportJob['wrote'] = (record) => {
    result.records++;
    if (record?.restricted) remark('restricted');
  };
  try {
    const rules = await settledRules(store, location, signal);
    const source = sourceOf(store, rules, await store.repository.urlKeys(), signal, testsOf(request));
    const isPrivate = () => result.remarks.restricted !== undefined;
    await WRITERS[request.format]({
      ...request,
      source,
      newDiskMap: scratch.newDiskMap,
      signal,
      wrote,
      remark,
      isPrivate,
    });
    return result;
  } finally {
    scratch.close();
    await store.close();
  }
}
