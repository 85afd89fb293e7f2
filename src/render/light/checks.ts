// A sandbox process may have been taken over by a page, so what it says is rebuilt here from checked parts.
import type { Warning } from '../../core/outcome.ts';
import type { PageRequest, Rendering } from '../../core/rendering.ts';
import { fields, list } from '../untrusted.ts';
import { MAX_DETAIL_LENGTH, MAX_LIST_LENGTH, MAX_URL_LENGTH } from './limits.ts';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;

const oneOf = <const Option>(value: unknown, ...options: Option[]) => options.find((option) => option === value);

function parseUrl(value: unknown): URL | undefined {
  return (typeof value === 'string' && value.length <= MAX_URL_LENGTH && URL.parse(value)) || undefined;
}

const webUrl = (value: unknown) => {
  const url = parseUrl(value);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url.href : undefined;
};

/** One short line that is safe to print. */
export const checkDetail = (value: unknown): string =>
  typeof value === 'string' ? value.slice(0, MAX_DETAIL_LENGTH).replace(/[\p{Cc}\p{Cs}]+/gu, ' ') : '';

export function checkRequest(value: unknown): PageRequest | undefined {
  const given = fields(value);
  const url = webUrl(given.url);
  const method = typeof given.method === 'string' && TOKEN.test(given.method) ? given.method : undefined;
  const destination = oneOf(given.destination, 'script', 'style', 'data', 'document', 'worker', 'socket');
  const mode = oneOf(given.mode, 'cors', 'no-cors', 'same-origin');
  const credentials = oneOf(given.credentials, 'omit', 'same-origin', 'include');
  const redirect = oneOf(given.redirect, 'follow', 'error', 'manual');
  if (!url || !method || !destination || !mode || !credentials || !redirect) return undefined;
  const headers: [string, string][] = [];
  for (const [name, text] of Object.entries(fields(given.headers))) {
    if (!TOKEN.test(name) || typeof text !== 'string' || !HEADER_VALUE.test(text)) return undefined;
    headers.push([name.toLowerCase(), text]);
  }
  return { url, method, headers: Object.fromEntries(headers), destination, mode, credentials, redirect };
}

function checkWarning(value: unknown): Warning[] {
  const given = fields(value);
  const code = oneOf(given.code, 'script-error', 'limit', 'wait-for');
  const url = webUrl(given.url);
  return code ? [{ code, ...(url ? { url } : {}), detail: checkDetail(given.detail) }] : [];
}

export function checkReport(value: unknown, pageUrl: string): Rendering {
  const given = fields(value);
  const moved = parseUrl(given.url);
  return {
    url: moved && moved.href !== pageUrl && moved.origin === parseUrl(pageUrl)?.origin ? moved.href : pageUrl,
    navigations: list(given.navigations, MAX_LIST_LENGTH).flatMap((url) => webUrl(url) ?? []),
    warnings: list(given.warnings, MAX_LIST_LENGTH).flatMap(checkWarning),
    hasFolded: given.hasFolded === true,
    isInert: given.isInert === true,
    missingApis: list(given.missingApis, MAX_LIST_LENGTH).flatMap((name) =>
      typeof name === 'string' && /^[\w.]{1,60}$/.test(name) ? name : [],
    ),
  };
}
