import { isAscii, isUtf8, transcode } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { isXmlType, parseContentType } from './content-type.ts';
import { metaEncoding, xmlEncoding } from './declared.ts';
import { guessEncoding } from './guess.ts';

interface Decoded {
  text: string;
  /** The WHATWG name, in lower case. */
  encoding: string;
}

const named = (label: string | undefined) => (label ? normalizeEncoding(label) : null);

function decode(bytes: Uint8Array, encoding: string): string {
  // `TextDecoder` takes twice as long over these.
  const isSound = encoding === 'utf-8' && !getBOMEncoding(bytes) && !isAscii(bytes) && isUtf8(bytes);
  return isSound ? transcode(bytes, 'utf8', 'utf16le').toString('utf16le') : legacyHookDecode(bytes, encoding);
}

/** Decodes a page as the HTML standard does. The URL's country is a hint when the encoding must be guessed. */
export function decodeHtml(bytes: Uint8Array, hints: { contentType?: string; url?: string | URL } = {}): Decoded {
  const { type, charset } = parseContentType(hints.contentType);
  const xml = isXmlType(type);
  const encoding =
    getBOMEncoding(bytes) ??
    named(charset) ??
    (xml ? (xmlEncoding(bytes) ?? metaEncoding(bytes)) : (metaEncoding(bytes) ?? xmlEncoding(bytes))) ??
    guessEncoding(bytes, hints.url) ??
    (xml ? 'utf-8' : 'windows-1252');
  return { text: decode(bytes, encoding), encoding };
}

/** Decodes anything but a page: by its byte order mark, its charset, its XML declaration, `fallback` or a guess. */
export function decodeText(bytes: Uint8Array, hints: { contentType?: string; fallback?: string } = {}): Decoded {
  const { type, charset } = parseContentType(hints.contentType);
  const encoding =
    getBOMEncoding(bytes) ??
    named(charset) ??
    (isXmlType(type) ? xmlEncoding(bytes) : undefined) ??
    named(hints.fallback) ??
    guessEncoding(bytes) ??
    'utf-8';
  return { text: decode(bytes, encoding), encoding };
}
