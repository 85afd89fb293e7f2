import { preferences } from './preferences.ts';

/** The browser's own variety of the language, if it has one. */
const locale = () =>
  navigator.language.startsWith(preferences.language) ? navigator.language.replace(/@.*/, '') : preferences.language;

export const number = (value: number, maximumFractionDigits = 0): string =>
  value.toLocaleString('en', { maximumFractionDigits });

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const moment = (iso: string): string =>
  new Date(iso).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' });

export const day = (iso: string): string => new Date(iso).toLocaleDateString(locale(), { dateStyle: 'full' });

export const clock = (iso: string, timeStyle: 'short' | 'medium' = 'medium'): string =>
  new Date(iso).toLocaleTimeString(locale(), { timeStyle });

/** The local time as `2030-01-31-080000`, for a file's name. */
export const timeStamp = (): string => new Date().toLocaleString('sv').replace(' ', '-').replaceAll(':', '');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A field's value. */
export function shown(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  return isPlainList ? value.join(', ') : JSON.stringify(value, null, 1);
}

/** A URL as people read it: without its scheme, and with its letters unescaped. */
export function readable(url: string): string {
  const bare = url.replace(/^https?:\/\//, '');
  try {
    return decodeURI(bare).replace(/\p{C}/gu, encodeURIComponent);
  } catch {
    return bare;
  }
}

/** What a page is called in a list. */
export const nameOf = ({ title, url }: { title: string; url: string }): string => title || readable(url);
