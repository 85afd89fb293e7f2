// Starting, polling and cancelling crawls and batches.
import type { Context, Hono } from 'hono';
import { z } from 'zod';
import { NephilaError } from '../../core/errors.ts';
import { CallError } from '../../service/remote/errors.ts';
import type { Remote } from '../../service/remote/index.ts';
import type { Jobs } from '../../service/remote/jobs/index.ts';
import { documentOf } from './document.ts';
import { answerTo } from './errors.ts';
import { parse } from './fields.ts';
import { batchOrder, batchRequest, crawlOrder, crawlRequest } from './job-options.ts';
import { bodyOf } from './request.ts';

/** Clients take this for a date, so a job that is kept has the last one. */
const NEVER = Date.UTC(9999, 11, 31);

const paging = z.object({
  skip: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0),
  limit: z.coerce.number().int().positive().optional(),
});

/** As the caller reaches it, which a proxy that ends TLS may have to tell. */
function urlOf({ req }: Context, path: string): string {
  const { protocol, host } = new URL(req.url);
  return `${req.header('x-forwarded-proto') === 'https' ? 'https:' : protocol}//${host}${path}`;
}

async function statusOf(jobs: Jobs, context: Context, id: string) {
  const { skip, limit } = parse(paging, context.req.query());
  const { pages, presentation, next, expiresAt, ...rest } = await jobs.status(id, { skip, limit: limit ?? Infinity });
  return {
    success: true,
    ...rest,
    creditsUsed: 0,
    expiresAt: new Date(Math.min(expiresAt, NEVER)).toISOString(),
    next: next && urlOf(context, `${context.req.path}?skip=${next}${limit ? `&limit=${limit}` : ''}`),
    data: pages.map((page) => documentOf(page, presentation as string[])),
  };
}

async function errorsOf(jobs: Jobs, id: string) {
  const failures = await jobs.failures(id);
  return {
    errors: failures
      .filter(({ reason }) => reason !== 'robots')
      .map(({ url, reason, detail, at }, place) => ({
        id: `${id}-${place}`,
        timestamp: at ?? undefined,
        url,
        code: answerTo(reason)[1],
        error: detail,
      })),
    robotsBlocked: failures.flatMap(({ url, reason }) => (reason === 'robots' ? url : [])),
  };
}

export function addJobRoutes(app: Hono, { guard, manager }: Remote, jobs: Jobs): void {
  const keyOf = ({ req }: Context) => req.header('x-idempotency-key');

  app.post('/crawl', async (context) => {
    const order = crawlOrder(await bodyOf(context, crawlRequest));
    const id = await jobs.start({ ...order, idempotencyKey: keyOf(context) });
    return context.json({ success: true, id, url: urlOf(context, `/v2/crawl/${id}`) });
  });

  app.post('/batch/scrape', async (context) => {
    const request = await bodyOf(context, batchRequest);
    const refusals = new Map<string, unknown>();
    for (const url of request.urls) {
      try {
        guard.page(url, request.headers);
      } catch (error) {
        if (!request.ignoreInvalidURLs || !(error instanceof NephilaError || error instanceof CallError)) throw error;
        refusals.set(url, error);
      }
    }
    const urls = request.urls.filter((url) => !refusals.has(url));
    if (urls.length === 0) throw [...refusals.values()][0];
    const order = { ...batchOrder(request, urls), idempotencyKey: keyOf(context) };
    const id = await (request.appendToId ? jobs.append(request.appendToId, order) : jobs.start(order));
    return context.json({
      success: true,
      id,
      url: urlOf(context, `/v2/batch/scrape/${id}`),
      invalidURLs: [...refusals.keys()],
    });
  });

  /** A job may expire while it is asked after. */
  const answering = (answer: (id: string, context: Context) => Promise<object>) => async (context: Context) =>
    context.json(await manager.despiteRemovals(() => answer(context.req.param('id') ?? '', context)));

  const active = answering(async () => {
    const crawls = (await jobs.active('crawl')).map((job) => ({ ...job, teamId: 'nephila', options: {} }));
    return { success: true, crawls };
  });
  const status = answering((id, context) => statusOf(jobs, context, id));
  const errors = answering((id) => errorsOf(jobs, id));
  const cancel = answering((id) => jobs.cancel(id).then(() => ({ success: true, status: 'cancelled' })));
  const keep = answering((id) => jobs.keep(id).then(() => ({ success: true })));

  app.get('/crawl/active', active);
  for (const path of ['/crawl/:id', '/batch/scrape/:id']) {
    app.get(path, status);
    app.get(`${path}/errors`, errors);
    app.delete(path, cancel);
    app.post(`${path}/keep`, keep);
  }
}
