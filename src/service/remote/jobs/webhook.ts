// Posts a job's events in order, at the receiver's own pace.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Options, readChoices, toSettings } from '../../../engine/options.ts';
import { createAccess } from '../../../fetch/access.ts';
import { createFetcher, withRetries } from '../../../fetch/index.ts';
import type { Guard } from '../guard.ts';
import { uuidOf } from './ids.ts';
import type { StoredJob } from './stored-job.ts';
import type { JobEvent, Webhook } from './types.ts';

const LOOK_EVERY_MS = 250;
const RETRIES = 3;
/** After so many events in a row that it did not take, a receiver is sent only the job's end. */
const MAX_LOSSES = 5;

export const webhookOptions = ({ headers }: Webhook, guard: Guard): Options =>
  guard.options({ header: headers, timeout: '10s' });

/** A fetcher of its own, which knows no secret but the webhook's headers. It follows no redirect. */
function fetcherFor(webhook: Webhook, guard: Guard) {
  const settings = toSettings(readChoices(webhookOptions(webhook, guard)));
  return createFetcher({
    hostSlots: { acquire: async () => () => {}, setCrawlDelay() {} },
    access: createAccess(settings, [new URL(webhook.url)]),
    settingsFor: (url) => ({ ...settings.at(url), ignoreRobots: true }),
    isSeedHost: () => false,
  });
}

interface Posting {
  guard: Guard;
  signal: AbortSignal;
  messageOf(event: JobEvent): unknown;
}

/** Resolves once the job has ended and all has been sent. After a restart, the last event may be sent again. */
export async function postEvents(job: StoredJob, { guard, signal, messageOf }: Posting): Promise<void> {
  const { id, order } = job;
  const { webhook } = order;
  if (!webhook) return;
  const fetcher = fetcherFor(webhook, guard);
  let losses = 0;

  async function post(event: Pick<JobEvent, 'name' | 'page' | 'error'>, place: number): Promise<void> {
    if (!webhook?.events.includes(event.name) || (event.name === 'page' && losses >= MAX_LOSSES)) return;
    const message = messageOf({ id, eventId: uuidOf(`${id} ${event.name} ${place}`), order, ...event });
    const body = { type: 'application/json', body: Buffer.from(JSON.stringify(message)) };
    const how = { post: body, headers: { accept: '*/*' }, signal, skipBody: () => true };
    const result = await withRetries(() => fetcher.fetchPage(new URL(webhook.url), how), RETRIES, signal);
    losses = result.kind === 'response' && result.status < 300 ? 0 : losses + 1;
  }

  try {
    for (;;) {
      const { status, error, posted, count } = await job.state();
      if (posted.end) return;
      const { pages, last } = await job.pages(posted.pages, 1);
      const note = (done: Partial<typeof posted>) => job.update(() => ({ posted: { ...posted, ...done } }));
      if (!posted.start) await post({ name: 'started' }, 0).then(() => note({ start: true }));
      else if (status === 'cancelled') await note({ end: true });
      else if (pages[0]) await post({ name: 'page', page: pages[0] }, last).then(() => note({ pages: last }));
      else if (status === 'scraping') await sleep(LOOK_EVERY_MS, undefined, { signal });
      else await post({ name: status, error }, count).then(() => note({ end: true }));
    }
  } finally {
    fetcher.close();
  }
}
