// The SummaryInformation stream of an older Office file ([MS-OLEPS] 2.21, 2.25.1).
import { decodeCodePage } from '../../parts/code-pages.ts';
import type { Properties } from '../../parts/properties.ts';

const ID = { codePage: 1, title: 2, subject: 3, author: 4, keywords: 5, comments: 6, created: 12, saved: 13 };
const WIDE_STRING = 0x1f;
const EPOCH = Date.UTC(1601, 0, 1);

function read(stream: Buffer): Properties {
  const set = stream.subarray(stream.readUInt32LE(44));
  const values = new Map<number, Buffer>();
  for (let n = 0; n < set.readUInt32LE(4); n++) {
    values.set(set.readUInt32LE(8 + 8 * n), set.subarray(set.readUInt32LE(12 + 8 * n)));
  }
  const codePage = values.get(ID.codePage)?.readUInt16LE(4) ?? 1252;
  const text = (id: number) => {
    const value = values.get(id);
    if (!value) return '';
    const isWide = value.readUInt16LE(0) === WIDE_STRING;
    const bytes = value.subarray(8, 8 + value.readUInt32LE(4) * (isWide ? 2 : 1));
    return decodeCodePage(bytes, isWide ? 1200 : codePage).replace(/\0.*/s, '');
  };
  const time = (id: number) => new Date(EPOCH + Number((values.get(id)?.readBigUInt64LE(4) ?? 0n) / 10_000n));
  return {
    title: text(ID.title),
    description: text(ID.comments) || text(ID.subject),
    author: text(ID.author),
    keywords: text(ID.keywords),
    published: time(ID.created),
    modified: time(ID.saved),
  };
}

/** A summary that cannot be read is no reason to lose the text. */
export function summaryOf(stream: Buffer | undefined): Properties {
  try {
    return stream ? read(stream) : {};
  } catch {
    return {};
  }
}
