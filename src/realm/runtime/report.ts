// What the crawler learns about a page, beside its HTML.
import { MAX_ERROR_WARNINGS, MAX_NAVIGATIONS } from './limits.ts';

const { stringify } = JSON;
const MAX_DETAIL_LENGTH = 200;
const MAX_URL_LENGTH = 8192;

const warnings = new Map<string, string>();
const navigations = new Set<string>();
export const missingApis = new Set<string>();
let errors = 0;
/** Repeats too. */
let thrown = 0;

export function renewReport(): void {
  for (const each of [warnings, navigations, missingApis]) each.clear();
  errors = 0;
}

export function warn(code: 'script-error' | 'limit' | 'wait-for', text: string, url = ''): void {
  const detail = text.slice(0, MAX_DETAIL_LENGTH);
  if (code === 'script-error') thrown++;
  if (warnings.has(detail) || (code === 'script-error' && ++errors > MAX_ERROR_WARNINGS)) return;
  warnings.set(
    detail,
    `{"code":"${code}","detail":${stringify(detail)},"url":${stringify(url.slice(0, MAX_URL_LENGTH))}}`,
  );
}

export function noteNavigation(url: string): void {
  if (navigations.size < MAX_NAVIGATIONS && url.length <= MAX_URL_LENGTH) navigations.add(url);
}

/** Written out by hand, since old libraries give arrays a `toJSON` that would garble it. */
export function report(url: string, hasFolded: boolean, isInert: boolean): string {
  const list = (texts: Set<string>) => [...texts].map((text) => stringify(text)).join();
  const lists = `"navigations":[${list(navigations)}],"missingApis":[${list(missingApis)}]`;
  navigations.clear();
  return `{"url":${stringify(url.slice(0, MAX_URL_LENGTH))},${lists},"hasFolded":${hasFolded},"isInert":${isInert},"thrown":${thrown},"warnings":[${[...warnings.values()].join()}]}`;
}
