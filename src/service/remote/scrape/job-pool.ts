// Calls with the same options share a job, and so its connections, robots.txt and what it has learnt of a site.

import { LRUCache } from 'lru-cache';
import { maskMessage } from '../../../core/secrets/mask.ts';
import type { Seed } from '../../../core/seed.ts';
import { type OpenJob, openJob, planOf } from '../../../engine/job.ts';
import type { Options } from '../../../engine/options.ts';
import { readRequest } from '../../../engine/request.ts';

const MAX_JOBS = 16;
/** So nothing that a job gathers grows for long, and no caller's secret stays in memory. */
const LIFE_MS = 10 * 60_000;

interface Pooled {
  job: Promise<OpenJob>;
  users: number;
  isRetired: boolean;
}

/** A job with secrets is for one site, which is its seed. Any other has no seed, and serves every site. */
function startOf({ url, account }: Seed, { header }: Options): { seeds: string[]; keyed?: string } {
  const keyed = maskMessage(url) === url ? undefined : url;
  const site = new URL('/', url);
  if (account) {
    const colon = account.indexOf(':');
    site.username = encodeURIComponent(account.slice(0, colon));
    site.password = encodeURIComponent(account.slice(colon + 1));
  }
  return { seeds: header || account || keyed ? [site.href] : [], keyed };
}

async function open({ seeds, keyed }: ReturnType<typeof startOf>, options: Options, signal: AbortSignal) {
  const job = await openJob(planOf('get', await readRequest(seeds, options)), { signal });
  if (keyed) job.access.noteSeed(new URL(keyed));
  return job;
}

export class JobPool {
  readonly #closing: AbortSignal;
  readonly #ending = new Set<Promise<void>>();
  readonly #jobs = new LRUCache<string, Pooled>({
    max: MAX_JOBS,
    ttl: LIFE_MS,
    ttlAutopurge: true,
    dispose: (pooled) => {
      pooled.isRetired = true;
      this.#closeIfDone(pooled);
    },
  });

  constructor(closing: AbortSignal) {
    this.#closing = closing;
  }

  async use<T>(seed: Seed, options: Options, work: (job: OpenJob) => Promise<T>): Promise<T> {
    this.#closing.throwIfAborted();
    const start = startOf(seed, options);
    const key = JSON.stringify([start, options]);
    const pooled = this.#jobs.get(key) ?? { job: open(start, options, this.#closing), users: 0, isRetired: false };
    pooled.users++;
    if (!this.#jobs.has(key)) this.#jobs.set(key, pooled);
    try {
      return await work(await pooled.job);
    } finally {
      pooled.users--;
      this.#closeIfDone(pooled);
    }
  }

  async close(): Promise<void> {
    this.#jobs.clear();
    await Promise.all(this.#ending);
  }

  #closeIfDone({ job, users, isRetired }: Pooled): void {
    if (!isRetired || users > 0) return;
    const ending = job
      .then((own) => own.close())
      .catch(() => {})
      .finally(() => this.#ending.delete(ending));
    this.#ending.add(ending);
  }
}
