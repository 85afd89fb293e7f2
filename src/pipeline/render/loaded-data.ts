// Keeps the data that a page's scripts fetch, for `json:` sources now and for extracting again later.

import type { Warning } from '../../core/outcome.ts';
import type { Exchange, PageNetwork, PageRequest } from '../../core/rendering.ts';
import type { FetchedData } from '../parser/data.ts';

/** For one page. Without a `json:` source the data is kept only in case one is wanted later. */
const MAX_BYTES = { wanted: 16_000_000, spare: 256_000 };
const JSONP = /[?&](?:\w*callback|jsonp\w*|cb)=/i;

const isData = ({ destination, url }: PageRequest) =>
  destination === 'data' || (destination === 'script' && JSONP.test(url));

export function dataRecorder(isWanted: boolean) {
  // In the order of asking, which does not change from one visit to the next as that of the answers does.
  let slots: (FetchedData | undefined)[] = [];
  let isCut = false;
  let room = 0;
  let loadSlots: number | undefined;

  function kept({ request, response }: Exchange): FetchedData | undefined {
    if (!response || response.status >= 300 || response.body.length === 0) return undefined;
    const { body, headers } = response;
    isCut ||= body.length > room;
    if (body.length > room) return undefined;
    room -= body.length;
    return { url: request.url, contentType: headers['content-type'], body: new Uint8Array(body) };
  }

  /** A branch loads the page again, so only what its actions fetch is new. */
  function recording(network: PageNetwork, own: typeof slots, isBranch: boolean): PageNetwork {
    let isRepeat = isBranch;
    return {
      ...network,
      async fetch(request, signal) {
        const slot = isData(request) && !isRepeat ? own.push(undefined) - 1 : undefined;
        const response = await network.fetch(request, signal);
        if (slot !== undefined) own[slot] = kept({ request, response });
        return response;
      },
      act(trigger) {
        isRepeat = false;
        loadSlots ??= slots.length;
        network.act(trigger);
      },
      branch: () => recording(network.branch(), own, true),
    };
  }

  return {
    /** Starts afresh, since each network is a new attempt at the page. */
    record(network: PageNetwork): PageNetwork {
      [slots, isCut, room, loadSlots] = [[], false, isWanted ? MAX_BYTES.wanted : MAX_BYTES.spare, undefined];
      return recording(network, slots, false);
    },
    /** Adds what the page's app had fetched for it before. */
    prepend(exchanges: Exchange[]): void {
      slots.unshift(...exchanges.map(kept));
      if (loadSlots !== undefined) loadSlots += exchanges.length;
    },
    data: (): FetchedData[] => slots.filter((slot) => slot !== undefined),
    loadedData: (): FetchedData[] => slots.slice(0, loadSlots).filter((slot) => slot !== undefined),
    warnings: (): Warning[] =>
      isCut && isWanted
        ? [{ code: 'limit', detail: `Only ${MAX_BYTES.wanted / 1e6} MB of the data that it fetched was read.` }]
        : [],
  };
}
