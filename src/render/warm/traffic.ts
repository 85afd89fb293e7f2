import type { Exchange, PageNetwork, PageRequest } from '../../core/rendering.ts';

/** A page's requests since it began, or since its last action. */
export class Traffic {
  /** In the order of asking. */
  exchanges: Exchange[] = [];
  /** Those before that action. */
  #earlier: Exchange[][] = [];
  /** One of them was kept from the network. */
  hasWithheld = false;
  network: PageNetwork | undefined;
  /** How long it has had any in flight. */
  waitMs = 0;
  #inFlight = 0;
  #since = 0;

  get all(): Exchange[] {
    return [...this.#earlier.flat(), ...this.exchanges];
  }

  beginAction(): void {
    this.#earlier.push(this.exchanges);
    this.exchanges = [];
  }

  /** Starts afresh, since each network is a new attempt at the page. */
  watch(network: PageNetwork, onRequest = () => {}, maySend = (_: PageRequest) => true): PageNetwork {
    [this.exchanges, this.#earlier, this.hasWithheld, this.network] = [[], [], false, network];
    return {
      ...network,
      fetch: async (request, signal) => {
        if (!maySend(request)) {
          this.hasWithheld = true;
          return undefined;
        }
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
