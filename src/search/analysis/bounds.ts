// Where a text's tokens stand. `TOKEN` says what one is, and the commonest kinds are found without it.
import { doubled } from '../../base/numbers.ts';

export const MAX_WORD = 64;
export const UNSPACED =
  '\\u0e01-\\u0e3a\\u0e40-\\u0e4e\\u0e81-\\u0ecd\\u1780-\\u17d3\\u1100-\\u11ff\\u2f00-\\u2fd5\\u3005-\\u3007\\u3041-\\u3096' +
  '\\u30a1-\\u30fa\\u30fc\\u3131-\\u318e\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\uff66-\\uff9d\\u{20000}-\\u{323af}';
const CHARACTER = `[\\u1100-\\u115f][\\u1160-\\u11ff]{1,2}|[${UNSPACED}][\\u3099\\u309a\\uff9e\\uff9f]?`;
const LETTER = `(?:[a-zA-Z0-9]|(?![\\0-\\x7f${UNSPACED}])[\\p{L}\\p{N}\\p{M}\\u00ad])`;
const SIGNS = '(?:[+＋]{2}|(?<=(?<![a-zA-Z0-9])[a-gjA-GJｃＣ])[#＃](?![a-zA-Z0-9]))';
export const TOKEN = new RegExp(
  `[vV](?=\\d+\\.\\d)|${LETTER}{1,${MAX_WORD}}(?:['’]${LETTER}{1,${MAX_WORD}})?${SIGNS}?|${CHARACTER}`,
  'gu',
);

const [PARTS_WORDS, ALPHANUMERIC, MAY_CONTINUE] = [0, 1, 2];
/** By UTF-16 unit. */
const KINDS = new Uint8Array(0x10000).fill(MAY_CONTINUE);
for (let code = 0; code < 128; code++) {
  const character = String.fromCharCode(code);
  if (!/['+#]/.test(character)) KINDS[code] = /[a-z\d]/i.test(character) ? ALPHANUMERIC : PARTS_WORDS;
}
for (const character of '\u00a0–—‘“”…、。，：；（）') KINDS[character.charCodeAt(0)] = PARTS_WORDS;

/** In `v1.2`, the `v` is a token by itself. */
const mayOpenVersion = (first: number, second: number) => (first | 32) === 0x76 && second >= 0x30 && second <= 0x39;

/** Of the block that has nearly all of Chinese, and with no voicing mark after it. */
const isLoneHan = (code: number, next: number) =>
  code >= 0x4e00 && code <= 0x9fff && next !== 0x3099 && next !== 0x309a && next !== 0xff9e && next !== 0xff9f;

const spare = new Uint32Array(65_536);

/** Each token's start and end. `codes` are those of the text and a space. The next call overwrites the result. */
export function boundsIn(text: string, codes: Uint16Array): Uint32Array {
  const kinds = KINDS;
  let bounds = spare;
  let length = 0;
  for (let start = 0, last = codes.length - 1; start < last; ) {
    const code = codes[start] as number;
    if (kinds[code] === PARTS_WORDS) {
      start++;
      continue;
    }
    let end = start;
    while (kinds[codes[end] as number] === ALPHANUMERIC && end - start < MAX_WORD) end++;
    const next = codes[start + 1] as number;
    if (isLoneHan(code, next)) end = start + 1;
    else if (kinds[codes[end] as number] !== PARTS_WORDS || mayOpenVersion(code, next)) {
      TOKEN.lastIndex = start;
      const match = TOKEN.exec(text);
      if (!match) break;
      start = match.index;
      end = TOKEN.lastIndex;
    }
    if (length === bounds.length) bounds = doubled(bounds);
    bounds[length++] = start;
    bounds[length++] = end;
    start = end;
  }
  return bounds.subarray(0, length);
}
