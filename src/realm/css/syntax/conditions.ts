// Media queries, answered for a desktop window, and `@supports` conditions.
import { parseSelectors } from '../selectors/parse.ts';
import { parseDeclarations } from './declarations.ts';
import { splitOnCommas, splitOnSpaces } from './scan.ts';

export const VIEWPORT = { width: 1280, height: 800 } as const;

/** Deeper brackets make a condition false. */
const MAX_CONDITION_DEPTH = 32;

const FEATURES: Record<string, string | number | undefined> = {
  width: VIEWPORT.width,
  height: VIEWPORT.height,
  'aspect-ratio': VIEWPORT.width / VIEWPORT.height,
  resolution: 1,
  'pixel-ratio': 1,
  color: 8,
  monochrome: 0,
  grid: 0,
  'transform-3d': 1,
  orientation: 'landscape',
  hover: 'hover',
  pointer: 'fine',
  scripting: 'enabled',
  update: 'fast',
  'color-gamut': 'srgb',
  'display-mode': 'browser',
  'forced-colors': 'none',
  'prefers-color-scheme': 'light',
  'prefers-contrast': 'no-preference',
  'prefers-reduced-motion': 'no-preference',
};

const UNITS: Record<string, number | undefined> = {
  '': 1,
  px: 1,
  em: 16,
  rem: 16,
  ch: 8,
  ex: 8,
  pt: 4 / 3,
  pc: 16,
  in: 96,
  cm: 96 / 2.54,
  mm: 9.6 / 2.54,
  vw: VIEWPORT.width / 100,
  vh: VIEWPORT.height / 100,
  vmin: VIEWPORT.height / 100,
  vmax: VIEWPORT.width / 100,
  dppx: 1,
  x: 1,
  dpi: 1 / 96,
};

/** A number with a unit, in pixels; NaN if it is anything else. */
export function quantity(text: string, em = 16): number {
  const [, number, unit = ''] = /^([+-]?[\d.]+(?:e[+-]?\d+)?)(?:[dsl](?=v))?([a-z]*)$/.exec(text) ?? [];
  return Number(number) * (unit === 'em' ? em : (UNITS[unit] ?? Number.NaN));
}

const featureNamed = (name: string) => FEATURES[name.replace(/-webkit-|min-|max-|any-|device-/g, '')];

function operand(text: string): number {
  const [top = '', bottom = '1'] = text.split('/');
  return Number(featureNamed(text) ?? quantity(top.trim()) / Number(bottom));
}

function compare(a: number, sign: string, b: number): boolean {
  return (sign.includes('=') && a === b) || (sign[0] === '<' && a < b) || (sign[0] === '>' && a > b);
}

function hasFeature(text: string): boolean {
  const range = text.split(/([<>]=?|=)/).map((part) => part.trim());
  if (range.length > 1) {
    return range.every(
      (sign, at) => at % 2 === 0 || compare(operand(range[at - 1] ?? ''), sign, operand(range[at + 1] ?? '')),
    );
  }
  const [name = '', wanted] = text.split(':').map((part) => part.trim());
  const actual = featureNamed(name);
  if (wanted === undefined) return !!actual && actual !== 'none' && actual !== 'no-preference';
  if (typeof actual !== 'number') return actual === wanted;
  return compare(actual, name.includes('min-') ? '>=' : name.includes('max-') ? '<=' : '=', operand(wanted));
}

/** Evaluates `not`, `and`, `or` and brackets. `test` is given each other term. */
function holds(condition: string, test: (term: string) => boolean, depth = 0): boolean {
  const words = splitOnSpaces(condition.replace(/\)(?=and|or)/g, ') ')).filter((word) => word !== 'only');
  const negated = words[0] === 'not';
  const terms = words.slice(negated ? 1 : 0);
  if (depth > MAX_CONDITION_DEPTH || terms.length % 2 === 0) return false;
  if (terms.some((word, at) => at % 2 === 1 && word !== 'and' && word !== 'or')) return false;
  const results = terms
    .filter((_, at) => at % 2 === 0)
    .map((term) =>
      /^\(\s*(?:\(|not\s|selector\()/.test(term) ? holds(term.slice(1, -1), test, depth + 1) : test(term),
    );
  return negated !== (terms[1] === 'or' ? results.includes(true) : !results.includes(false));
}

export function matchesMedia(queries: string): boolean {
  const test = (term: string) =>
    term[0] === '(' ? hasFeature(term.slice(1, -1)) : term === 'all' || term === 'screen';
  return queries.trim() === '' || splitOnCommas(queries.toLowerCase()).some((query) => holds(query, test));
}

export function isSupported(condition: string): boolean {
  return holds(condition.trim(), (term) =>
    /^selector\(/.test(term)
      ? parseSelectors(term.slice(9, -1)) !== null
      : term[0] === '(' && parseDeclarations(term.slice(1, -1)).size === 1,
  );
}

export const tidyMedia = (queries: string): string =>
  queries
    .trim()
    .toLowerCase()
    .replace(/\s*([:,])\s*/g, '$1 ')
    .replace(/\s+/g, ' ')
    .replace(/\( /g, '(')
    .replace(/ \)/g, ')');
