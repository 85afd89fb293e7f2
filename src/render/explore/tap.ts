// The explorer's view of a page's network. What may be sent is for the fetcher to say.
import type { PageNetwork, PageResponse } from '../../core/rendering.ts';
import { MAX_REPLAYED_BYTES } from './limits.ts';

export interface Tap {
  network: PageNetwork;
  /** Responses to use in place of requests, to which new ones are added. */
  memory?: Map<string, PageResponse>;
  /** The page is only getting back to where it has been, so it is given the responses that it had then. */
  isReplaying: boolean;
  /** The URLs that have answered. */
  requests: string[];
  /** The scripts and the data that came before the first action. */
  loaded: Uint8Array[];
}

/** The data that one page has fetched, in all of its loads. */
export class Responses {
  /** Null for a URL that has answered in two ways, as `/next` does where the server keeps the place. */
  readonly #byUrl = new Map<string, PageResponse | null>();
  #bytes = 0;

  get(url: string): PageResponse | undefined {
    return this.#byUrl.get(url) ?? undefined;
  }

  add(url: string, response: PageResponse): void {
    const known = this.#byUrl.get(url);
    if (known && Buffer.compare(known.body, response.body) !== 0) this.#byUrl.set(url, null);
    if (known !== undefined || this.#bytes + response.body.length > MAX_REPLAYED_BYTES) return;
    this.#bytes += response.body.length;
    this.#byUrl.set(url, response);
  }
}

export function createTap(inner: PageNetwork, responses: Responses, isReplaying: boolean): Tap {
  let hasActed = false;
  const tap: Tap = {
    requests: [],
    loaded: [],
    isReplaying,
    network: {
      ...inner,
      act(trigger) {
        hasActed = true;
        inner.act(trigger);
      },
      async fetch(request, signal) {
        const { url, method, destination } = request;
        const isData = method === 'GET' && destination === 'data';
        const memory = isData ? tap.memory : undefined;
        const known = memory?.get(url) ?? (isData && tap.isReplaying ? responses.get(url) : undefined);
        const response = known ?? (await inner.fetch(request, signal));
        if (response) tap.requests.push(url);
        if (response && !hasActed && /^(?:data|script)$/.test(destination)) tap.loaded.push(response.body);
        if (isData && response?.status === 200) {
          memory?.set(url, response);
          responses.add(url, response);
        }
        return response;
      },
    },
  };
  return tap;
}
