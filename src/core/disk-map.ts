/** A map of plain JSON values that lives on disk, so that it may grow with the crawl. */
export interface DiskMap<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
  /** Sets a key only if it is new, and says whether it was. */
  add(key: string, value: Value): boolean;
  /** In the order in which the keys first came. */
  values(): Iterable<Value>;
  /** In the order of their keys' bytes. */
  sorted(): Iterable<Value>;
}

export type NewDiskMap = <Value>() => DiskMap<Value>;
