// Resolves URLs as a page's own links do: against its `<base>`, with queries in its encoding.
import { resolveUrl } from '../base/encoding/index.ts';
import type { Landmarks } from './landmarks.ts';

export const MAX_URL_LENGTH = 8192;

export interface Resolve {
  /** Those who ask about the same URL share one object, and must not change it. */
  (href: string): URL | undefined;
  /** The same URL as a string, sooner. */
  href(href: string): string | undefined;
}

function remembered<Value>(make: (href: string) => Value | undefined): (href: string) => Value | undefined {
  const known = new Map<string, Value | undefined>();
  return (href) => {
    let value = known.get(href);
    if (value !== undefined) return value;
    value = make(href);
    known.set(href, value);
    return value;
  };
}

/** The folders of a URL, if only a plain file name and a plain fragment follow them. */
const PLAIN_FOLDERS = /(?:[\w./:-]*\/)?(?=(?:[\w-][\w.-]*)?(?:#[\w./:-]*)?$)/y;

export function resolverFor(landmarks: Pick<Landmarks, 'base'>, pageUrl: string, encoding: string): Resolve {
  const declared = landmarks.base === undefined ? undefined : resolveUrl(landmarks.base, pageUrl, encoding);
  const base = declared && !/^(data|javascript):/.test(declared.protocol) ? declared.href : pageUrl;
  const resolve = remembered((href) => {
    const url = href.length > 4 * MAX_URL_LENGTH ? undefined : resolveUrl(href, base, encoding);
    if (!url || /^(javascript|data|blob|about|vbscript):/.test(url.protocol)) return undefined;
    if (url.username || url.password) url.username = url.password = '';
    return url.href.length > MAX_URL_LENGTH ? undefined : url;
  });
  // A page's links share a few folders, and only those have to be parsed.
  const href = remembered((written) => {
    PLAIN_FOLDERS.lastIndex = 0;
    if (written.length < MAX_URL_LENGTH && PLAIN_FOLDERS.test(written)) {
      const end = PLAIN_FOLDERS.lastIndex;
      const start = resolve(end > 0 ? written.slice(0, end) : written === '' || written[0] === '#' ? '' : './')?.href;
      if (start !== undefined && start.length + written.length <= MAX_URL_LENGTH && /^https?:/.test(start))
        return start + written.slice(end);
    }
    return resolve(written)?.href;
  });
  return Object.assign(resolve, { href });
}
