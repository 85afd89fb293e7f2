// A crawl's bodies in S3 buckets. It has a folder of its own under each prefix, so crawls may share one.
import { randomBytes } from 'node:crypto';
import { NephilaError } from '../../core/errors.ts';
import type { Sql } from '../sql/sql.ts';
import { type Patience, S3 } from './s3.ts';

const DELETED_AT_ONCE = 16;
const FOLDER = /^(s3:\/\/.+)\/[\da-f]{16}$/;
/** The time of writing is in the name, so a body that is written again is never the object that is being deleted. */
const OBJECT = /^(s3:\/\/.+\/[\da-f]{16})\/([\da-f]{64})-(\d+)$/;

export class Buckets {
  readonly #sql: Sql;
  readonly #s3 = new S3();
  readonly #folders = new Map<string, Promise<string>>();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async #allFolders(): Promise<string[]> {
    const rows = await this.#sql.all<{ folder: string }>('SELECT folder FROM buckets ORDER BY folder');
    return rows.map(({ folder }) => folder).filter((folder) => FOLDER.test(folder));
  }

  /** It is on record before anything is written to it, so that a killed crawl leaves nothing that cannot be found. */
  async #folderUnder(url: string, patience?: Patience): Promise<string> {
    const known = (await this.#allFolders()).find((folder) => FOLDER.exec(folder)?.[1] === url);
    if (known) return known;
    const folder = `${url}/${randomBytes(8).toString('hex')}`;
    // A mistyped bucket must not go on record, as every sweep would fail on it.
    await this.#s3.list(folder, undefined, patience);
    await this.#sql.insert('buckets', [{ folder }]);
    return folder;
  }

  /** Gives the object's URL. */
  async write(url: string, digest: string, body: Uint8Array, patience?: Patience): Promise<string> {
    if (!this.#folders.has(url)) this.#folders.set(url, this.#folderUnder(url, patience));
    const location = `${await this.#folders.get(url)}/${digest}-${Date.now()}`;
    await this.#s3.put(location, body, patience);
    return location;
  }

  async read(location: string, patience?: Patience): Promise<Uint8Array> {
    if (OBJECT.test(location)) return this.#s3.get(location, patience);
    throw new NephilaError('store-failed', 'the store names an object that is not one of its bodies');
  }

  async #unusedAmong(locations: string[], before: number): Promise<string[]> {
    const old = locations.filter((location) => Number(OBJECT.exec(location)?.[3]) <= before);
    const rows = await this.#sql.all<{ location: string }>(
      'SELECT location FROM bodies WHERE digest IN (?)',
      old.flatMap((location) => OBJECT.exec(location)?.[2] ?? []),
    );
    const used = new Set(rows.map(({ location }) => location));
    return old.filter((location) => !used.has(location));
  }

  /** Deletes the objects from before that time that are not on record: collected ones, and those of a killed crawl. */
  async sweep(before: number): Promise<void> {
    for (const folder of await this.#allFolders()) {
      let next: string | undefined;
      do {
        const listing = await this.#s3.list(folder, next);
        const unused = await this.#unusedAmong(listing.locations, before);
        while (unused.length > 0)
          await Promise.all(unused.splice(0, DELETED_AT_ONCE).map((location) => this.#s3.delete(location)));
        next = listing.next;
      } while (next);
    }
  }
}
