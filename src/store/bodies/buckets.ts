// A crawl's bodies in S3 buckets. It has a folder of its own under each prefix, so crawls may share one.
import { hash, randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import type { Sql } from '../sql/sql.ts';
import { checkedLocation, foldersOf, newLocation, parseLocation } from './locations.ts';
import { checked, damaged } from './pieces.ts';
import { type Patience, S3, type Streamed } from './s3.ts';

const DELETED_AT_ONCE = 16;

export class Buckets {
  readonly #sql: Sql;
  readonly #s3 = new S3();
  readonly #folders = new Map<string, Promise<string>>();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async #foldersUnder(urls: string[]): Promise<string[]> {
    return (await foldersOf(this.#sql)).flatMap(({ folder, url }) => (urls.includes(url) ? folder : []));
  }

  /** It is on record before anything is written to it, so that a killed crawl leaves nothing that cannot be found. */
  async #folderUnder(url: string, patience?: Patience): Promise<string> {
    const [known] = await this.#foldersUnder([url]);
    if (known) return known;
    const folder = `${url}/${randomBytes(8).toString('hex')}`;
    // A mistyped bucket must not go on record, as every sweep would fail on it.
    await this.#s3.list(folder, undefined, patience);
    await this.#sql.insert('buckets', [{ folder }]);
    return folder;
  }

  async #placeFor(url: string, digest: string, patience?: Patience): Promise<string> {
    const folder = this.#folders.get(url) ?? this.#folderUnder(url, patience);
    this.#folders.set(url, folder);
    return newLocation(await folder, digest);
  }

  /** Gives the object's URL. */
  async write(url: string, digest: string, body: Uint8Array | Streamed, patience?: Patience): Promise<string> {
    const location = await this.#placeFor(url, digest, patience);
    await (body instanceof Uint8Array ? this.#s3.put(location, body, patience) : this.#s3.putStream(location, body));
    return location;
  }

  /** The same for a body that is in a bucket already. Like the next two, it gives nothing if the object is lost. */
  async copy(url: string, digest: string, from: string): Promise<string | undefined> {
    const location = await this.#placeFor(url, digest);
    return (await this.#s3.copy(checkedLocation(from, digest), location)) ? location : undefined;
  }

  async read(location: string, digest: string, patience?: Patience): Promise<Uint8Array | undefined> {
    const body = await this.#s3.get(checkedLocation(location, digest), patience);
    if (body && hash('sha256', body) !== digest) throw damaged(`the object ${location}`);
    return body;
  }

  async open(location: string, digest: string): Promise<Streamed | undefined> {
    const object = await this.#s3.open(checkedLocation(location, digest));
    if (!object) return undefined;
    const stream = Readable.from(checked(object.stream, digest, `the object ${location}`), { objectMode: false });
    return { size: object.size, stream: stream.on('close', () => object.stream.destroy()) };
  }

  async reach(urls: string[]): Promise<void> {
    for (const folder of await this.#foldersUnder(urls)) await this.#s3.list(folder);
  }

  async #unusedAmong(locations: string[], before: number): Promise<string[]> {
    const old = locations.flatMap((one) => parseLocation(one) ?? []).filter(({ writtenAt }) => writtenAt <= before);
    const rows = await this.#sql.all<{ location: string }>(
      'SELECT location FROM bodies WHERE digest IN (?)',
      old.map(({ digest }) => digest),
    );
    const used = new Set(rows.map(({ location }) => location));
    return old.map(({ location }) => location).filter((location) => !used.has(location));
  }

  /** Deletes the objects from before that time that are not on record: collected ones, and those of a killed crawl. */
  async sweep(before: number, urls: string[]): Promise<void> {
    for (const folder of await this.#foldersUnder(urls)) {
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
