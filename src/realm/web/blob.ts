import { host } from '../runtime/bridge.ts';
import { wallTime } from '../runtime/clock.ts';
import { published } from '../runtime/globals.ts';
import { bytesOf, concatBytes, decodeUtf8, isBufferSource } from './bytes.ts';
import { streamOf } from './libraries.ts';

interface Options {
  type?: unknown;
  lastModified?: unknown;
}

/** The blob's own bytes, which must not be changed or given to a page. */
export let bytesOfBlob: (blob: Blob) => Uint8Array;

function bytesOfPart(part: unknown): Uint8Array {
  if (part instanceof Blob) return bytesOfBlob(part);
  return isBufferSource(part) ? bytesOf(part) : host.encode(`${part}`);
}

export class Blob {
  readonly #bytes: Uint8Array;
  readonly #type: string;

  static {
    bytesOfBlob = (blob) => blob.#bytes;
  }

  constructor(parts: Iterable<unknown> = [], options?: Options | null) {
    blobInterface();
    const type = `${options?.type ?? ''}`;
    this.#bytes = concatBytes([...parts].map(bytesOfPart));
    this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }
  slice(start?: number, end?: number, type?: unknown): Blob {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }
  stream() {
    return streamOf(this.#bytes.slice());
  }
  async text() {
    return decodeUtf8(this.#bytes);
  }
  async bytes() {
    return this.#bytes.slice();
  }
  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }
}

export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(parts: Iterable<unknown>, name: unknown, options?: Options | null) {
    super(parts, options);
    fileInterface();
    this.#name = `${name}`;
    this.#lastModified = Number(options?.lastModified ?? wallTime());
  }

  get name() {
    return this.#name;
  }
  get lastModified() {
    return this.#lastModified;
  }
  get webkitRelativePath() {
    return '';
  }
}

export const blobInterface = published('Blob', () => Blob);
export const fileInterface = published('File', () => File);
