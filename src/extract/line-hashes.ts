import { codesOf } from '../base/codes.ts';
import { mix } from './word-stats.ts';

const LINE_FEED = 10;
const SPACE = 32;

const isDigit = (code: number) => (code - 48) >>> 0 < 10;

/** Hashes of a text's lines. Every character counts but spaces and marks, unless those part two numbers. */
export function hashLines(text: string): { inOrder: string; inAnyOrder: string; longest: number } {
  const codes = codesOf(text, '\n');
  // Two hashes of 32 bits each, for the line, for the lines in order, and for their sum.
  let a = 0;
  let b = 0;
  let orderA = 0;
  let orderB = 0;
  let sumA = 0;
  let sumB = 0;
  let length = 0;
  let longestLength = 0;
  let longest = 0;
  let last = 0;
  for (let at = 0; at < codes.length; at++) {
    let code = codes[at] as number;
    if (code === LINE_FEED && length > 0) {
      orderA = mix(orderA, a);
      orderB = mix(orderB, b);
      sumA = (sumA + mix(a, length)) | 0;
      sumB = (sumB + mix(b, length)) | 0;
      if (length > longestLength) longest = b;
      longestLength = Math.max(longestLength, length);
      a = b = length = last = 0;
    }
    // All bits or none. A branch here would be mispredicted at every word.
    const counts = (SPACE - code) >> 31;
    const before = last;
    last ^= (last ^ code) & counts;
    if (isDigit(code) && isDigit(before) && codes[at - 1] !== before) code += 0x10000;
    a ^= (a ^ Math.imul(a ^ code, 0x01000193)) & counts;
    b ^= (b ^ Math.imul((b << 5) ^ (b >>> 27) ^ code, 0x9e3779b1)) & counts;
    length -= counts;
  }
  return { inOrder: `${orderA} ${orderB}`, inAnyOrder: `${sumA} ${sumB}`, longest };
}
