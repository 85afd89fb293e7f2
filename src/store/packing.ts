import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { PageText } from '../model/visit.ts';
import { compressQuickly, QUICK_BLOCK_BYTES } from './quick-brotli.ts';

/** Setting up a compressor takes longer than storing this many bytes, of which it would save few. */
const SHORT_BYTES = 400;
const STORED_HEAD_BYTES = 3;
const LAST_BLOCK = 0b11;

/** RFC 7932, 9.1 and 9.2: a window of 64 KB, and a block of this length that is not compressed. */
const storedHead = (length: number) => ((length - 1) << 4) | (1 << 20);

function stored(bytes: Uint8Array): Uint8Array {
  const packed = Buffer.alloc(STORED_HEAD_BYTES + bytes.length + 1, LAST_BLOCK);
  packed.writeUIntLE(storedHead(bytes.length), 0, STORED_HEAD_BYTES);
  packed.set(bytes, STORED_HEAD_BYTES);
  return packed;
}

const scratch = Buffer.allocUnsafeSlow(3 * QUICK_BLOCK_BYTES);

/** As UTF-8, with no pass to measure or join them. The next call overwrites the result. */
function encoded(texts: string[]): Uint8Array {
  if (3 * texts.reduce((length, text) => length + text.length, 0) > scratch.length) return Buffer.from(texts.join(''));
  return scratch.subarray(
    0,
    texts.reduce((end, text) => end + scratch.write(text, end), 0),
  );
}

/** Brotli at a low quality is quicker than gzip, and its long window folds a page's forms of text into one. */
export function pack(given: Uint8Array | string): Uint8Array {
  const content = typeof given === 'string' ? encoded([given]) : given;
  if (content.length > 0 && content.length <= SHORT_BYTES) return stored(content);
  if (content.length <= QUICK_BLOCK_BYTES) return compressQuickly(content);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_SIZE_HINT]: content.length };
  return brotliCompressSync(content, { params });
}

export function unpack(packed: Uint8Array): Buffer {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  const length = bytes.length - STORED_HEAD_BYTES - 1;
  const isStored = length > 0 && length <= SHORT_BYTES && bytes.readUIntLE(0, STORED_HEAD_BYTES) === storedHead(length);
  return isStored ? bytes.subarray(STORED_HEAD_BYTES, -1) : brotliDecompressSync(bytes);
}

export const packJson = (value: unknown): Uint8Array => pack(JSON.stringify(value));

export const unpackJson = <T>(packed: Uint8Array): T => JSON.parse(unpack(packed).toString());

type Span = [start: number, length: number];
type TextHead = Omit<PageText, 'text' | 'markdown' | 'fullText'> & { spans: [Span, Span, Span] };

/** A line of JSON, and then the texts as they are. The main text is most often a part of the full text. */
export function packText({ text, markdown, fullText, ...rest }: PageText): Uint8Array {
  const within = fullText.indexOf(text.slice(0, 200));
  const isWithin = within >= 0 && fullText.slice(within, within + text.length) === text;
  const spans: TextHead['spans'] = [
    [0, fullText.length],
    [fullText.length, markdown.length],
    [isWithin ? within : fullText.length + markdown.length, text.length],
  ];
  return pack(encoded([`${JSON.stringify({ spans, ...rest })}\n`, fullText, markdown, isWithin ? '' : text]));
}

export function unpackText(packed: Uint8Array): PageText {
  const whole = unpack(packed).toString();
  const start = whole.indexOf('\n') + 1;
  const { spans, ...rest } = JSON.parse(whole.slice(0, start)) as TextHead;
  const [fullText = '', markdown = '', text = ''] = spans.map(([at, length]) =>
    whole.slice(start + at, start + at + length),
  );
  return { text, markdown, fullText, ...rest };
}
