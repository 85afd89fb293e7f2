// One record of WARC 1.1 (ISO 28500:2017).
import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { FormBody, HeaderMap } from '../../core/fetch.ts';
import { isSecretHeader } from '../../core/secrets/names.ts';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** These describe the bytes on the wire, and the store keeps a body unpacked. */
const OF_THE_WIRE = /^(content-(encoding|length|md5|digest)|transfer-encoding|trailer|(repr-)?digest)$/;

export type WarcFields = Record<string, string | number | null | undefined>;

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** SHA-1 in Base32, as the indexes of web archives have it. */
export function digestOf(...parts: Uint8Array[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part);
  const digits = BigInt(`0x${hash.digest('hex')}`).toString(32);
  return `sha1:${digits.padStart(32, '0').replace(/./g, (digit) => BASE32.charAt(Number.parseInt(digit, 32)))}`;
}

export const fieldLines = (fields: WarcFields): string =>
  Object.entries(fields)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => `${name}: ${String(value).replace(/[^ -~\x80-\uffff]+/g, ' ')}\r\n`)
    .join('');

export function warcRecord(fields: WarcFields, ...block: Uint8Array[]): Buffer {
  const length = block.reduce((sum, part) => sum + part.length, 0);
  const head = fieldLines({ ...fields, 'WARC-Block-Digest': digestOf(...block), 'Content-Length': length });
  return Buffer.concat([Buffer.from(`WARC/1.1\r\n${head}\r\n`), ...block, Buffer.from('\r\n\r\n')]);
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
