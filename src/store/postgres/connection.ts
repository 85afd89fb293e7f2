// The only module that connects to PostgreSQL for the store. It waits out a server that has gone away.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { messageOf, NephilaError } from '../../core/errors.ts';
import { withoutPassword } from '../../core/store-location.ts';
import type { Connection, Sql } from '../sql/sql.ts';
import { LOCK_CLASS } from './layout.ts';
import { SessionLock } from './locks.ts';
import { pipelineOver } from './pipeline.ts';
import { poolConfig, Silence } from './pool-config.ts';
import { reach } from './reach.ts';
import { queryOn, sqlOver } from './statements.ts';
import { runAlone, runBesideOthers, type Work } from './transactions.ts';

const CONNECTIONS = 5;
const OUTAGE_PATIENCE_MS = 10 * 60_000;
/** Long enough for a frozen writer to be ended. */
const LOCK_PATIENCE_MS = 30_000;
const RETRY_MS = { first: 100, most: 2000 };

// Every query was written to follow an index. Statistics lag behind a young crawl's growth, and would choose scans.
const SETTINGS = `SET enable_seqscan = off; SET enable_mergejoin = off; SET enable_hashjoin = off; SET jit = off;
  SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '20s'; SET client_min_messages = warning`;

/** A process that froze while sending a statement escapes the server's own time-out. */
const END_FROZEN_WRITER = `
  SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
  WHERE locktype = 'advisory' AND granted AND classid = ${LOCK_CLASS} AND objid = $1 AND datname = current_database()
    AND usename = current_user AND wait_event_type = 'Client' AND state_change < now() - interval '20s'`;

const { INT8, NUMERIC, JSON: JSON_TYPE } = pg.types.builtins;
const PARSERS: Record<number, (text: string) => unknown> = { [INT8]: Number, [NUMERIC]: Number, [JSON_TYPE]: String };
const types = { getTypeParser: (id: number) => PARSERS[id] ?? pg.types.getTypeParser(id) };

const LOCKED = 'locked by another session';

const ADVICE: Record<string, string> = {
  '3D000': '; make it with createdb',
  '42501': '; to write, connect as the role that owns the database',
};

const codeOf = (error: unknown) => (error as { code?: string }).code ?? '';
const isContention = (error: unknown) => /^(55P03|40P01|40001)$/.test(codeOf(error));

function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|57P|25P03|53300)/.test(codeOf(error));
  return (
    /^E(?!RR_)[A-Z_]+$/.test(codeOf(error)) || /Connection terminated|not queryable|timeout/i.test(messageOf(error))
  );
}

export interface Postgres extends Connection {
  /** Runs statements that take no values, as they are. */
  script(text: string): Promise<void>;
  transaction<T>(work: Work<T>): Promise<T>;
  concurrently<T>(work: Work<T>): Promise<T>;
  pipelined: Sql;
  /** For short statements that may wait for a lock or the disk, and would hold up those of `pipelined`. */
  newPipeline(): Sql;
  /** Whether this process has the lock, still or from now on. Ask again and again, as it goes with its connection. */
  claim(lock: number): Promise<boolean>;
  /**
   * Takes the lock until `close`. If it goes with its connection, it is taken again before the next statement.
   * `check` is told each time whether that worked. What it throws frees the lock, and fails that statement.
   */
  hold(lock: number, check: (sql: Sql, isTaken: boolean) => Promise<void>): Promise<void>;
  /** For a library that makes connections of its own, and works in that schema. */
  poolConfigFor(schema: string): pg.PoolConfig;
  /** Told when the server is lost, and when it is back. */
  onOutage?: (notice: string) => void;
  close(): Promise<void>;
}

function failureAt(address: string, error: unknown): NephilaError {
  if (error instanceof NephilaError) return error;
  const cause = messageOf(error) || codeOf(error);
  const advice = ADVICE[codeOf(error)] ?? '';
  return new NephilaError('store-failed', `cannot use ${withoutPassword(address)}: ${cause}${advice}`);
}

async function openPool(address: string) {
  const endpoint = await reach(address).catch((error) => Promise.reject(failureAt(address, error)));
  const silence = new Silence();
  const config = poolConfig(endpoint, silence, SETTINGS);
  const own = { types, max: CONNECTIONS, allowExitOnIdle: true, pipeline: true };
  const pool = new pg.Pool({ ...config, ...own }).on('error', () => {});
  return { endpoint, silence, pool };
}

/** Crawls and indexes share no connection, since one prepared statement would have two result types. */
type Sharers = 'crawls' | 'indexes';

/** A search over hundreds of crawls would otherwise take more connections than a server has. */
const sharedPools = new Map<string, { opened: ReturnType<typeof openPool>; users: number }>();

/** `leave` says whether that was the pool's last user. */
async function joinPool(address: string, sharers: Sharers | undefined) {
  const key = sharers && `${sharers} ${address}`;
  const entry = (key && sharedPools.get(key)) || { opened: openPool(address), users: 0 };
  if (key) sharedPools.set(key, entry);
  entry.users++;
  const leave = () => --entry.users === 0 && (!key || sharedPools.delete(key));
  try {
    return { ...(await entry.opened), leave };
  } catch (error) {
    leave();
    throw error;
  }
}

const schemaOf = new WeakMap<pg.PoolClient, string>();

interface ConnectOptions {
  sharers?: Sharers;
  /** Once it has aborted, an outage is an error. */
  impatience?: AbortSignal;
}

/** Transactions hold the advisory lock `writeLock`. A server that cannot be reached now is an error at once. */
export async function connect(
  address: string,
  schema: string,
  writeLock: number,
  { sharers, impatience }: ConnectOptions,
): Promise<Postgres> {
  const failure = (error: unknown) => failureAt(address, error);
  const { endpoint, silence, pool, leave } = await joinPool(address, sharers);
  const stopWaiting = () => {
    silence.isAwaited = false;
  };
  if (impatience?.aborted) stopWaiting();
  impatience?.addEventListener('abort', stopWaiting);
  let isClosed = false;
  const locks = new Map<number, SessionLock>();
  let regain: (() => Promise<void> | undefined) | undefined;
  let trouble: string | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function lockOf(number: number): SessionLock {
    const lock = locks.get(number) ?? new SessionLock(pool, number);
    locks.set(number, lock);
    return lock;
  }

  async function withClient<T>(work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    const client = await pool.connect();
    try {
      if (schemaOf.get(client) !== schema) await client.query(`SET search_path = "${schema}"`);
      schemaOf.set(client, schema);
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection also rolls its transaction back.
      client.release(true);
      throw error;
    }
  }

  const attempt: typeof withClient = async (work) => {
    await regain?.();
    return withClient(work);
  };

  function report(now: string | undefined): void {
    if (now !== trouble) db.onOutage?.(now ? `The database is ${now}; waiting for it.` : 'The database is back.');
    trouble = now;
  }

  async function retry<T>(work: () => Promise<T>): Promise<T> {
    const began = Date.now();
    for (let pause = RETRY_MS.first; ; pause = Math.min(2 * pause, RETRY_MS.most)) {
      try {
        const result = await work();
        if (trouble !== LOCKED || Date.now() - began >= LOCK_PATIENCE_MS) report(undefined);
        return result;
      } catch (error) {
        if (error instanceof NephilaError || (error as Error).name === 'AbortError') throw error;
        const waited = Date.now() - began;
        if (isContention(error) && (silence.isAwaited || waited < LOCK_PATIENCE_MS)) {
          if (waited >= LOCK_PATIENCE_MS) report(LOCKED);
          await pool.query(END_FROZEN_WRITER, [writeLock]).catch(() => {});
        } else if (isOutage(error) && silence.isAwaited && waited < OUTAGE_PATIENCE_MS) report('out of reach');
        else throw failure(error);
      }
      await sleep(pause);
    }
  }

  const persist: typeof attempt = (work) => retry(() => attempt(work));
  const newPipeline = () => {
    const query = pipelineOver(attempt);
    return sqlOver((text, values) => retry(() => query(text, values)));
  };

  const db: Postgres = {
    ...sqlOver((text, values) => persist((client) => queryOn(client)(text, values))),
    pipelined: newPipeline(),
    newPipeline,
    script: async (text) => void (await persist((client) => client.query(text))),

    transaction(work) {
      // Waiting here, and not for the lock, leaves the other connections to readers.
      const result = queue.then(() => persist((client) => runAlone(client, writeLock, work)));
      queue = result.catch(() => {});
      return result;
    },

    concurrently: (work) => persist((client) => runBesideOthers(client, writeLock, work)),

    claim: (lock) =>
      lockOf(lock)
        .take()
        .catch(() => false),

    async hold(number, check) {
      const lock = lockOf(number);
      let taking: Promise<void> | undefined;
      async function take(): Promise<void> {
        try {
          const isTaken = await lock.take();
          await withClient((client) => check(sqlOver(queryOn(client)), isTaken));
        } catch (error) {
          lock.release();
          throw error;
        } finally {
          taking = undefined;
        }
      }
      await retry(take);
      regain = () => {
        if (!lock.isHeld) taking ??= take();
        return taking;
      };
    },

    poolConfigFor: (own) => poolConfig(endpoint, silence, `SET search_path = ${own}`),

    async close() {
      if (isClosed) return;
      isClosed = true;
      regain = undefined;
      impatience?.removeEventListener('abort', stopWaiting);
      for (const lock of locks.values()) lock.release();
      if (!leave()) return;
      stopWaiting();
      await pool.end();
    },
  };

  return db;
}
