// Where in a database each crawl lies: its schemas, and the second numbers of its advisory locks.
import { createHash } from 'node:crypto';
import { DEFAULT_CRAWL, splitLocation } from '../../core/store-location.ts';

export const DEFAULT_SCHEMA = 'nephila';
export const SCHEMA_PREFIX = 'nephila_crawl_';

/** "NEPH": with a second number, it names our advisory locks. */
export const LOCK_CLASS = 0x4e455048;
/** The same, where the second number is the hash of a name. */
export const NAME_LOCK_CLASS = LOCK_CLASS + 1;

export interface Layout {
  /** The database's, with its password. */
  address: string;
  name: string;
  /** A name has no character that needs an escape between quotes. */
  schema: string;
  indexSchema: string;
  locks: {
    /** For the length of a transaction. Those that may run side by side share it. */
    write: number;
    indexWrite: number;
    /** For the length of a command that must have the crawl to itself. */
    hold: number;
    /** Held by the one process that keeps the index in step. */
    indexer: number;
  };
}

export function layoutOf(location: string): Layout {
  const { store: address, name } = splitLocation(location);
  const isDefault = name === DEFAULT_CRAWL;
  const first = isDefault ? 0 : 4 * (createHash('sha1').update(name).digest().readUInt32BE() % (2 ** 29 - 1));
  return {
    address,
    name,
    schema: isDefault ? DEFAULT_SCHEMA : SCHEMA_PREFIX + name,
    indexSchema: isDefault ? 'nephila_index' : `nephila_index_${name}`,
    locks: { write: first + 1, indexWrite: first + 2, hold: first + 3, indexer: first + 4 },
  };
}
