import { NephilaError } from '../core/errors.ts';
import type { Notify } from '../core/messages.ts';
import type { Store } from '../store/store.ts';
import { ownBuckets } from './buckets.ts';

/** Another worker may have written a body for a commit that is still to come. */
const GRACE_MS = 86_400_000;

/** At the end of a crawl. What cannot be deleted now is deleted at the end of the next. */
export async function collectAfterCrawl(store: Store, notify: Notify): Promise<void> {
  const now = Date.now();
  const isAlone = ((await store.cluster?.workers())?.length ?? 0) <= 1;
  // Workers end together, so none of them need ever be alone.
  const isSafe = isAlone || (await store.cluster?.isIdle());
  await store.collect(isSafe ? now : now - GRACE_MS, await ownBuckets(store)).catch((error) => {
    if (!(error instanceof NephilaError)) throw error;
    notify(`Unused bodies are left for the next run: ${error.message}.`);
  });
}
