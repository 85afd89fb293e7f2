/** A cache, bounded in total size and in entries, that drops what was used least recently. */
export class Recent<Value> {
  readonly #entries = new Map<string, { value: Value; size: number }>();
  readonly #limit: { size: number; entries: number };
  #size = 0;

  constructor(limit: { size: number; entries: number }) {
    this.#limit = limit;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** Adds a key that is not there, and returns the keys that made way: the new one too, if it can never fit. */
  add(key: string, value: Value, size: number): string[] {
    if (size > this.#limit.size) return [key];
    this.#entries.set(key, { value, size });
    this.#size += size;
    const dropped: string[] = [];
    for (const [oldest, entry] of this.#entries) {
      if (this.#size <= this.#limit.size && this.#entries.size <= this.#limit.entries) break;
      this.#entries.delete(oldest);
      this.#size -= entry.size;
      dropped.push(oldest);
    }
    return dropped;
  }
}
