// The headers that say who is asking, and for what.
import { unescape as percentDecode } from 'node:querystring';
import type { HeaderMap } from '../model/exchange.ts';
import type { RequestSettings } from './settings.ts';

export const ACCEPT_PAGE = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

/** A header holds bytes, one to a character, so other text goes as UTF-8. */
const asBytes = (text: string) => (/[^ -~]/.test(text) ? Buffer.from(text).toString('latin1') : text);

function acceptLanguage(locale: string): string {
  const language = /^([a-z]+)-[a-z\d-]+$/i.exec(locale)?.[1];
  return language ? `${locale},${language};q=0.9` : locale;
}

export function identityHeaders(url: URL, settings: RequestSettings): HeaderMap {
  const headers: HeaderMap = {
    host: url.host,
    'user-agent': asBytes(settings.userAgent),
    accept: '*/*',
    'accept-language': acceptLanguage(settings.locale),
    'accept-encoding': 'gzip, deflate, br',
  };
  if (settings.contact) headers.from = asBytes(settings.contact);
  if (url.username || url.password) {
    headers.authorization = `Basic ${Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64')}`;
  }
  return headers;
}
