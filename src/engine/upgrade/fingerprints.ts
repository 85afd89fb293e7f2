// A store whose fingerprints are of an earlier version may hold pages that were wrongly merged or cut. Its fingerprints
// are made again from the stored pages, and then its duplicates and traps are judged again.

import type { Frontier } from '../../core/frontier.ts';
import type { PageRecord } from '../../core/record.ts';
import { kindOfContent } from '../../core/resource-type.ts';
import { rulesOf } from '../../core/source.ts';
import type { RawContent } from '../../core/visit.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { ParseResult } from '../../pipeline/parser/parse.ts';

const BATCH = { pages: 32, urls: 2000 };

type FingerprintDependencies = Pick<
  CrawlJob,
  'store' | 'parser' | 'settings' | 'siteState' | 'hooks' | 'signal' | 'notify'
>;

async function readAgain(
  record: PageRecord,
  copy: RawContent,
  { parser, settings }: FingerprintDependencies,
): Promise<ParseResult> {
  const { url, headers, fullText: text } = record;
  const contentType = record.contentType || 'text/html';
  const common = { url, headers, body: new Uint8Array(copy.body) };
  if (kindOfContent(contentType, new URL(url).pathname) !== 'html') {
    const content = { text, encoding: record.encoding ?? undefined };
    return parser.parse({ kind: 'file', ...common, contentType, content });
  }
  const how = { types: [], rules: rulesOf(settings.at(new URL(url))) };
  const served = await parser.parse({ kind: 'served', ...common, ...how, mayRun: 'never' });
  if (copy.rendered === undefined) return served;
  return parser.parse({ kind: 'kept', url, headers, ...copy, ...how, servedText: served.packedText });
}

async function requeueMergedAndCut(frontier: Frontier): Promise<void> {
  for (let rows = await frontier.setAside(0, BATCH.urls); rows.length > 0; ) {
    await frontier.requeue(
      rows.filter(({ reason }) => reason === 'duplicate' || reason === 'trap').map(({ id }) => id),
    );
    rows = await frontier.setAside(rows.at(-1)?.id ?? 0, BATCH.urls);
  }
}

/** Returns whether it got to the end. It fetches nothing, and a URL that is still a trap is cut again unfetched. */
export async function refingerprint(parts: FingerprintDependencies): Promise<boolean> {
  const { store, hooks, siteState, signal, notify } = parts;
  const { repository } = store;
  let pages = await repository.storedAfter(0, BATCH.pages);
  if (pages.length > 0)
    notify('Reading the stored pages once, since duplicates and traps are now judged otherwise.', {
      code: 'upgrading',
    });
  for (; pages.length > 0; pages = await repository.storedAfter(pages.at(-1)?.cursor ?? 0, BATCH.pages)) {
    if (signal.aborted) return false;
    const read = async ({ record }: { record: PageRecord }) => {
      const copy = await repository.rawContentOf(record.id);
      // A page that cannot be read keeps its old fingerprint, which matches no new one.
      const parsed = copy && (await readAgain(record, copy, parts).catch(() => undefined));
      return parsed ? [{ record, id: record.id, fingerprint: parsed.fingerprint, canonical: parsed.canonical }] : [];
    };
    const fingerprints = (await Promise.all(pages.map(read))).flat();
    for (const { record, fingerprint } of fingerprints) await hooks.each('refingerprinted', record, fingerprint);
    await store.replaceFingerprints(fingerprints, siteState.takeChanged());
  }
  await requeueMergedAndCut(store.frontier);
  return true;
}
