import type { PoolClient } from 'pg';
import { type Query, queryOn } from './statements.ts';

type WithClient = <T>(work: (client: PoolClient) => Promise<T>) => Promise<T>;

/** A connection goes back to the pool at least this often, since others may be waiting for one. */
const KEPT_MS = 500;

/** One connection, from its first statement until it has answered them all. */
class Pipeline {
  readonly #client: Promise<PoolClient>;
  #closesAt = Infinity;
  #unanswered = 0;
  #failure: unknown;
  #release = (): void => {};

  constructor(withClient: WithClient) {
    const released = new Promise<void>((resolve) => {
      this.#release = resolve;
    });
    this.#client = new Promise((resolve, reject) => {
      withClient(async (client) => {
        this.#closesAt = Date.now() + KEPT_MS;
        resolve(client);
        await released;
        if (this.#failure) throw this.#failure;
      }).catch(reject);
    });
  }

  get isOpen(): boolean {
    return this.#unanswered > 0 && !this.#failure && Date.now() < this.#closesAt;
  }

  readonly query: Query = async (text, values) => {
    this.#unanswered++;
    try {
      return await queryOn(await this.#client)(text, values);
    } catch (error) {
      this.#failure ??= error;
      throw error;
    } finally {
      if (--this.#unanswered === 0) this.#release();
    }
  };
}

/** A statement is sent on the connection of those that are still unanswered. Each is a transaction of its own. */
export function pipelineOver(withClient: WithClient): Query {
  let pipeline: Pipeline | undefined;
  return (text, values) => {
    if (!pipeline?.isOpen) pipeline = new Pipeline(withClient);
    return pipeline.query(text, values);
  };
}
