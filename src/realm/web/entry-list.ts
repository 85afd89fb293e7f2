/** Web IDL's "sequence of pairs, or record". */
export function pairsOf(init: object): [unknown, unknown][] {
  if (!(Symbol.iterator in init)) return Object.entries(init);
  return [...(init as Iterable<Iterable<unknown>>)].map((given) => {
    const pair = [...given];
    if (pair.length !== 2) throw new TypeError('Each pair must have a name and a value');
    return pair as [unknown, unknown];
  });
}

export interface Entries<Value> {
  list: [string, Value][];
  /** From the arguments that follow the name. */
  convert(value: unknown, extra: unknown): Value;
  onChange?: () => void;
}

export let entriesOf: <Value>(owner: EntryList<Value>) => Entries<Value>;

/** What URLSearchParams and FormData share: an ordered list in which a name may repeat. */
export class EntryList<Value> {
  readonly #entries: Entries<Value>;

  static {
    entriesOf = (owner) => owner.#entries;
  }

  constructor(entries: Entries<Value>) {
    this.#entries = entries;
  }

  #replace(list: [string, Value][]): void {
    this.#entries.list = list;
    this.#entries.onChange?.();
  }

  *#walk<Item>(pick: (entry: [string, Value]) => Item): Generator<Item> {
    for (let at = 0; at < this.#entries.list.length; at++) yield pick(this.#entries.list[at] as [string, Value]);
  }

  append(name: unknown, value: unknown, extra?: unknown): void {
    this.#entries.list.push([`${name}`, this.#entries.convert(value, extra)]);
    this.#entries.onChange?.();
  }
  delete(name: unknown, value?: unknown): void {
    this.#replace(this.#entries.list.filter((entry) => !matches(entry, name, value)));
  }
  get(name: unknown): Value | null {
    return this.#entries.list.find((entry) => matches(entry, name))?.[1] ?? null;
  }
  getAll(name: unknown): Value[] {
    return this.#entries.list.filter((entry) => matches(entry, name)).map((entry) => entry[1]);
  }
  has(name: unknown, value?: unknown): boolean {
    return this.#entries.list.some((entry) => matches(entry, name, value));
  }
  set(name: unknown, value: unknown, extra?: unknown): void {
    const first = this.#entries.list.findIndex((entry) => matches(entry, name));
    const others = this.#entries.list.filter((entry) => !matches(entry, name));
    others.splice(first < 0 ? others.length : first, 0, [`${name}`, this.#entries.convert(value, extra)]);
    this.#replace(others);
  }
  forEach(callback: (value: Value, name: string, owner: this) => void, self?: unknown): void {
    for (const [name, value] of this.#walk((entry) => entry)) callback.call(self, value, name, this);
  }
  entries() {
    return this.#walk(([name, value]) => [name, value]);
  }
  keys() {
    return this.#walk(([name]) => name);
  }
  values() {
    return this.#walk(([, value]) => value);
  }
  [Symbol.iterator]() {
    return this.#walk(([name, value]) => [name, value]);
  }
}

const matches = (entry: [string, unknown], name: unknown, value?: unknown) =>
  entry[0] === `${name}` && (value === undefined || entry[1] === `${value}`);
