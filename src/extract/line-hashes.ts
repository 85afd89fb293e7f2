import { codesOf } from '../base/codes.ts';
import { mix } from './word-stats.ts';

const LINE_FEED = 10;
const SPACE = 32;

const isDigit = (code: number) => code >= 48 && code <= 57;

/** Hashes of a text's lines. Every character counts but spaces and marks, unless those part two numbers. */
export function hashLines(text: string): { inOrder: string; inAnyOrder: string; longest: number } {
  const codes = codesOf(`${text}\n`);
  // Two hashes of 32 bits each, for the line, for the lines in order, and for their sum.
  let [a, b, orderA, orderB, sumA, sumB] = [0, 0, 0, 0, 0, 0];
  let [length, longestLength, longest, last] = [0, 0, 0, 0];
  for (let at = 0; at < codes.length; at++) {
    let code = codes[at] as number;
    if (code > SPACE) {
      if (isDigit(code) && isDigit(last) && codes[at - 1] !== last) code += 0x10000;
      last = code & 0xffff;
      a = Math.imul(a ^ code, 0x01000193);
      b = Math.imul((b << 5) ^ (b >>> 27) ^ code, 0x9e3779b1);
      length++;
    } else if (code === LINE_FEED && length > 0) {
      orderA = mix(orderA, a);
      orderB = mix(orderB, b);
      sumA = (sumA + mix(a, length)) | 0;
      sumB = (sumB + mix(b, length)) | 0;
      if (length > longestLength) [longestLength, longest] = [length, b];
      a = b = length = last = 0;
    }
  }
  return { inOrder: `${orderA} ${orderB}`, inAnyOrder: `${sumA} ${sumB}`, longest };
}
