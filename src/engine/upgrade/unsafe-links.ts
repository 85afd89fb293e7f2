// A store of format 1 kept nothing of its links' markup, so its pages are read once more for links that are unsafe.

import type { PageRecord } from '../../core/record.ts';
import { kindOfContent } from '../../core/resource-type.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';

const BATCH = 32;

type LinkCheckDependencies = Pick<CrawlJob, 'store' | 'parser' | 'safety' | 'notify'>;

async function flagLinksOf(record: PageRecord, { store, parser, safety }: LinkCheckDependencies): Promise<void> {
  const { repository, frontier } = store;
  const { id, url, headers, contentType } = record;
  const from = new URL(url);
  const copy =
    kindOfContent(contentType ?? '', from.pathname) === 'html' ? await repository.rawContentOf(id) : undefined;
  const parsed =
    copy && (await parser.parse({ kind: 'kept', url, headers, ...copy, types: [], rules: {} }).catch(() => {}));
  const links = parsed?.links.map(({ url, text, signs }) => ({ url: new URL(url), from, label: text, signs }));
  const risks = [...safety.ofPage(links ?? [])];
  if (risks.length > 0)
    await frontier.flagUnsafe(risks.map(([key, { isLasting }]) => ({ key, parentId: isLasting ? undefined : id })));
}

/** Call it before any URL is asked for. It goes on where it was stopped. */
export async function flagUnsafeLinks(parts: LinkCheckDependencies, signal: AbortSignal): Promise<void> {
  const { store } = parts;
  let cursor = await store.frontier.unflaggedAfter();
  if (cursor !== undefined)
    parts.notify('Reading the stored pages once, for links that might change their site.', { code: 'upgrading' });
  while (cursor !== undefined) {
    signal.throwIfAborted();
    const batch = await store.repository.allAfter(cursor, BATCH);
    await Promise.all(batch.map(({ record }) => flagLinksOf(record, parts)));
    cursor = batch.at(-1)?.cursor;
    await store.frontier.setUnflaggedAfter(cursor);
  }
}
