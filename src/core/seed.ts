import { unescape as percentDecode } from 'node:querystring';
import { quoted, usageError } from './errors.ts';
import { type CanonicalUrl, canonicalize, isLoopback, isWebUrl } from './url.ts';

/** A URL that the user gave. */
export interface Seed extends CanonicalUrl {
  /** It came without a scheme, so http is worth a try if https does not answer. */
  schemeGuessed: boolean;
  /** The `user:password` that it carried, which is no part of the URL. */
  account?: string;
  /** A directory listed it, so it is sent no secret. It may be at a private address only if the directory was. */
  borrowed?: 'public' | 'private';
}

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;

/** Reads a URL as people type it: the scheme may be left out. */
export function parseSeed(input: string | URL): Seed {
  const typed = String(input).trim();
  const hasScheme = HAS_SCHEME.test(typed) && !/^[\w-]+(\.[\w-]+)+:|^(?!mailto:)[^/:]+:[^/]*@/i.test(typed);
  const malformed = !hasScheme && /^(\/(?!\/)|[.\\~])|^https?\/\//i.test(typed);
  const url = malformed ? null : URL.parse(hasScheme ? typed : `http://${typed.replace(/^\/\//, '')}`);
  const coded = { code: 'not-an-address' } as const;
  if (!url || (isWebUrl(url) && /[^\w.:[\]-]/.test(url.hostname))) {
    throw usageError(`${quoted(typed)} is not a web address; write it like https://example.org/docs/`, coded);
  }
  if (!isWebUrl(url)) throw usageError(`${quoted(typed)} is not an http, https or ftp address`, coded);

  const isLocal = isLoopback(url.hostname) || /^[\d.]+$|^\[/.test(url.hostname);
  const schemeGuessed = !hasScheme && (url.port === '443' || (!isLocal && !/^[^/?#]*:\d+([/?#]|$)/.test(typed)));
  if (schemeGuessed) url.protocol = 'https:';
  const account = url.username || url.password ? percentDecode(`${url.username}:${url.password}`) : undefined;
  return { ...canonicalize(url), schemeGuessed, ...(account && { account }) };
}
