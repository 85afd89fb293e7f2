import { pipeline, type Readable } from 'node:stream';
import { promisify } from 'node:util';
import { brotliCompress, brotliCompressSync, brotliDecompressSync, constants, createBrotliDecompress } from 'node:zlib';
import type { PageText } from '../core/visit.ts';

/** Brotli's lowest quality takes half the time of its third, but finds only near repeats. Up to this size, all are near. */
const QUICK_BLOCK_BYTES = 128 * 1024;
/** Each chunk of a stream costs a trip to the thread pool. */
const STREAMED_BYTES = 128 * 1024;

/** A batch of pages ends with the one that takes it past these: packed, and as text. Either may be far the larger. */
export const READ_AT_ONCE = { bytes: 8_000_000, characters: 2_000_000 };

let spare: Buffer | undefined;

/** Saves joining the texts and measuring them. The next call overwrites the result. */
function utf8Of(texts: string[]): Uint8Array {
  const most = 3 * texts.reduce((sum, { length }) => sum + length, 0);
  spare ??= Buffer.allocUnsafeSlow(4 * 1024 * 1024);
  if (most > spare.length) return Buffer.concat(texts.map((text) => Buffer.from(text)));
  let length = 0;
  for (const text of texts) length += spare.write(text, length);
  return spare.subarray(0, length);
}

const bytesOf = (given: Uint8Array | string) => (typeof given === 'string' ? utf8Of([given]) : given);

/** Brotli at a low quality is quicker than gzip, and its long window folds a page's states, or its forms of text, into one. */
function optionsFor({ length }: Uint8Array, quality = length <= QUICK_BLOCK_BYTES ? 0 : 2) {
  return { params: { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_SIZE_HINT]: length } };
}

export function pack(given: Uint8Array | string): Uint8Array {
  const content = bytesOf(given);
  return brotliCompressSync(content, optionsFor(content));
}

/** For what does not repeat itself from afar, such as a body. A large one comes out a tenth to a third larger than from `pack`. */
export function packQuickly(given: Uint8Array | string): Uint8Array {
  const content = bytesOf(given);
  return brotliCompressSync(content, optionsFor(content, 0));
}

/** As `pack`, off the thread that calls it. */
export const packLater = (content: Uint8Array): Promise<Uint8Array> =>
  promisify(brotliCompress)(content, optionsFor(content));

export const unpack = (packed: Uint8Array): Buffer => brotliDecompressSync(packed);

/** A failure of either stream reaches the reader of the result. */
export const unpackStream = (packed: Readable): Readable =>
  pipeline(packed, createBrotliDecompress({ chunkSize: STREAMED_BYTES }), () => {});

export const packJson = (value: unknown): Uint8Array => pack(JSON.stringify(value));

export const unpackJson = <T>(packed: Uint8Array): T => JSON.parse(unpack(packed).toString());

type TextSpan = [start: number, length: number];
type TextHead = Omit<PageText, 'text' | 'markdown' | 'fullText'> & { spans: [TextSpan, TextSpan, TextSpan] };

/** A line of JSON, and then the texts as they are. The main text is most often a part of the full text. */
export function packText({ text, markdown, fullText, ...rest }: PageText): Uint8Array {
  const within = fullText.indexOf(text.slice(0, 200));
  const isWithin = within >= 0 && fullText.slice(within, within + text.length) === text;
  const spans: TextHead['spans'] = [
    [0, fullText.length],
    [fullText.length, markdown.length],
    [isWithin ? within : fullText.length + markdown.length, text.length],
  ];
  return pack(utf8Of([`${JSON.stringify({ spans, ...rest })}\n`, fullText, markdown, isWithin ? '' : text]));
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
