import { Readable } from 'node:stream';
import { OUTCOMES } from '../../core/outcome.ts';
import { LISTING_ORDERS } from '../../service/store/listings.ts';
import { attachment, type Body } from '../attachment.ts';
import { httpError } from '../errors.ts';
import { type Route, route } from '../route.ts';
import { count, flag, MAX_ID, named, paging, text, word } from '../schemas/parameters.ts';
import {
  BROKEN_LINKS,
  LISTINGS,
  PAGE_DETAILS,
  PAGE_LIST,
  PREVIEW,
  RENDERERS,
  SCRIPT_ADDITIONS,
  SITE_MAP,
} from '../schemas/responses.ts';
import type { Services } from '../services.ts';

const MAX_ROWS = 500;
const COPY_POLICY =
  "sandbox; default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:; frame-ancestors 'self'";

const params = { id: count(MAX_ID).describe("the address's id") };
const inspector = () => import('../../service/store/inspect.ts');

function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw httpError(404, `the store has no ${what}`);
  return value;
}

export function pageRoutes({ manager }: Services): Route[] {
  const { storeOf } = manager;
  async function withContent({ id, name }: { id: number; name?: string }) {
    const store = await storeOf(name);
    return [
      found(await store.pageById(id), 'such address'),
      found(await store.rawContent(id), 'copy of that'),
    ] as const;
  }

  return [
    route('get', '/api/pages', {
      name: 'pages',
      summary: 'Addresses in short, filtered and sorted',
      query: {
        ...named,
        q: text.optional().describe('part of the address or of the title'),
        outcome: word(OUTCOMES).optional().describe('only this outcome'),
        except: word(OUTCOMES).optional().describe('all but this outcome'),
        reason: text.optional().describe('only this reason'),
        renderer: word(RENDERERS).optional().describe('only this renderer'),
        host: text.optional().describe('only this host, with its port'),
        depth: count(MAX_ID).optional().describe('only this layer'),
        parent: count(MAX_ID)
          .optional()
          .describe('only what was first found on the page with this id; 0 for what no page led to'),
        warning: text.optional().describe('only pages with a warning of this code'),
        sort: word(LISTING_ORDERS).default('id').describe('the order; id is that of finding'),
        descending: flag.default(false).describe('the last first'),
        ...paging(MAX_ROWS, 50),
      },
      response: PAGE_LIST,
      handle: async ({ name, ...query }) => (await storeOf(name)).list(query),
    }),

    route('get', '/api/page', {
      name: 'page',
      summary: "One address's record, and the path to it",
      query: { ...named, url: text.describe('the address, however it is spelled') },
      response: PAGE_DETAILS,
      handle: async ({ name, url }) => found(await (await storeOf(name)).details(url), 'record of that address'),
    }),

    route('post', '/api/preview', {
      name: 'preview',
      summary: 'What fields and rows would read out of a stored page; nothing is changed',
      query: named,
      body: {
        ...named,
        url: text.describe("the page's address"),
        field: text.or(text.array()).optional().describe('NAME=SOURCE, as the option takes it'),
        rows: text.optional().describe('a selector or json:PATH, as the option takes it'),
      },
      response: PREVIEW,
      handle: async ({ name, url, ...rules }) => (await storeOf(name)).preview(url, rules),
    }),

    route('get', '/api/pages/{id}/links-in', {
      name: 'linksIn',
      summary: 'The pages that link to an address, directly or through redirects',
      params,
      query: { ...named, ...paging(MAX_ROWS, 100) },
      response: LISTINGS,
      handle: async ({ name, id, limit, offset }) => (await storeOf(name)).linksTo(id, limit, offset),
    }),

    route('get', '/api/pages/{id}/scripts', {
      name: 'scripts',
      summary: 'What scripts added to the page as it was served',
      params,
      query: named,
      response: SCRIPT_ADDITIONS,
      handle: async (input) => (await inspector()).scriptAdditions(...(await withContent(input))),
    }),

    route('get', '/api/pages/{id}/copy', {
      name: 'copy',
      summary: 'The stored copy of a web page, in a sandbox with scripts and network off',
      params,
      query: { ...named, served: flag.optional().describe('as it was before its scripts') },
      response: 'text/html',
      async handle({ served, ...input }, context) {
        const [record, content] = await withContent(input);
        const copy = served ? { body: content.body } : content;
        const markup = await (await inspector()).inertCopy(record, copy, await storeOf(input.name));
        return context.html(markup, 200, { 'content-security-policy': COPY_POLICY, 'x-dns-prefetch-control': 'off' });
      },
    }),

    route('get', '/api/pages/{id}/body', {
      name: 'body',
      summary: 'The bytes as they were served, to download',
      params,
      query: named,
      response: 'application/octet-stream',
      async handle({ id, name }) {
        const store = await storeOf(name);
        const { url } = found(await store.pageById(id), 'such address');
        const { body } = found(await store.servedBody(id), 'copy of that');
        return attachment(Readable.toWeb(body) as Body, new URL(url).pathname.split('/').at(-1) || 'index.html');
      },
    }),

    route('get', '/api/broken-links', {
      name: 'brokenLinks',
      summary: 'The addresses that failed or are gone, and the first pages that link to each',
      query: { ...named, ...paging(MAX_ROWS, 50) },
      response: BROKEN_LINKS,
      handle: async ({ name, limit, offset }) => (await storeOf(name)).brokenLinks(limit, offset),
    }),

    route('get', '/api/map', {
      name: 'map',
      summary: 'The addresses of the first layers, and the links among them',
      query: {
        ...named,
        limit: count(2000).default(1000).describe('how many addresses to give'),
        skipped: flag.optional().describe('those that a rule left out too'),
      },
      response: SITE_MAP,
      handle: async ({ name, limit, skipped }) => (await storeOf(name)).siteMap(limit, skipped),
    }),
  ];
}
