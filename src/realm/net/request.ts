import type { RequestHead } from '../host.ts';
import { host } from '../runtime/bridge.ts';
import { published } from '../runtime/globals.ts';
import { currentScope } from '../runtime/scope.ts';
import { type AbortSignal, createSignal } from '../web/abort.ts';
import { Body, copyPayload, extractPayload, setPayload, takePayload } from './body.ts';
import { Headers, TOKEN } from './headers.ts';

interface Options extends Pick<RequestHead, 'method' | 'mode' | 'credentials' | 'redirect'> {
  cache: string;
  referrer: string;
  referrerPolicy: string;
  integrity: string;
  keepalive: boolean;
  signal: AbortSignal | null;
}

export type RequestInit = Partial<Options> & { headers?: unknown; body?: unknown };

const DEFAULTS: Options = {
  method: 'GET',
  mode: 'cors',
  credentials: 'same-origin',
  redirect: 'follow',
  cache: 'default',
  referrer: 'about:client',
  referrerPolicy: '',
  integrity: '',
  keepalive: false,
  signal: null,
};

/** `undefined` for a method that a page may not use. */
export function normalizeMethod(method: string): string | undefined {
  if (!TOKEN.test(method) || /^(connect|trace|track)$/i.test(method)) return undefined;
  return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}

/** Without making one for a request that has none. */
export let signalOf: (request: Request) => AbortSignal | null;

export class Request extends Body {
  readonly #url: string;
  readonly #options: Options;
  readonly #headers: Headers;

  static {
    signalOf = (request) => request.#options.signal;
  }

  constructor(input: unknown, init?: RequestInit | null) {
    super();
    const model = input instanceof Request ? input : undefined;
    const url = model ? model.#url : host.resolveUrl(`${input}`, currentScope().base, 'utf-8');
    if (!url) throw new TypeError(`Failed to parse URL from ${input}`);
    const options = { ...(model ? model.#options : DEFAULTS) };
    for (const name of Object.keys(options) as (keyof Options)[]) {
      if (init?.[name] !== undefined) options[name] = init[name] as never;
    }
    const method = normalizeMethod(`${options.method}`);
    if (!method) throw new TypeError(`'${options.method}' is not a valid HTTP method`);
    this.#url = url;
    this.#options = { ...options, method };
    this.#headers = new Headers(init?.headers ?? (model ? model.#headers : undefined));
    const payload = extractPayload(init?.body, this.#headers) ?? (model ? takePayload(model) : null);
    if (payload && (method === 'GET' || method === 'HEAD'))
      throw new TypeError(`A ${method} request cannot have a body`);
    setPayload(this, payload);
  }

  get url() {
    return this.#url;
  }
  get headers() {
    return this.#headers;
  }
  get method() {
    return this.#options.method;
  }
  get mode() {
    return this.#options.mode;
  }
  get credentials() {
    return this.#options.credentials;
  }
  get redirect() {
    return this.#options.redirect;
  }
  get cache() {
    return this.#options.cache;
  }
  get referrer() {
    return this.#options.referrer;
  }
  get referrerPolicy() {
    return this.#options.referrerPolicy;
  }
  get integrity() {
    return this.#options.integrity;
  }
  get keepalive() {
    return this.#options.keepalive;
  }
  get destination() {
    return '';
  }
  get signal() {
    this.#options.signal ??= createSignal();
    return this.#options.signal;
  }

  clone(): Request {
    const copy = new Request(this.#url, { ...this.#options, headers: this.#headers });
    setPayload(copy, copyPayload(this));
    return copy;
  }
}

export const requestInterface = published('Request', () => Request);
