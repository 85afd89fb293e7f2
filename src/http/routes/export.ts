import { Readable } from 'node:stream';
import { CHUNK_SIZE, FORMATS } from '../../config/export-request.ts';
import { readSince } from '../../config/options/since.ts';
import { within } from '../../core/errors.ts';
import { attachment, type Body } from '../attachment.ts';
import { httpError } from '../errors.ts';
import { type Route, route } from '../route.ts';
import { count, flag, named, text, word } from '../schemas/parameters.ts';
import type { Services } from '../services.ts';

const MAX_AT_ONCE = 2;

export function exportRoute({ manager }: Services): Route {
  let running = 0;
  return route('get', '/api/export', {
    name: 'export',
    summary: 'An export, to download; a folder comes as a zip file',
    query: {
      ...named,
      join: text.optional().describe("with rows, the field whose page's fields are added to each"),
      format: word(FORMATS).default('jsonl').describe('what to write'),
      all: flag.optional().describe('every address, not only stored pages'),
      rows: flag.optional().describe('a line for each row (jsonl and csv)'),
      history: flag.optional().describe('a line for each version of each page (jsonl and csv)'),
      since: text.optional().describe('only what came or changed since a time in ISO 8601, or an age such as 7d'),
      pageKind: text.optional().describe('only pages of these kinds, with commas'),
      match: text.optional().describe('only pages whose address fits this glob'),
      chunkSize: count(CHUNK_SIZE.most).optional().describe('the most characters in a chunk'),
    },
    response: 'application/octet-stream',
    async handle({ name, since, ...rest }, { req }) {
      const store = await manager.storeOf(name);
      const request = { ...rest, since: since === undefined ? undefined : within('since', () => readSince(since)) };
      if (req.method === 'HEAD') throw httpError(405, 'an export is made for a GET');
      if (running >= MAX_AT_ONCE)
        throw httpError(503, `${MAX_AT_ONCE} exports are being made; try again when one is done`);
      running++;
      const { stream, fileName, records } = await store.download(request, req.raw.signal).finally(() => running--);
      return attachment(Readable.toWeb(stream) as Body, fileName, { 'x-records': String(records) });
    },
  });
}
