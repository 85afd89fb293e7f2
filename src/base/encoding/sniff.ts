// After the MIME Sniffing standard, but bolder: servers also label pages and documents `application/octet-stream`.
import { getBOMEncoding, isomorphicDecode, legacyHookDecode } from '@exodus/bytes/encoding.js';
import { parseContentType } from './content-type.ts';

const SNIFF_BYTES = 1445;

const GENERIC_TYPES = new Set([
  '',
  'unknown/unknown',
  'application/unknown',
  'application/octet-stream',
  'binary/octet-stream',
  'application/binary',
  'application/download',
  'application/x-download',
  'application/force-download',
]);

/** A `?` stands for any byte. */
const SIGNATURES: [start: string, type: string][] = [
  ['%PDF-', 'application/pdf'],
  ['%!PS-Adobe-', 'application/postscript'],
  ['{\\rtf', 'application/rtf'],
  ['PK\x03\x04', 'application/zip'],
  ['\x1f\x8b\x08', 'application/gzip'],
  ['Rar!\x1a\x07', 'application/x-rar-compressed'],
  ['7z\xbc\xaf\x27\x1c', 'application/x-7z-compressed'],
  ['\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', 'application/x-cfb'],
  ['\0asm', 'application/wasm'],
  ['\x89PNG\r\n\x1a\n', 'image/png'],
  ['\xff\xd8\xff', 'image/jpeg'],
  ['GIF87a', 'image/gif'],
  ['GIF89a', 'image/gif'],
  ['RIFF????WEBP', 'image/webp'],
  ['BM????\0\0\0\0', 'image/bmp'],
  ['II*\0', 'image/tiff'],
  ['MM\0*', 'image/tiff'],
  ['\0\0\x01\0', 'image/x-icon'],
  ['\0???ftypavif', 'image/avif'],
  ['\0???ftypM4A', 'audio/mp4'],
  ['\0???ftyp', 'video/mp4'],
  ['\x1a\x45\xdf\xa3', 'video/webm'],
  ['RIFF????AVI ', 'video/avi'],
  ['FLV\x01', 'video/x-flv'],
  ['RIFF????WAVE', 'audio/wave'],
  ['ID3?\0', 'audio/mpeg'],
  ['\xff\xfb', 'audio/mpeg'],
  ['OggS\0', 'audio/ogg'],
  ['fLaC\0', 'audio/flac'],
  ['wOFF', 'font/woff'],
  ['wOF2', 'font/woff2'],
];

const HTML_START =
  /^\s*<(?:!--|(?:!doctype\s+html|html|head|body|title|meta|link|base|script|style|iframe|frameset|h[1-6]|div|span|font|center|table|form|ul|a|b|br|p)[\s/>])/i;
const HTML_WITHIN = /<(?:!doctype\s+html|html|body)[\s>]/i;
const XML_START = /^\s*<(?:\?xml|(?:rss|feed|urlset|sitemapindex)[\s>])/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the standard's "binary data bytes"
const BINARY = /[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/;

function startsLike(text: string, signature: string): boolean {
  for (let i = 0; i < signature.length; i++) if (signature[i] !== '?' && signature[i] !== text[i]) return false;
  return true;
}

/** The MIME type to go by: the header's, unless that is missing or generic, or calls a known binary format text. */
export function sniffType(bytes: Uint8Array, contentTypeHeader?: string): string {
  const { type } = parseContentType(contentTypeHeader);
  const generic = GENERIC_TYPES.has(type);
  if (!generic && type !== 'text/plain' && type !== 'text/html') return type;

  const head = bytes.subarray(0, SNIFF_BYTES);
  const start = getBOMEncoding(head) ? legacyHookDecode(head) : isomorphicDecode(head);
  // No signature begins as markup does.
  const known = start[0] === '<' ? undefined : SIGNATURES.find(([signature]) => startsLike(start, signature))?.[1];
  if (known) return known;
  if (!generic) return type;
  if (XML_START.test(start)) return HTML_WITHIN.test(start) ? 'application/xhtml+xml' : 'text/xml';
  if (HTML_START.test(start)) return 'text/html';
  if (BINARY.test(start)) return 'application/octet-stream';
  return !type && HTML_WITHIN.test(start) ? 'text/html' : 'text/plain';
}
