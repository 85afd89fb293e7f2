// The connection to an OpenSearch server, with its failures in the user's terms.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, errors } from '@opensearch-project/opensearch';
import { messageOf, NephilaError, usageError } from '../../core/errors.ts';

const PATIENCE_MS = 60_000;
/** Of JSON in one request. The server refuses more than 100 MB. */
const BULK_CHARACTERS = 4_000_000;
/** Between the tries of what the server was too busy for. */
const RETRY_MS = [200, 1000, 3000, 10_000];

export interface Change {
  id: number;
  fields: object;
}

interface Failure {
  type?: string;
  reason?: string;
  root_cause?: Failure[];
  caused_by?: Failure;
}

const causeOf = ({ root_cause, caused_by, type, reason }: Failure): string => {
  const inner = caused_by ?? root_cause?.[0];
  return inner ? causeOf(inner) : `${type}: ${reason}`;
};

export class Server {
  /** What the names of its indexes start with. */
  readonly prefix: string;
  readonly #origin: string;
  readonly #client: Client;

  constructor(address: string) {
    const { origin, pathname, username, password } = new URL(address);
    const cut = pathname.lastIndexOf('/');
    this.prefix = pathname.slice(cut + 1);
    this.#origin = origin;
    const auth = { username: decodeURIComponent(username), password: decodeURIComponent(password) };
    const node = origin + pathname.slice(0, cut);
    this.#client = new Client({ node, requestTimeout: PATIENCE_MS, maxRetries: 2, ...(username && { auth }) });
  }

  /** Gives nothing where the server has no such thing. A list is sent as lines of JSON. */
  async send<Reply>(method: string, path: string, body?: object): Promise<Reply | undefined> {
    try {
      const content = Array.isArray(body) ? { bulkBody: body } : { body };
      return (await this.#client.transport.request({ method, path, ...content })).body as Reply;
    } catch (error) {
      if (!(error instanceof errors.ResponseError)) throw this.#failure(`it cannot be reached: ${messageOf(error)}`);
      if (error.statusCode === 404) return undefined;
      if (error.statusCode === 401)
        throw this.#failure('it wants a user and a password; give the whole address with them in NEPHILA_INDEX');
      throw this.refusal(error.body?.error?.type ? error.body.error : { type: 'status', reason: error.statusCode });
    }
  }

  refusal(failure: Failure): NephilaError {
    const cause = causeOf(failure).slice(0, 300);
    if (/too_many_(nested_)?clauses|maxClauseCount/.test(cause)) return usageError('the query has too many words');
    return this.#failure(cause);
  }

  /** Sets these fields of each page, and leaves its others as they are. */
  async change(index: string, changes: Iterable<Change>): Promise<void> {
    let [pairs, characters]: [string[][], number] = [[], 0];
    for (const { id, fields } of changes) {
      const line = JSON.stringify({ doc: fields, doc_as_upsert: true });
      pairs.push([JSON.stringify({ update: { _id: String(id) } }), line]);
      characters += line.length;
      if (characters < BULK_CHARACTERS) continue;
      await this.#bulk(index, pairs);
      [pairs, characters] = [[], 0];
    }
    await this.#bulk(index, pairs);
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  /** A bulk request succeeds as a whole though some of its items fail. Those are sent again. */
  async #bulk(index: string, all: string[][]): Promise<void> {
    type Reply = { items: { update: { status: number; error?: Failure } }[] };
    for (let [pairs, tries] = [all, 0]; pairs.length > 0; tries++) {
      // Through an alias that must be there, so that the server never makes an index of its own accord.
      const path = `/${index}/_bulk?require_alias=true&filter_path=items.*.status,items.*.error`;
      const { items = [] } = (await this.send<Reply>('POST', path, pairs.flat())) ?? {};
      const statusAt = (at: number) => items[at]?.update.status ?? 404;
      const failed = [...pairs.keys()].filter((at) => statusAt(at) >= 300);
      const lasting = failed.find((at) => ![409, 429].includes(statusAt(at)) && statusAt(at) < 500);
      const cause = lasting ?? (tries < RETRY_MS.length ? undefined : failed[0]);
      if (cause !== undefined) throw this.refusal(items[cause]?.update.error ?? { type: 'status', reason: '404' });
      pairs = failed.map((at) => pairs[at] as string[]);
      if (pairs.length > 0) await sleep(RETRY_MS[tries]);
    }
  }

  #failure(cause: string): NephilaError {
    return new NephilaError('store-failed', `cannot use the index at ${this.#origin}/${this.prefix}: ${cause}`);
  }
}
