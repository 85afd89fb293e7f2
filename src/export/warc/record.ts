// One record of WARC 1.1 (ISO 28500:2017).
import { createHash, type Hash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { pipeline } from 'node:stream';
import { createGzip, gzipSync } from 'node:zlib';
import type { FormBody, HeaderMap } from '../../core/fetch.ts';
import { isSecretHeader } from '../../core/secrets/names.ts';
import type { Body } from '../job.ts';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** These describe the bytes on the wire, and the store keeps a body unpacked. */
const OF_THE_WIRE = /^(content-(encoding|length|md5|digest)|transfer-encoding|trailer|(repr-)?digest)$/;

export type WarcFields = Record<string, string | number | null | undefined>;

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** SHA-1 in Base32, as the indexes of web archives have it. */
export function labelOf(hash: Hash): string {
  const digits = BigInt(`0x${hash.digest('hex')}`).toString(32);
  return `sha1:${digits.padStart(32, '0').replace(/./g, (digit) => BASE32.charAt(Number.parseInt(digit, 32)))}`;
}

export const digestOf = (...parts: Uint8Array[]): string =>
  labelOf(parts.reduce((hash, part) => hash.update(part), createHash('sha1')));

export const fieldLines = (fields: WarcFields): string =>
  Object.entries(fields)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => `${name}: ${String(value).replace(/[^ -~\x80-\uffff]+/g, ' ')}\r\n`)
    .join('');

const END = Buffer.from('\r\n\r\n');

const recordHead = (fields: WarcFields, digest: string, length: number) =>
  Buffer.from(`WARC/1.1\r\n${fieldLines({ ...fields, 'WARC-Block-Digest': digest, 'Content-Length': length })}\r\n`);

export function warcRecord(fields: WarcFields, ...block: Uint8Array[]): Buffer {
  const length = block.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([recordHead(fields, digestOf(...block), length), ...block, END]);
}

/** The same for a block that is `start` and then a large body, which is read twice. */
export async function* streamedRecord(
  fields: WarcFields,
  start: Uint8Array,
  read: () => AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const hash = createHash('sha1').update(start);
  let { length } = start;
  for await (const chunk of read()) {
    hash.update(chunk);
    length += chunk.length;
  }
  yield Buffer.concat([recordHead(fields, labelOf(hash), length), start]);
  yield* read();
  yield END;
}

/** A gzip member for each record lets a reader start at any of them. */
export async function* chunksOf(record: Body, isGzipped: boolean): AsyncGenerator<Uint8Array> {
  if (record instanceof Uint8Array) yield isGzipped ? gzipSync(record) : record;
  else yield* isGzipped ? pipeline(record, createGzip(), () => {}) : record;
}

/** The head of a response whose body is `length` plain bytes. What no longer holds is kept under another name. */
export function httpHead(status: number, headers: HeaderMap, length: number): Buffer {
  const kept = Object.entries(headers)
    .filter(([name, value]) => !isSecretHeader(name) && !(name === 'content-length' && value === String(length)))
    .map(([name, value]) => [OF_THE_WIRE.test(name) ? `x-archive-orig-${name}` : name, value]);
  const lines = fieldLines({ ...Object.fromEntries(kept), 'content-length': length });
  // A header's bytes were read as Latin-1, so they go back the same way.
  return Buffer.from(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'Unknown'}\r\n${lines}\r\n`, 'latin1');
}

/** The store keeps no more of a request than this, as its other headers may hold secrets. */
export function requestHead(method: string, { host, pathname, search }: URL, post?: FormBody): Buffer {
  const lines = fieldLines({ host, 'content-type': post?.type || undefined, 'content-length': post?.body.length });
  return Buffer.from(`${method.replace(/[^\w-]/g, '')} ${pathname}${search} HTTP/1.1\r\n${lines}\r\n`, 'latin1');
}
