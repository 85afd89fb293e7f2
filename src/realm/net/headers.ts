import { published } from '../runtime/globals.ts';
import { pairsOf } from '../web/entry-list.ts';

export const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const FORBIDDEN =
  /^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|via|(proxy|sec)-.*)$/;

function checkedName(given: unknown): string {
  const name = `${given}`;
  if (!TOKEN.test(name)) throw new TypeError(`Invalid header name: '${name}'`);
  return name.toLowerCase();
}

function checkedValue(given: unknown): string {
  const value = `${given}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r\u0100-\uffff]/.test(value)) throw new TypeError('Invalid header value');
  return value;
}

/** The headers that a page may send. */
export let headersToSend: (headers: Headers) => Record<string, string>;
/** A response's headers, which need no checks. */
export let receivedHeaders: (record: Record<string, string>) => Headers;

export class Headers {
  #values = new Map<string, string>();

  static {
    headersToSend = (headers) => Object.fromEntries([...headers.#values].filter(([name]) => !FORBIDDEN.test(name)));
    receivedHeaders = (record) => {
      const headers = new Headers();
      headers.#values = new Map(Object.entries(record));
      return headers;
    };
  }

  constructor(init?: unknown) {
    headersInterface();
    if (init === undefined) return;
    if (Object(init) !== init) throw new TypeError('Headers need an object or a list of pairs');
    for (const [name, value] of pairsOf(init as object)) this.#append(name, value);
  }

  #append(name: unknown, value: unknown): void {
    const key = checkedName(name);
    const before = this.#values.get(key);
    this.#values.set(key, before === undefined ? checkedValue(value) : `${before}, ${checkedValue(value)}`);
  }

  #sorted(): [string, string][] {
    return [...this.#values].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  append(name: unknown, value: unknown): void {
    this.#append(name, value);
  }
  delete(name: unknown): void {
    this.#values.delete(checkedName(name));
  }
  get(name: unknown): string | null {
    return this.#values.get(checkedName(name)) ?? null;
  }
  getSetCookie(): string[] {
    const cookie = this.#values.get('set-cookie');
    return cookie === undefined ? [] : [cookie];
  }
  has(name: unknown): boolean {
    return this.#values.has(checkedName(name));
  }
  set(name: unknown, value: unknown): void {
    this.#values.set(checkedName(name), checkedValue(value));
  }
  forEach(callback: (value: string, name: string, headers: Headers) => void, self?: unknown): void {
    for (const [name, value] of this.#sorted()) callback.call(self, value, name, this);
  }
  entries() {
    return this.#sorted().values();
  }
  keys() {
    return this.#sorted()
      .map(([name]) => name)
      .values();
  }
  values() {
    return this.#sorted()
      .map(([, value]) => value)
      .values();
  }
  [Symbol.iterator]() {
    return this.#sorted().values();
  }
}

export const headersInterface = published('Headers', () => Headers);
