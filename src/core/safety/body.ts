// A request's body as parameters, however it is written.
import type { UrlParameter } from './parameters.ts';

const MAX_DEPTH = 8;
const PART = /name="([^"\r\n]*)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n([^\r\n]*)/g;

/** Each value goes by the name of the key that is nearest to it. */
function flatten(value: unknown, name: string, depth: number): UrlParameter[] {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH)
    return [[name, typeof value === 'string' ? value : JSON.stringify(value)]];
  if (Array.isArray(value)) return value.flatMap((item) => flatten(item, name, depth + 1));
  return Object.entries(value).flatMap(([key, item]) => flatten(item, key, depth + 1));
}

export function parametersOfBody(body: Uint8Array | undefined, type = ''): UrlParameter[] {
  if (!body?.length) return [];
  const text = Buffer.from(body).toString();
  if (type.startsWith('multipart/')) return [...text.matchAll(PART)].map(([, name = '', value = '']) => [name, value]);
  try {
    return flatten(JSON.parse(text), '', 0);
  } catch {
    return [...new URLSearchParams(text)];
  }
}
