import { CHANGE_KINDS } from '../../core/change.ts';
import { causeOf } from '../../service/store/change-cause.ts';
import { type Route, route } from '../route.ts';
import { named, paging, text, word } from '../schemas/parameters.ts';
import { CHANGES, REFRESH_REPORT } from '../schemas/responses.ts';
import type { Services } from '../services.ts';

const query = {
  ...named,
  since: text.optional().describe('a time in ISO 8601, or an age such as 7d'),
  url: text.optional().describe("only this page's"),
  kind: word(CHANGE_KINDS).optional().describe('only this kind'),
  pageKind: text.optional().describe('only those of pages of these kinds, with commas'),
  match: text.optional().describe('only those of pages whose address fits this glob'),
  ...paging(500, 100),
};

export const changeRoutes = ({ manager }: Services): Route[] => [
  route('get', '/api/changes', {
    name: 'changes',
    summary: 'The pages that were added, changed or gone, the newest first, with their differences',
    query,
    response: CHANGES,
    async handle(input) {
      const { total, changes } = await (await manager.storeOf(input.name)).changes(input);
      return { total, changes: changes.map((change) => ({ ...change, cause: causeOf(change) })) };
    },
  }),

  route('get', '/api/refresh', {
    name: 'refreshReport',
    summary: 'What the latest refresh found, and the pages that failed',
    query: { ...named, ...paging(500, 100) },
    response: REFRESH_REPORT,
    handle: async ({ name, ...range }) => (await manager.storeOf(name)).refreshReport(range),
  }),

  route('get', '/api/changes.atom', {
    name: 'feed',
    summary: 'The same changes as an Atom feed',
    query,
    response: 'application/atom+xml',
    handle: async (input, context) =>
      context.body(await (await manager.storeOf(input.name)).feed(input), 200, {
        'content-type': 'application/atom+xml; charset=utf-8',
      }),
  }),
];
