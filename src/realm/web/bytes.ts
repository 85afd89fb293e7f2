import { host } from '../runtime/bridge.ts';

export type BufferSource = ArrayBuffer | ArrayBufferView;

/** Holds for objects from a frame's or a worker's context too, where `instanceof` does not. */
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export const isBufferSource = (value: unknown): value is BufferSource =>
  ArrayBuffer.isView(value) || tagOf(value) === 'ArrayBuffer';

/** A view of the same memory. */
export function bytesOf(source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (!isBufferSource(source)) throw new TypeError('Expected an ArrayBuffer or a view of one');
  return new Uint8Array(source as ArrayBuffer);
}

export function concatBytes(chunks: Uint8Array[]): Uint8Array {
  let size = 0;
  for (const { length } of chunks) size += length;
  const whole = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

export const decodeUtf8 = (bytes: Uint8Array): string => host.decode(bytes, 'utf-8', false, false) ?? '';

/** A character for each byte. */
export function toBinary(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 4096)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 4096));
  return text;
}

export function binaryToBytes(binary: string): Uint8Array {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export const percentDecode = (text: string): Uint8Array =>
  binaryToBytes(
    toBinary(host.encode(text)).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
  );
