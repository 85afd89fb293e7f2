// The names of a crawl's folders and objects in buckets. They come from the store, and so are checked.
import { NephilaError } from '../../core/errors.ts';
import type { Sql } from '../sql/sql.ts';

const URL_PATTERN = String.raw`s3://[\w.-]{3,255}(?:/(?!\.\.?/)[^/\p{C}]+)*`;
const FOLDER = new RegExp(String.raw`^(${URL_PATTERN})/[\da-f]{16}$`, 'u');
/** The time of writing is in the name, so a body that is written again is never the object that is being deleted. */
const OBJECT = new RegExp(String.raw`^${URL_PATTERN}/[\da-f]{16}/([\da-f]{64})-(\d+)$`, 'u');

/** Each with the `--bodies` that it lies under. */
export async function foldersOf(sql: Sql): Promise<{ folder: string; url: string }[]> {
  const rows = await sql.all<{ folder: string }>('SELECT folder FROM buckets ORDER BY folder');
  return rows.flatMap(({ folder }) => {
    const url = FOLDER.exec(folder)?.[1];
    return url ? { folder, url } : [];
  });
}

export const newLocation = (folder: string, digest: string): string => `${folder}/${digest}-${Date.now()}`;

export function parseLocation(location: string): { location: string; digest: string; writtenAt: number } | undefined {
  const [, digest, time] = OBJECT.exec(location) ?? [];
  return digest ? { location, digest, writtenAt: Number(time) } : undefined;
}

/** So a store from someone else cannot have another object of this user's read. */
export function checkedLocation(location: string, digest: string): string {
  if (parseLocation(location)?.digest === digest) return location;
  throw new NephilaError('store-failed', 'the store names an object that is not one of its bodies');
}
