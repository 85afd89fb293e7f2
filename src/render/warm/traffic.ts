import type { Exchange, PageNetwork } from '../../core/rendering.ts';

/** A page's requests since it began, or since its last action. */
export class Traffic {
  /** In the order of asking. */
  exchanges: Exchange[] = [];
  /** How long it has had any in flight. */
  waitMs = 0;
  #inFlight = 0;
  #since = 0;

  /** Starts afresh, since each network is a new attempt at the page. */
  watch(network: PageNetwork, onRequest: () => void): PageNetwork {
    this.exchanges = [];
    return {
      ...network,
      fetch: async (request, signal) => {
        const { exchanges } = this;
        const exchange: Exchange = { request };
        exchanges.push(exchange);
        onRequest();
        if (this.#inFlight++ === 0) this.#since = performance.now();
        exchange.response = await network.fetch(request, signal);
        if (--this.#inFlight === 0) this.waitMs += performance.now() - this.#since;
        if (signal?.aborted) exchanges.splice(exchanges.indexOf(exchange), 1);
        return exchange.response;
      },
    };
  }
}
