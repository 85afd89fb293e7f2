import { z } from '@hono/zod-openapi';
import { offeredOptions } from '../../service/manager/remote-options.ts';
import { type Route, route } from '../route.ts';
import { optionsSchema } from '../schemas/options.ts';
import { flag, named, text, urls } from '../schemas/parameters.ts';
import { CRAWL_LIST, ERASURE, OPTION_FIELD, PROGRESS, RATE, STATUS } from '../schemas/responses.ts';
import type { Services } from '../services.ts';

export function crawlRoutes({ settings, manager }: Services): Route[] {
  const options = optionsSchema(offeredOptions(settings)).optional();
  const control = (action: 'pause' | 'resume' | 'stop', summary: string) =>
    route('post', `/api/crawl/${action}`, {
      name: action,
      summary,
      query: named,
      response: PROGRESS,
      async handle({ name }, { req }) {
        // It needs no body, but one that names a crawl must not stop another.
        const body = await req.json().catch(() => {});
        return manager.control(action, name ?? body?.name);
      },
    });

  return [
    route('get', '/api/crawls', {
      name: 'crawls',
      summary: "The store's crawls, each with its state and its counts by outcome",
      response: CRAWL_LIST,
      handle: async () => ({ crawls: await manager.list(), only: manager.only ?? null }),
    }),

    route('get', '/api/crawl', {
      name: 'progress',
      summary: "The crawl's state and its counts by outcome",
      query: named,
      response: PROGRESS,
      handle: ({ name }) => manager.progress(name),
    }),

    route('post', '/api/crawl', {
      name: 'crawl',
      summary: 'Start a crawl, or with no address go on under new options',
      query: named,
      body: {
        ...named,
        urls: urls.default([]),
        add: flag.optional().describe('take start addresses that the store does not have yet'),
        fresh: flag.optional().describe('erase the crawl first'),
        options,
      },
      response: PROGRESS,
      handle: manager.start,
    }),

    route('post', '/api/refresh', {
      name: 'refresh',
      summary: 'Revisit the pages that are due, and note what has changed',
      query: named,
      body: { ...named, all: flag.default(false).describe('every page, due or not'), options },
      response: PROGRESS,
      handle: manager.refresh,
    }),

    control('pause', 'End the run, and keep its secrets in memory for a resume'),
    control('resume', 'Go on with a paused or stopped crawl'),
    control('stop', 'End the run, and forget its secrets'),

    route('post', '/api/crawl/addresses', {
      name: 'add',
      summary: 'Submit more start addresses, also while a crawl runs',
      query: named,
      body: { ...named, urls },
      response: z.object({ added: z.string().array(), known: z.string().array() }),
      handle: (input) => manager.despiteRemovals(() => manager.add(input.urls, input.name)),
    }),

    route('post', '/api/remove', {
      name: 'remove',
      summary: 'Erase pages and keep them out, or erase a whole crawl',
      query: named,
      body: {
        ...named,
        match: text.or(text.array().max(1000)).optional().describe('patterns of the pages to erase'),
        all: flag.optional().describe('the whole crawl'),
      },
      response: ERASURE,
      handle: manager.remove,
    }),

    route('get', '/api/status', {
      name: 'status',
      summary: 'Counts by outcome, layer, host and renderer, and broken links',
      query: named,
      response: STATUS,
      handle: ({ name }) => manager.status(name),
    }),

    route('get', '/api/rate', {
      name: 'rate',
      summary: "The latest run's pages a second, over time",
      query: named,
      response: RATE,
      handle: ({ name }) => manager.rate(name),
    }),

    route('get', '/api/options', {
      name: 'options',
      summary: 'The options that a crawl takes here, with the values that the store remembers',
      query: { ...named, blank: flag.optional().describe('as for a new crawl, with no values') },
      response: z.object({ options: OPTION_FIELD.array() }),
      handle: async ({ name, blank }) => ({ options: await manager.options(name, blank) }),
    }),
  ];
}
