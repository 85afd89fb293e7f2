// https://drafts.csswg.org/css-values/#calc-func
import { quantity } from '../syntax/conditions.ts';

const MAX_TOKENS = 200;
const MAX_KEPT_LENGTHS = 1000;

/** A page has few, and each is read for box after box. */
const lengths = new Map<string, number>();

/** In pixels, with percentages taken of `whole`. NaN for `auto`, and for whatever else is no length. */
export function pixelsOf(text: string | undefined, whole = Number.NaN): number {
  if (text === undefined) return Number.NaN;
  if (text.endsWith('%')) return (Number.parseFloat(text) * whole) / 100;
  if (text.includes('%')) return calculate(text, whole);
  let pixels = lengths.get(text);
  if (pixels === undefined) {
    if (lengths.size === MAX_KEPT_LENGTHS) lengths.clear();
    pixels = calculate(text, whole);
    lengths.set(text, pixels);
  }
  return pixels;
}

function calculate(text: string, whole: number): number {
  if (!text.includes('(')) return quantity(text);
  const tokens = text.match(/[a-z-]*\(|[),*/]|[^\s(),*/]+/g) ?? [];
  let at = 0;

  function operand(): number {
    const token = tokens[at++] ?? '';
    if (!token.includes('(')) return pixelsOf(token, whole);
    const values = [sum()];
    while (tokens[at++] === ',') values.push(sum());
    const [first = 0, second = 0, third = 0] = values;
    if (token === 'min(' || token === 'max(') return Math[token === 'min(' ? 'min' : 'max'](...values);
    if (token === 'clamp(') return Math.max(first, Math.min(second, third));
    return token === '(' || token === 'calc(' ? first : Number.NaN;
  }
  function product(): number {
    let value = operand();
    while (tokens[at] === '*' || tokens[at] === '/')
      value = tokens[at++] === '*' ? value * operand() : value / operand();
    return value;
  }
  function sum(): number {
    let value = product();
    while (tokens[at] === '+' || tokens[at] === '-') value += tokens[at++] === '+' ? product() : -product();
    return value;
  }
  const value = tokens.length > MAX_TOKENS ? Number.NaN : sum();
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Old libraries replace an array's `reduce`. */
export function total(sizes: number[]): number {
  let sum = 0;
  for (const size of sizes) sum += size;
  return sum;
}
