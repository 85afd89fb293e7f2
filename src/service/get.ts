import { usageError } from '../core/errors.ts';
import type { PageRecord } from '../core/record.ts';
import type { Seed } from '../core/seed.ts';
import type { RawContent, Task, UrlOutcome } from '../core/visit.ts';
import { openJob, planOf } from '../engine/job.ts';
import type { PageOptions } from '../engine/options.ts';
import { readRequest, type SharedOptions } from '../engine/request.ts';
import { taskAt, visitToTheEnd } from '../engine/single-page.ts';
import type { VisitContext } from '../pipeline/context.ts';
import type { Job } from '../pipeline/feature.ts';
import { unpack, unpackJson } from '../store/packing.ts';
import { toRecord } from '../store/record.ts';

const PAGES_AT_ONCE = 8;

export interface GetOptions extends PageOptions, SharedOptions {}

interface GetListeners {
  notify?: Job['notify'];
  trace?: VisitContext['trace'];
}

export interface FetchedPage {
  record: PageRecord;
  /** The body as it was served, and the page after its scripts. */
  copy(): RawContent | undefined;
}

export function fetchedPageOf(task: Task, { response, content, ...end }: UrlOutcome): FetchedPage {
  const packed = content?.packed;
  const changedAt = packed && response?.fetchedAt;
  return {
    record: toRecord({ ...task, ...end, ...response, ...content, changedAt, packedText: packed?.text }),
    copy: () =>
      packed && {
        body: unpack(packed.body),
        rendered: packed.rendered && unpack(packed.rendered).toString(),
        artefacts: packed.artefacts && unpackJson(packed.artefacts),
      },
  };
}

/** A page's scripts may read any fragment, route or not. */
export function taskFor(
  { url: href, schemeGuessed }: Pick<Seed, 'url' | 'schemeGuessed'>,
  typed: string | URL = href,
): Task {
  const url = new URL(href);
  url.hash = /#.*/s.exec(String(typed).trim())?.[0] ?? '';
  return { ...taskAt(href, 0), schemeGuessed, url: url.href };
}

/** The pages come in the order of their URLs, each with how many there are in all. They share cookies, as in a crawl. */
export async function* fetchPages(
  targets: (string | URL)[],
  options: GetOptions & { seeds?: string } = {},
  { notify, trace }: GetListeners = {},
): AsyncGenerator<FetchedPage & { total: number }> {
  const request = await readRequest(targets, options);
  if (request.seeds.length === 0) throw usageError('give an address to get');
  // Nothing is indexed here, so a page that asks not to be is still shown.
  const plan = planOf('get', { ...request, choices: { ...request.choices, ignoreNoindex: true, hours: undefined } });
  const signal = options.signal ?? new AbortController().signal;
  const job = await openJob(plan, { signal, notify });
  const tasks = request.seeds.map((seed, at) => taskFor(seed, targets[at]));
  const begun: Promise<FetchedPage>[] = [];
  try {
    for (let next = 0; next < tasks.length || begun.length > 0; ) {
      // The lines of two pages' traces would be mixed up.
      while (next < tasks.length && begun.length < (trace ? 1 : PAGES_AT_ONCE)) {
        const task = tasks[next++] as Task;
        const page = visitToTheEnd(task, { signal, trace }, job).then((end) => fetchedPageOf(task, end));
        page.catch(() => {});
        begun.push(page);
      }
      yield { ...(await (begun.shift() as Promise<FetchedPage>)), total: tasks.length };
    }
  } finally {
    await job.close();
  }
}

export async function fetchPage(target: string | URL, options?: GetOptions): Promise<FetchedPage> {
  const targets = [target].flat();
  if (targets.length === 1) for await (const page of fetchPages(targets, options)) return page;
  throw usageError('give one address to get');
}
