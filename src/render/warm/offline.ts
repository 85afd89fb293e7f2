// The network of a running app while it works for the checks' sake. The site hears nothing of that.
import type { Exchange, PageNetwork } from '../../core/rendering.ts';
import { keyOf } from './capture.ts';

/** Answers only what has been answered before, in the same order where a request came twice. */
export function offlineNetwork(exchanges: Exchange[] = [], cookies = ''): PageNetwork {
  const left = new Map<string, Exchange[]>();
  for (const each of exchanges) left.set(keyOf(each.request), [...(left.get(keyOf(each.request)) ?? []), each]);
  const network: PageNetwork = {
    async fetch(request) {
      const known = left.get(keyOf(request)) ?? [];
      return (known.length > 1 ? known.shift() : known[0])?.response;
    },
    readCookies: () => cookies,
    writeCookie() {},
    act() {},
    branch: () => network,
    refused: () => [],
    close: () => [],
  };
  return network;
}
