// What requests and responses carry.
import { host } from '../runtime/bridge.ts';
import { Blob, bytesOfBlob } from '../web/blob.ts';
import { bytesOf, concatBytes, decodeUtf8, isBufferSource } from '../web/bytes.ts';
import { encodeMultipart, FormData } from '../web/form-data.ts';
import { isStream, type Stream, streamOf } from '../web/libraries.ts';
import { parseQuery, URLSearchParams } from '../web/search-params.ts';
import type { Headers } from './headers.ts';

export type Payload = Uint8Array | Stream | null;

/** The Fetch standard's "extract a body", for all but streams. */
export function extractBytes(value: unknown): { bytes: Uint8Array; type: string } {
  if (value instanceof Blob) return { bytes: bytesOfBlob(value).slice(), type: value.type };
  if (value instanceof FormData) return encodeMultipart(value);
  if (isBufferSource(value)) return { bytes: bytesOf(value).slice(), type: '' };
  const type = value instanceof URLSearchParams ? 'application/x-www-form-urlencoded' : 'text/plain';
  return { bytes: host.encode(`${value}`), type: `${type};charset=UTF-8` };
}

/** Gives `headers` the body's type, unless they have one. */
export function extractPayload(value: unknown, headers: Headers): Payload {
  if (value === undefined || value === null) return null;
  if (isStream(value)) return value;
  const { bytes, type } = extractBytes(value);
  if (type && !headers.has('content-type')) headers.set('content-type', type);
  return bytes;
}

async function drain(stream: Stream): Promise<Uint8Array> {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(bytesOf(next.value));
  return concatBytes(chunks);
}

/** Uses a body up. */
export let takePayload: (body: Body) => Payload;
export let copyPayload: (body: Body) => Payload;
export let setPayload: (body: Body, payload: Payload) => void;

export const readPayload = (payload: Payload): Uint8Array | Promise<Uint8Array> =>
  isStream(payload) ? drain(payload) : (payload ?? new Uint8Array(0));

export abstract class Body {
  #payload: Payload = null;
  #used = false;
  abstract get headers(): Headers;

  static {
    const checkUnused = (body: Body) => {
      if (body.bodyUsed) throw new TypeError('The body has already been read');
    };
    takePayload = (body) => {
      checkUnused(body);
      body.#used = body.#payload !== null;
      return body.#payload;
    };
    copyPayload = (body) => {
      checkUnused(body);
      if (!isStream(body.#payload)) return body.#payload?.slice() ?? null;
      const [kept, copy] = body.#payload.tee();
      body.#payload = kept;
      return copy;
    };
    setPayload = (body, payload) => {
      body.#payload = payload;
    };
  }

  async #read<Value>(convert: (bytes: Uint8Array) => Value): Promise<Value> {
    return convert(await readPayload(takePayload(this)));
  }

  get body(): Stream | null {
    if (this.#payload && !isStream(this.#payload)) this.#payload = streamOf(this.#payload);
    return this.#payload;
  }
  get bodyUsed(): boolean {
    return this.#used || (isStream(this.#payload) && this.#payload.locked);
  }
  arrayBuffer() {
    return this.#read((bytes) => bytes.buffer);
  }
  bytes() {
    return this.#read((bytes) => bytes);
  }
  blob() {
    return this.#read((bytes) => new Blob([bytes], { type: this.headers.get('content-type') ?? '' }));
  }
  text() {
    return this.#read(decodeUtf8);
  }
  json() {
    return this.#read((bytes): unknown => JSON.parse(decodeUtf8(bytes)));
  }
  formData() {
    return this.#read((bytes) => {
      if (!this.headers.get('content-type')?.includes('urlencoded')) throw new TypeError('The body is not a form');
      const form = new FormData();
      for (const [name, value] of parseQuery(decodeUtf8(bytes))) form.append(name, value);
      return form;
    });
  }
}
