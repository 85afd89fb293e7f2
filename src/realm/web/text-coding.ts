import { DOMException } from '../dom/index.ts';
import { host } from '../runtime/bridge.ts';
import { published } from '../runtime/globals.ts';
import { bytesOf, concatBytes } from './bytes.ts';

const LONGEST_SEQUENCE = 4;
const NO_BYTES = new Uint8Array(0);

export class TextEncoder {
  get encoding() {
    return 'utf-8';
  }
  encode(text: unknown = ''): Uint8Array {
    return host.encode(`${text}`);
  }
  encodeInto(text: unknown, into: Uint8Array): { read: number; written: number } {
    const bytes = host.encode(`${text}`);
    if (bytes.length <= into.length) {
      into.set(bytes);
      return { read: `${text}`.length, written: bytes.length };
    }
    let written = into.length;
    while (((bytes[written] as number) & 0xc0) === 0x80) written--;
    into.set(bytes.subarray(0, written));
    return { read: host.decode(bytes.subarray(0, written), 'utf-8', false, true)?.length ?? 0, written };
  }
}

export class TextDecoder {
  readonly #encoding: string;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;
  /** The start of a character that the last chunk cut through. */
  #carried: Uint8Array = NO_BYTES;
  #midStream = false;

  constructor(label: unknown = 'utf-8', options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    const encoding = host.encodingName(`${label}`);
    if (!encoding || encoding === 'replacement') throw new RangeError(`The encoding '${label}' is not supported`);
    this.#encoding = encoding;
    this.#fatal = !!options?.fatal;
    this.#ignoreBOM = !!options?.ignoreBOM;
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  decode(input?: unknown, options?: { stream?: boolean }): string {
    const given = input === undefined ? NO_BYTES : bytesOf(input);
    const bytes = this.#carried.length > 0 ? concatBytes([this.#carried, given]) : given;
    const keepMark = this.#ignoreBOM || this.#midStream;
    const upTo = (end: number) => host.decode(bytes.subarray(0, end), this.#encoding, false, keepMark) ?? '';
    let end = bytes.length;
    if (options?.stream) {
      // A character that is cut short decodes as U+FFFD: hold back the fewest bytes that leave none at the end.
      const earliest = Math.max(0, end - LONGEST_SEQUENCE + 1);
      while (end > earliest && upTo(end).endsWith('\ufffd')) end--;
      if (end === earliest && upTo(end).endsWith('\ufffd')) end = bytes.length;
    }
    this.#carried = end < bytes.length ? bytes.slice(end) : NO_BYTES;
    this.#midStream = !!options?.stream && (this.#midStream || end > 0);
    const text = host.decode(bytes.subarray(0, end), this.#encoding, this.#fatal, keepMark);
    if (text === undefined) throw new TypeError('The encoded data was not valid');
    return text;
  }
}

function orInvalid(result: string | undefined): string {
  if (result === undefined) throw new DOMException('The string contains invalid characters.', 'InvalidCharacterError');
  return result;
}

export const atob = (text: unknown): string => orInvalid(host.fromBase64(`${text}`));
export const btoa = (binary: unknown): string => orInvalid(host.toBase64(`${binary}`));

export const codingInterfaces = {
  TextEncoder: published('TextEncoder', () => TextEncoder),
  TextDecoder: published('TextDecoder', () => TextDecoder),
};
