import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';

const NAMED: Record<number, string> = {
  866: 'ibm866',
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  1200: 'utf-16le',
  10000: 'macintosh',
  10008: 'gbk',
  54936: 'gb18030',
  65001: 'utf-8',
};

/** Decodes bytes in a Windows code page. One that is not known is read as Western. */
export const decodeCodePage = (bytes: Uint8Array, codePage: number): string =>
  legacyHookDecode(bytes, NAMED[codePage] ?? normalizeEncoding(`windows-${codePage}`) ?? 'windows-1252');
