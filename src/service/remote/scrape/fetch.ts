// One call's visit, in a job that other calls share.
import type { FetchResponse } from '../../../core/fetch.ts';
import type { ActionResults, PageAction } from '../../../core/page-actions.ts';
import type { Seed } from '../../../core/seed.ts';
import type { Task, UrlOutcome } from '../../../core/visit.ts';
import type { OpenJob } from '../../../engine/job.ts';
import { visitToTheEnd } from '../../../engine/single-page.ts';
import { staticContent } from '../../../pipeline/content.ts';
import type { VisitContext } from '../../../pipeline/context.ts';
import { visit } from '../../../pipeline/visit.ts';
import { taskFor } from '../../get.ts';
import { CallError } from '../errors.ts';
import { driverOf } from './drive.ts';
import type { Fetching } from './types.ts';

export interface Visited {
  end: UrlOutcome;
  results?: ActionResults;
  screenshot?: string;
  urlAfterActions?: string;
}

type How = Pick<VisitContext, 'signal' | 'trace'>;

/** Its cookies last as long as the call. */
function openGuest(job: OpenJob, how: How) {
  const guest = job.fetcher.guest();
  let last: FetchResponse | undefined;
  const steps = job.stepsWith({
    fetcher: {
      ...job.fetcher,
      ...guest,
      async fetchPage(url, options) {
        const result = await guest.fetchPage(url, options);
        last = result.kind === 'response' ? result : undefined;
        return result;
      },
    },
  });

  async function withErrorPage(end: UrlOutcome): Promise<UrlOutcome> {
    if (!last || !/html/.test(end.response?.contentType ?? '')) return end;
    const { url, body, headers } = last;
    const parsing = job.parser.parse({ kind: 'served', url, body, headers, types: [], mayRun: 'never' });
    const content = await parsing.then(staticContent, () => undefined);
    return {
      ...end,
      content: content && { ...content, links: content.links.map((link) => ({ ...link, inScope: false })) },
    };
  }

  async function load(task: Task, drive?: VisitContext['drive']): Promise<UrlOutcome> {
    // Scripts always run, whatever those of other callers' pages have added.
    const own = (context: VisitContext) => visit({ ...context, drive, cached: { isScripted: true } }, steps);
    const end = await visitToTheEnd(task, how, { visit: own, scope: job.scope });
    if (end.outcome === 'stored') return end;
    if (end.reason === 'http-status') return withErrorPage(end);
    throw new CallError(end.reason ?? 'unreadable', `could not fetch ${end.url}: ${end.detail}`);
  }
  return { guest, load };
}

export async function visitAsGuest(
  job: OpenJob,
  seed: Seed,
  typed: string,
  fetching: Fetching,
  how: How,
): Promise<Visited> {
  const { actions = [], screenshot, waitMs } = fetching;
  const wait: PageAction[] = waitMs ? [{ type: 'wait', milliseconds: waitMs }] : [];
  const all = [...wait, ...actions, ...(screenshot ? [screenshot] : [])];
  const { guest, load } = openGuest(job, how);
  const results: ActionResults = { screenshots: [], pdfs: [], scrapes: [], javascriptReturns: [] };

  for (let task = taskFor(seed, typed), done = 0; ; ) {
    const { drive, performances } = driverOf(all.slice(done), guest);
    const end = await load(task, done < all.length ? drive : undefined);
    const performance = performances.get(end.content?.renderer ?? 'none');
    const isPage = end.outcome === 'stored' && /html/.test(end.response?.contentType || 'html');
    for (const kind of Object.keys(results) as (keyof ActionResults)[])
      (results[kind] as unknown[]).push(...(performance?.results[kind] ?? []));
    done += performance?.done ?? 0;
    if (performance?.leadsTo) {
      task = { ...taskFor({ url: performance.leadsTo, schemeGuessed: false }), parent: end.url };
      continue;
    }
    const undone = all.slice(done).find(({ type }) => type !== 'wait');
    // A page that was stopped while it was only waited for stands as it is, with its warning.
    if (performance?.failure && all.length > wait.length) {
      const place = done < wait.length || done >= wait.length + actions.length ? '' : ` ${done - wait.length + 1}`;
      const what = all[done] ? `the action${place} (${all[done]?.type})` : 'the last action';
      throw new CallError('action-failed', `${what} failed: ${performance.failure}`);
    }
    if (undone) {
      const detail = `No ${undone.type} was done, since ${isPage ? 'the page could not be run' : 'this is an error or a file, and no web page'}.`;
      end.content?.warnings.push({ code: 'limit', detail });
    }
    const own = screenshot && !undone ? results.screenshots.pop() : undefined;
    return { end, screenshot: own, ...(actions.length > 0 && { results, urlAfterActions: performance?.url }) };
  }
}
