// How every connection is made and watched, the queue's too.
import type { Socket } from 'node:net';
import pg from 'pg';
import type { Endpoint } from './address.ts';

export const CONNECT_PATIENCE_MS = 10_000;
/** After so long without a byte in answer to a statement, the server is asked whether it is still at work on it. */
const SILENCE_MS = 5000;
const STATEMENT_MS = 15 * 60_000;
const GOODBYE_MS = 1000;

// These undo what a server's or a role's defaults may be. Under a stricter isolation level, a transaction would read
// from before it got the write lock. The end of an idle session would free its locks. That of a machine which
// has vanished must, and by default takes two hours.
const SESSION = `SET default_transaction_isolation = 'read committed'; SET statement_timeout = ${STATEMENT_MS};
  SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6;
  SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'transaction_timeout')`;

/** What this process knows of a server that has stopped answering. */
export class Silence {
  /** Whether someone is content to wait for the server. */
  isAwaited = true;
  #lastAt = -Infinity;

  note(): void {
    this.#lastAt = Date.now();
  }

  /** Those in line behind a connection that has timed out are not each to wait as long again. */
  get isKnown(): boolean {
    return !this.isAwaited && Date.now() - this.#lastAt < SILENCE_MS;
  }
}

export const timedOut = (): Error => Object.assign(new Error('the server does not answer'), { code: 'ETIMEDOUT' });

/** A client that needs no listener for errors, and whose end does not wait for a server that is silent. */
export class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    // A pooler refuses `options`. Those of the URL still apply.
    super({ ...config, options: undefined, connectionTimeoutMillis: CONNECT_PATIENCE_MS });
    // A lost connection also fails the statement that uses it next, and is dealt with there.
    this.on('error', () => {});
  }

  override end(): Promise<void>;
  override end(callback: (error: Error) => void): void;
  override end(callback?: (error: Error) => void): Promise<void> | void {
    setTimeout(() => this.connection.stream.destroy(), GOODBYE_MS).unref();
    return callback ? super.end(callback) : super.end();
  }
}

export const backendOf = async (client: pg.ClientBase): Promise<number> =>
  (await client.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;

/** A server that refuses the question is there at least, and counts as busy. */
async function stateOf(backend: number, endpoint: Endpoint): Promise<'busy' | 'idle' | 'silent'> {
  const probe = new Client({ ...endpoint, query_timeout: CONNECT_PATIENCE_MS });
  try {
    await probe.connect();
    const text = `SELECT FROM pg_stat_activity WHERE pid = $1 AND state IN ('active', 'disabled')`;
    return (await probe.query(text, [backend])).rowCount ? 'busy' : 'idle';
  } catch (error) {
    return error instanceof pg.DatabaseError ? 'busy' : 'silent';
  } finally {
    void probe.end();
  }
}

/** Ends a connection whose statement gets no answer. A short time limit would also end those that are only slow. */
function watch(client: pg.Client, backend: number, endpoint: Endpoint, silence: Silence): void {
  const socket = client.connection.stream as Socket;
  const isWaiting = () => !(client as { readyForQuery?: boolean }).readyForQuery;
  let [read, since, wasIdle] = [0, Date.now(), false];
  const isUnanswered = () => isWaiting() && socket.bytesRead === read;

  async function look(): Promise<void> {
    if (!isUnanswered()) [read, since, wasIdle] = [isWaiting() ? socket.bytesRead : -1, Date.now(), false];
    else {
      const state = silence.isKnown ? 'silent' : await stateOf(backend, endpoint);
      // An idle server's answer may be on its way.
      const isLost = state === 'silent' || (state === 'idle' && wasIdle) || Date.now() - since > 2 * STATEMENT_MS;
      if (isUnanswered() && state === 'silent') silence.note();
      if (isUnanswered() && isLost) socket.destroy(timedOut());
      wasIdle = state === 'idle';
    }
    if (!socket.destroyed) timer.refresh();
  }
  const timer = setTimeout(look, SILENCE_MS).unref();
  socket.once('close', () => clearTimeout(timer));
}

/** `settings` are statements for each new session. */
export function poolConfig(endpoint: Endpoint, silence: Silence, settings: string): pg.PoolConfig {
  class PooledClient extends Client {
    override connect(): Promise<pg.Client>;
    override connect(callback: (error: Error) => void): void;
    override connect(callback?: (error: Error) => void): Promise<pg.Client> | undefined {
      if (!callback) return super.connect();
      if (silence.isKnown) return void setImmediate(callback, timedOut());
      super.connect((error: Error) => {
        const isSilent = error?.message === 'timeout expired';
        if (isSilent) silence.note();
        callback(isSilent ? timedOut() : error);
      });
      return undefined;
    }
  }

  async function onConnect(client: pg.ClientBase): Promise<void> {
    const own = client as pg.Client;
    const timer = setTimeout(() => own.connection.stream.destroy(timedOut()), CONNECT_PATIENCE_MS);
    try {
      await client.query(`${SESSION}; ${settings}`);
      watch(own, await backendOf(client), endpoint, silence);
    } finally {
      clearTimeout(timer);
    }
  }
  const probing = { keepAlive: true, keepAliveInitialDelayMillis: CONNECT_PATIENCE_MS };
  return { ...endpoint, ...probing, application_name: 'nephila', Client: PooledClient, onConnect };
}
