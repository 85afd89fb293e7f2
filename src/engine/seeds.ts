// A run's seeds: entering them, and telling when none could be fetched.
import type { CrawlRequest } from '../config/request.ts';
import { NephilaError, usageError } from '../core/errors.ts';
import type { PageRecord } from '../core/record.ts';
import type { Seed } from '../core/seed.ts';
import type { Store } from '../store/store.ts';

/** The seeds' failures, if not one of them could be fetched. */
export async function failedSeeds({ repository, frontier }: Store): Promise<PageRecord[] | undefined> {
  const { stored, noindex, gone, pending } = await repository.counts();
  if (stored + noindex + gone + pending > 0) return undefined;
  const failures: PageRecord[] = [];
  for (const { key } of await frontier.roots()) {
    const record = await repository.recordByKey(key);
    if (record?.outcome === 'skipped') return undefined;
    if (record && record.outcome !== 'redirect') failures.push(record);
  }
  return failures.length > 0 ? failures : undefined;
}

/** Returns whether the store gained any. */
export async function enterSeeds(store: Store, { seeds, add }: CrawlRequest, borrowed: Seed[]): Promise<boolean> {
  const { frontier, location } = store;
  const failures = await failedSeeds(store);
  // A store that never got a page holds nothing worth guarding, and its URL was most likely a slip.
  if (failures && seeds.length > 0 && !add) await store.clear();
  else if (failures) await frontier.requeue(failures.map((record) => record.id));

  const roots = await frontier.roots();
  const [firstRoot] = roots;
  if (!firstRoot && seeds.length + borrowed.length === 0)
    throw usageError(`${location} has no start address yet; give one, or a --seeds file`, { code: 'no-seed' });
  const known = new Set(roots.map((root) => root.key));
  const stranger = seeds.find((seed) => !known.has(seed.key));
  if (stranger && firstRoot && !add) {
    throw usageError(
      `${location} holds a crawl of ${firstRoot.url}; pass --add to crawl ${stranger.url} into it too, or name another --store or --name`,
      { code: 'name-taken', field: 'name' },
    );
  }
  const more = borrowed.filter(({ key }) => !known.has(key));
  await frontier.addSeeds([...more, ...seeds]);
  return stranger !== undefined || more.length > 0;
}

type Failure = Pick<PageRecord, 'url'> & Partial<Pick<PageRecord, 'detail' | 'reason' | 'status'>>;

/** For the first of `count` seeds, which have all failed. */
export function seedsUnreachable({ url, detail, reason = null, status = null }: Failure, count: number): NephilaError {
  const what = count > 1 ? `any of ${count} start addresses; the first is ${url}` : url;
  return new NephilaError('unreachable', `could not fetch ${what}: ${detail}`, {
    code: 'seed-failed',
    values: { url, reason, status },
    field: status === 401 ? 'options.auth' : undefined,
  });
}

export async function refuseIfUnreachable(store: Store): Promise<void> {
  const failures = (await failedSeeds(store)) ?? [];
  if (failures[0]) throw seedsUnreachable(failures[0], failures.length);
}
