import type { HonoRequest, MiddlewareHandler } from 'hono';
import { httpError } from '../errors.ts';

const MAX_BODY_KB = 256;

/** Takes only JSON of a bounded size. An empty body stands for an empty object. */
export async function readJsonBody(req: HonoRequest): Promise<string> {
  // No form can send this type, and no other site's script without asking first.
  if (!/^application\/json\b/i.test(req.header('content-type') ?? '')) {
    throw httpError(415, 'send JSON, with "Content-Type: application/json"');
  }
  const { body } = req.raw;
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Hono's `bodyLimit` fails on a body in chunks, unless its Node adapter may replace the global `Request`.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_KB * 1000) throw httpError(413, `the body is over ${MAX_BODY_KB} KB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString().trim() || '{}';
}

export const jsonBodyOnly: MiddlewareHandler = async ({ req }, next) => {
  const { url, method, headers, signal } = req.raw;
  req.raw = new Request(url, { method, headers, signal, body: await readJsonBody(req) });
  // The validator takes fewer spellings of the type than HTTP allows.
  req.raw.headers.set('content-type', 'application/json');
  await next();
};
