// What one showing of a route drew and fetched, in the form in which it is checked.
import { hash } from 'node:crypto';
import { domainOf } from '../../base/domain.ts';
import type { Exchange, PageRequest, Rendering } from '../../core/rendering.ts';
import { MAX_CHECKED_SIZE } from './limits.ts';
import { type Part, partsOf } from './parts.ts';

export interface Capture {
  /** Where it ended. */
  url: string;
  parts: Part[];
  keys: Set<string>;
  /** The data that it was given, by URL. */
  data: Map<string, Exchange>;
  /** The scripts that it was given. */
  code: Exchange[];
  /** What went wrong or was unusual, each in the same words on any route. */
  faults: Set<string>;
}

const CACHE_BUSTER = /\b(?:1\d{12}|0\.\d{8,})\b/g;

export const keyOf = ({ url, body }: PageRequest): string =>
  `${url} ${body ? hash('sha1', body, 'base64') : ''}`.replace(CACHE_BUSTER, '');

export const isSameSite = (a: string, b: string): boolean =>
  domainOf(URL.parse(a)?.hostname ?? '') === domainOf(URL.parse(b)?.hostname ?? '');

export const sizeOf = (exchanges: Iterable<Exchange>): number =>
  [...exchanges].reduce((sum, { response }) => sum + (response?.body.length ?? 0), 0);

export const keysOf = (parts: Part[]): Set<string> => new Set(parts.map(({ key }) => key));

type Shown = Pick<Rendering, 'html' | 'url' | 'warnings' | 'navigations'>;

/** Gives nothing for a page that is too large to check, or that listens on a socket, which ends with its route. */
export function captureOf(asked: string, { html, url, ...shown }: Shown, exchanges: Exchange[]): Capture | undefined {
  const faults = new Set([...shown.warnings.map(({ detail }) => detail), ...shown.navigations]);
  if (url !== asked) faults.add('It moved.');
  const data = new Map<string, Exchange>();
  const code: Exchange[] = [];
  for (const exchange of exchanges) {
    const { request, response } = exchange;
    if (request.destination === 'socket' || request.headers.accept === 'text/event-stream') return undefined;
    // Trackers on other sites get no answer as a rule.
    if (response ? response.status >= 400 : isSameSite(request.url, asked))
      faults.add(`${request.method} ${request.url.split('?')[0]} ${response?.status}`);
    else if (response && request.destination === 'script') code.push(exchange);
    else if (response && request.destination === 'data') data.set(keyOf(request), exchange);
  }
  if (html === undefined || Math.max(html.length, sizeOf(data.values())) > MAX_CHECKED_SIZE) return undefined;
  const parts = partsOf(html);
  return { url, parts, keys: keysOf(parts), data, code, faults };
}

/** The text of responses, in lower case and without JSON's escapes. */
export const textOf = (exchanges: Exchange[]): string =>
  exchanges
    .map(({ response }) => Buffer.from(response?.body.subarray(0, MAX_CHECKED_SIZE) ?? []).toString())
    .join('\n')
    .replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code: string | undefined, mark: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : /[nrt]/.test(mark) ? ' ' : mark,
    )
    .toLowerCase();

const UNSPACED = '[\\u3040-\\u9fff]';
/** A number is none, since an app may write it in any way. Chinese and Japanese come in runs. */
const WORD = new RegExp(`${UNSPACED}{2,}|(?!${UNSPACED})\\p{L}(?:(?!${UNSPACED})[\\p{L}\\d]){2,}`, 'gu');

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

/** The names in a route's JSON, and each again with its value where an app is likely to branch on that. */
export function shapeOf({ data }: Capture): { names: Set<string>; flags: Set<string> } {
  const shape = { names: new Set<string>(), flags: new Set<string>() };
  const text = [...data.values()]
    .map(({ response }) => Buffer.from(response?.body ?? []).toString())
    .filter((each) => /^[^<[{\n]{0,20}\s*[[{]/.test(each))
    .join('\n');
  for (const [, name = '', flag = ''] of text.matchAll(
    /"([a-z_-]{1,40})": ?(true|false|null|""|\[\]|\{\}|0(?![.\d]))?/gi,
  )) {
    shape.names.add(name);
    shape.flags.add(`${name}:${flag}`);
  }
  return shape;
}
