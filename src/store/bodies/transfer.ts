// Carries a crawl's bodies to another store, a few at a time, ahead of the rows that name them.
import { buffer } from 'node:stream/consumers';
import { NephilaError } from '../../core/errors.ts';
import { byDigests, COPY_PARTS } from '../sql/copies.ts';
import type { Columns } from '../sql/sql.ts';
import type { Rows, Store } from '../store.ts';
import { digestOf } from './index.ts';
import { PIECE_BYTES } from './pieces.ts';

const AT_ONCE = { bodies: 32, bytes: 16_000_000 };

const ownParts = (copy: Columns) =>
  copy.body_digest ? [] : COPY_PARTS.map((part) => (copy[part] ?? undefined) as Uint8Array | undefined);

/** With `toBucket`, the pages' own bodies go too, and each of their rows is to pass through `namingBodies`. */
export async function carryBodies(source: Store, target: Store, toBucket: boolean, signal?: AbortSignal) {
  const objects: { digest: string; location: string }[] = [];
  const batch: Uint8Array[] = [];
  async function put(body: Uint8Array): Promise<void> {
    signal?.throwIfAborted();
    const isFull =
      batch.push(body) >= AT_ONCE.bodies || batch.reduce((sum, { length }) => sum + length, 0) >= AT_ONCE.bytes;
    if (isFull) await target.bodies.put(batch.splice(0));
  }

  for await (const { digest, location } of source.bodies.list()) {
    signal?.throwIfAborted();
    if (location && toBucket) {
      if (objects.push({ digest, location }) >= AT_ONCE.bodies) await target.bodies.copyObjects(objects.splice(0));
      continue;
    }
    const body = await source.bodies.open(digest);
    if (!body) throw new NephilaError('store-busy', 'the store changed while it was being copied');
    if (body.size > PIECE_BYTES) await target.bodies.putStream(digest, body);
    else await put(await buffer(body.stream));
  }
  await target.bodies.copyObjects(objects);
  for await (const { rows } of toBucket ? source.dump(['copies']) : [])
    for (const part of rows.flatMap(ownParts)) if (part) await put(part);
  if (batch.length > 0) await target.bodies.put(batch);
}

export function namingBodies({ table, rows }: Rows): Rows {
  const named = (copy: Columns) => {
    const [body, rendered, aftermath] = ownParts(copy).map((part) => part && digestOf(part));
    return body ? { ...copy, ...byDigests(body, rendered, aftermath) } : copy;
  };
  return { table, rows: table === 'copies' ? rows.map(named) : rows };
}
