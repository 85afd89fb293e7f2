// The last step of the HTML standard's sniffing: the encoding of bytes that declare none.
import { isAscii, isUtf8 } from 'node:buffer';
import { isomorphicDecode, isomorphicEncode, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { detector } from './detector.ts';

const SAMPLE_BYTES = 8192;
/** Plain letters next to accented ones tell one Latin alphabet from another. */
const CONTEXT_BYTES = 60;

const LATIN = ['cp1252', 'cp1250', 'iso8859-2', 'cp1254', 'cp1257'];
const OTHER_ALPHABETS = ['cp1251', 'koi8-r', 'koi8-u', 'cp866', 'iso8859-5', 'cp1253', 'iso8859-7', 'cp1255', 'cp1256'];
/** Where the detector's name is no WHATWG label. */
const LABELS: Record<string, string> = {
  gb18030: 'gbk',
  big5hkscs: 'big5',
  cp932: 'shift_jis',
  euc_jis_2004: 'euc-jp',
  cp949: 'euc-kr',
  cp874: 'windows-874',
  iso2022_jp_2: 'iso-2022-jp',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
};

/** A confidence means little on a few characters, so the commoner encodings win a close call. */
const PRIORS: Record<string, number> = {
  'windows-1252': 0.01,
  gbk: 0.06,
  big5: 0.05,
  shift_jis: 0.05,
  'euc-jp': 0.05,
  'euc-kr': 0.05,
};
/** The standard's default for a locale, here by top-level domain. */
const BY_COUNTRY: Record<string, string[]> = {
  cn: ['gbk'],
  tw: ['big5'],
  hk: ['big5'],
  mo: ['big5'],
  jp: ['shift_jis', 'euc-jp'],
  kr: ['euc-kr'],
};

/** Summaries that were cut at a byte count leave a few broken characters in a UTF-8 page. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const beyondAscii = legacyHookDecode(bytes, 'utf-8').replace(/[\0-\x7f]+/g, '');
  return beyondAscii.replaceAll('\ufffd', '').length * 6 > beyondAscii.length * 5;
}

/** The text around high bytes, without the markup and scripts that would drown it. */
function sampleOf(bytes: string): string {
  let sample = '';
  const run = /[\x80-\xff][^<>\n]{0,2000}/g;
  for (let match = run.exec(bytes); match && sample.length < SAMPLE_BYTES; match = run.exec(bytes)) {
    const before = bytes.slice(Math.max(0, match.index - CONTEXT_BYTES), match.index);
    sample += `${before.replace(/^.*[<>\n\x80-\xff]/s, '')}${match[0]} `;
    // The cap may have fallen inside a character, so go on from the next sure boundary.
    while (run.lastIndex < bytes.length && bytes.charCodeAt(run.lastIndex) >= 0x40) run.lastIndex++;
  }
  return sample;
}

interface Detected {
  name: string;
  confidence: number;
}

function detect(bytes: Uint8Array, includeEncodings: string[]): Detected[] {
  const ranked = detector().detectAll(bytes, { includeEncodings, compatNames: false, ignoreThreshold: true });
  return ranked.flatMap(({ encoding, confidence }) => {
    const name = encoding && (LABELS[encoding] ?? normalizeEncoding(encoding));
    return name ? [{ name, confidence }] : [];
  });
}

/** Returns `undefined` for plain ASCII, which is no evidence of anything. */
export function guessEncoding(bytes: Uint8Array, url?: string | URL): string | undefined {
  if (bytes.includes(0) || bytes.includes(0x1b)) {
    const [found] = detect(bytes, ['utf-16-le', 'utf-16-be', 'iso2022_jp_2']);
    if (found && found.confidence > detector().MINIMUM_THRESHOLD) return found.name;
  }
  if (isAscii(bytes)) return undefined;
  if (isUtf8(bytes) || isMostlyUtf8(bytes)) return 'utf-8';
  const sample = sampleOf(isomorphicDecode(bytes));
  // Other scripts fill whole words with high bytes, or every other byte of them.
  const isLatin = !/[\x80-\xff]{3}|[\x80-\xc6][@-\xff][\x80-\xc6]/.test(sample);
  const ranked = detect(
    isomorphicEncode(sample),
    isLatin ? LATIN : [...LATIN, ...OTHER_ALPHABETS, ...Object.keys(LABELS)],
  );
  const local = BY_COUNTRY[URL.parse(String(url))?.hostname.split('.').at(-1) ?? ''];
  // The country counts for less, the more there is to go by.
  const localPrior = 3 / sample.replace(/[\0-\x7f]+/g, '').length;
  const score = ({ name, confidence }: Detected) =>
    confidence + (PRIORS[name] ?? 0) + (local?.includes(name) ? localPrior : 0);
  return ranked.sort((a, b) => score(b) - score(a))[0]?.name ?? 'windows-1252';
}
