// The style sheets, pictures, fonts and scripts that a page's markup names. They pass the same guards as its scripts' requests.
import { domainOf } from '../../base/domain.ts';
import type { FetchResponse, HeaderMap } from '../../core/fetch.ts';
import type { Destination, MissingResource } from '../../core/resource.ts';
import { refererFor } from '../referer.ts';
import { isHttp } from '../url.ts';
import { ACCEPT, type Page, Refusal } from './page-fetch.ts';
import { isBadPort, isTracker } from './unwanted.ts';

const ACCEPT_MEDIA = 'image/avif,image/webp,image/svg+xml,image/*,*/*;q=0.8';

export type Loss = Pick<MissingResource, 'reason' | 'detail'>;

export interface PageAssets {
  /** Whether it is worth asking for: a tracker is not. */
  wants(url: URL): boolean;
  /** Why this page may not ask for it, though another might. */
  refusalOf(url: URL): Loss | undefined;
  /** One hop, with its retries. Rejects only when the signal aborts. */
  load(url: URL, destination: Destination, validators?: HeaderMap): Promise<FetchResponse | Loss>;
}

export function openAssets(page: Page, signal: AbortSignal): PageAssets {
  const isSameSite = (url: URL) => domainOf(url.hostname) === page.domain;
  const blocked = (detail: string): Loss => ({ reason: 'request-blocked', detail });
  return {
    wants: (url) => isHttp(url) && (isSameSite(url) || !isTracker(url.hostname)),

    refusalOf(url) {
      if (url.origin === page.url.origin) return undefined;
      if (!page.thirdParty && !isSameSite(url))
        return blocked(`${url.host} is another site, which --no-third-party shuts out.`);
      return isBadPort(url.port) ? blocked(`Port ${url.port} is closed to pages.`) : undefined;
    },

    async load(url, destination, validators) {
      const isMedia = destination === 'media';
      const referer = refererFor(page.url, url);
      const accept = isMedia ? ACCEPT_MEDIA : (ACCEPT[destination] ?? '*/*');
      const headers = { accept, ...(referer && { referer }), ...validators };
      const cookies = isSameSite(url) ? 'same-site' : 'cross-site';
      try {
        return await page.ask({ url, method: 'GET', headers, cookies, signal }, !isMedia);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { reason: error.code ?? 'request-blocked', detail: error.message };
      }
    },
  };
}
