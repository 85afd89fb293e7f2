// Carries a crawl's bodies to another store, a few at a time, ahead of the rows that name them.
import { NephilaError } from '../../core/errors.ts';
import { byDigests, COPY_PARTS } from '../sql/copies.ts';
import type { Columns } from '../sql/sql.ts';
import type { Rows, Store } from '../store.ts';
import { digestOf } from './index.ts';

const AT_ONCE = { bodies: 32, bytes: 16_000_000 };

const ownParts = (copy: Columns) =>
  copy.body_digest ? [] : COPY_PARTS.map((part) => (copy[part] ?? undefined) as Uint8Array | undefined);

async function* bodiesOf(source: Store, toBucket: boolean): AsyncGenerator<Uint8Array> {
  for await (const { digest, location } of source.bodies.list()) {
    if (location && toBucket) continue;
    const body = await source.bodies.get(digest);
    if (!body) throw new NephilaError('store-busy', 'the store changed while it was being copied');
    yield body;
  }
  if (!toBucket) return;
  for await (const { rows } of source.dump(['copies']))
    yield* rows.flatMap(ownParts).filter((part) => part !== undefined);
}

async function copyObjects(source: Store, target: Store, signal?: AbortSignal): Promise<void> {
  const batch: { digest: string; location: string }[] = [];
  for await (const { digest, location } of source.bodies.list()) {
    signal?.throwIfAborted();
    if (location && batch.push({ digest, location }) >= AT_ONCE.bodies)
      await target.bodies.copyObjects(batch.splice(0));
  }
  await target.bodies.copyObjects(batch);
}

/** With `toBucket`, the pages' own bodies go too, and each of their rows is to pass through `namingBodies`. */
export async function carryBodies(source: Store, target: Store, toBucket: boolean, signal?: AbortSignal) {
  if (toBucket) await copyObjects(source, target, signal);
  let batch: Uint8Array[] = [];
  for await (const body of bodiesOf(source, toBucket)) {
    signal?.throwIfAborted();
    batch.push(body);
    if (batch.length < AT_ONCE.bodies && batch.reduce((sum, { length }) => sum + length, 0) < AT_ONCE.bytes) continue;
    await target.bodies.put(batch);
    batch = [];
  }
  if (batch.length > 0) await target.bodies.put(batch);
}

export function namingBodies({ table, rows }: Rows): Rows {
  const named = (copy: Columns) => {
    const [body, rendered, aftermath] = ownParts(copy).map((part) => part && digestOf(part));
    return body ? { ...copy, ...byDigests(body, rendered, aftermath) } : copy;
  };
  return { table, rows: table === 'copies' ? rows.map(named) : rows };
}
