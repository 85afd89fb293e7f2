import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { CallError, type CallFault } from '../../service/remote/errors.ts';
import { httpError } from '../errors.ts';
import { type Route, route } from '../route.ts';
import { text } from '../schemas/parameters.ts';
import type { Services } from '../services.ts';

const TIMEOUT_MS = 60_000;
const STATUSES: Partial<Record<CallFault, ContentfulStatusCode>> = { busy: 429, 'private-address': 403 };

function asHttpError(error: unknown): never {
  throw error instanceof CallError ? httpError(STATUSES[error.fault] ?? 422, error.message) : error;
}

export const markdownRoute = ({ remote }: Services): Route =>
  route('get', '/api/markdown', {
    name: 'markdown',
    summary: 'One page from the web, as Markdown; nothing is stored',
    query: { url: text.describe("the page's address; the scheme is optional") },
    response: 'text/markdown',
    async handle({ url }, context) {
      const call = { signal: context.req.raw.signal, timeoutMs: TIMEOUT_MS };
      const page = await remote.scrape(url, { fetching: { explores: true }, reading: {} }, call).catch(asHttpError);
      if (page.error) throw httpError(422, `could not fetch ${page.url}: ${page.error}`);
      return context.body(`${page.markdown}\n`, 200, {
        'content-type': 'text/markdown; charset=utf-8',
        'content-location': page.url,
      });
    },
  });
