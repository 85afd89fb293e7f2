// Loads a page in either engine, and does a caller's actions in it one after another.
import { setTimeout as sleep } from 'node:timers/promises';
import { toNavigation } from '../../base/encoding/submission.ts';
import { type ActionResults, type Gesture, isCapture, type PageAction } from '../../core/page-actions.ts';
import type { LivePage, Renderer, Rendering, RenderJob } from '../../core/rendering.ts';
import type { ActionOrder, Outcome } from './protocol.ts';

/** An element that is not there when the page has settled may still come with a poll or a message. */
const LOOKS = { times: 8, everyMs: 250 };
const MAX_RESULT_CHARACTERS = 32_000_000;

export interface Performance {
  results: ActionResults;
  /** How many of the actions were done. */
  done: number;
  /** Where the last of them led. The rest are for that page. */
  leadsTo?: string;
  /** The URL that the page had after them, which an app's router may have changed. */
  url?: string;
  /** Why the next could not be done. */
  failure?: string;
}

class ActionFailed extends Error {}

async function attempt(page: LivePage, gesture: Gesture) {
  const ask = (order: ActionOrder) => page.ask(JSON.stringify(order));
  await ask({ do: 'gesture', gesture });
  const navigations = await page.settle();
  const outcome: Partial<Outcome> = JSON.parse(await ask({ do: 'outcome' })) ?? { error: 'the page did not answer' };
  return { ...outcome, navigations };
}

async function perform(page: LivePage, gesture: Gesture, { signal, encoding }: RenderJob) {
  if (gesture.type === 'wait') await sleep(gesture.milliseconds ?? 0, undefined, { signal });
  let outcome = await attempt(page, gesture);
  for (let looks = 0; outcome.isMissing && looks < LOOKS.times; looks++) {
    await sleep(LOOKS.everyMs, undefined, { signal });
    outcome = await attempt(page, gesture);
  }
  if (outcome.isMissing) throw new ActionFailed(`nothing matches ${'selector' in gesture && gesture.selector}`);
  if (outcome.error) throw new ActionFailed(String(outcome.error).slice(0, 300));
  const [submission] = outcome.sent ?? [];
  const form = submission && toNavigation(submission, encoding);
  if (form?.post) throw new ActionFailed('it would post a form, which might change the site');
  const leadsTo = form?.url.href ?? outcome.navigations.find((url) => /^https?:/.test(url));
  return { ...outcome, leadsTo };
}

/** The rendering is of the page after the last action. */
export async function runActions(
  renderer: Pick<Renderer, 'render'>,
  job: RenderJob,
  actions: PageAction[],
): Promise<{ rendering: Rendering; performance: Performance }> {
  const blank = (): Performance => ({
    results: { screenshots: [], pdfs: [], scrapes: [], javascriptReturns: [] },
    done: 0,
    failure: "the page's scripts had to be stopped",
  });
  let performance = blank();
  let last: Partial<Pick<Rendering, 'html' | 'url'>> = {};

  async function visitor(page: LivePage): Promise<void> {
    // An engine may load the page a second time.
    performance = blank();
    const { results } = performance;
    let [url, size] = [job.url, 0];
    function keep<Result>(list: Result[], result: Result): void {
      size += JSON.stringify(result).length;
      if (size > MAX_RESULT_CHARACTERS) throw new ActionFailed(`the results pass ${MAX_RESULT_CHARACTERS / 1e6} MB`);
      list.push(result);
    }
    try {
      for (const action of actions) {
        if (action.type === 'scrape') keep(results.scrapes, { url, html: await page.snapshot() });
        else if (isCapture(action)) {
          if (!page.capture) throw new ActionFailed('it needs a browser');
          keep(action.type === 'pdf' ? results.pdfs : results.screenshots, await page.capture(action));
        } else {
          const outcome = await perform(page, action, job);
          if (outcome.returned) keep(results.javascriptReturns, outcome.returned);
          if (URL.parse(String(outcome.url))?.origin === new URL(job.url).origin) url = String(outcome.url);
          performance.leadsTo = outcome.leadsTo;
        }
        performance.done++;
        if (performance.leadsTo) break;
      }
      last = { html: await page.snapshot(), url };
      Object.assign(performance, { url, failure: undefined });
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      performance.failure = error.message;
    }
  }

  const rendering = await renderer.render({ ...job, visitor });
  return { rendering: { ...rendering, ...last }, performance };
}
