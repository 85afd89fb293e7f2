// Checks and tidies the values that pages commonly read back. There is no grammar for each property: most pass as written.
import { findOutside, splitOnSpaces } from './scan.ts';

const TAKES_LENGTHS =
  /^(?:(?:min-|max-)?(?:width|height)|top|right|bottom|left|inset|(?:margin|padding)(?:-[a-z-]+)?|font-size|(?:row-|column-)?gap|text-indent|letter-spacing|flex-basis|border(?:-[a-z-]+)?-(?:width|radius))$/;
const LENGTH_KEYWORD =
  /^(?:\/|auto|none|normal|content|stretch|thin|medium|thick|(?:min|max|fit)-content|-webkit-[a-z-]+|(?:x+-)?(?:small|large)r?|smaller)$/;
const DIMENSION =
  /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%|px|r?em|ex|ch|r?lh|[dsl]?v(?:[whib]|min|max)|cq[a-z]+|cm|mm|in|pt|pc|q)?$/;
const KEYWORDS: Record<string, RegExp | undefined> = {
  display:
    /^(?:none|contents|block|inline|flow-root|list-item|ruby(?:-text)?|(?:inline[- ]|block )?(?:block|flex|grid|table)|table-[a-z-]+|-webkit-(?:inline-)?(?:box|flex))$/,
  position: /^(?:static|relative|absolute|fixed|sticky)$/,
  visibility: /^(?:visible|hidden|collapse)$/,
  float: /^(?:none|left|right|inline-start|inline-end)$/,
  'z-index': /^(?:auto|[+-]?\d+)$/,
};

export const isGlobalKeyword = (value: string): boolean => /^(?:inherit|initial|unset|revert(?:-layer)?)$/.test(value);

function tidyLength(part: string, quirks: boolean): string | null {
  if (part.includes('(') || LENGTH_KEYWORD.test(part)) return part;
  const [, number, unit] = DIMENSION.exec(part) ?? [];
  if (number === undefined || (unit === undefined && +number !== 0 && !quirks)) return null;
  return `${+(+number).toPrecision(6)}${unit ?? 'px'}`;
}

export function tidyColor(value: string): string {
  const hex = /^#((?:[\da-f]{3,4}){1,2})$/i.exec(value)?.[1];
  let channels: number[] | undefined;
  if (hex && hex.length !== 7) {
    const pairs = (hex.length < 6 ? hex.replace(/./g, '$&$&') : hex).match(/../g) ?? [];
    channels = pairs.map((pair, index) =>
      index < 3 ? Number.parseInt(pair, 16) : +(Number.parseInt(pair, 16) / 255).toFixed(2),
    );
  } else
    channels = /^rgba?\(([\d.\s,/]+)\)$/i
      .exec(value)?.[1]
      ?.match(/[\d.]+/g)
      ?.map(Number);
  if (!channels || channels.length < 3) return value;
  return (channels[3] ?? 1) >= 1 ? `rgb(${channels.slice(0, 3).join(', ')})` : `rgba(${channels.join(', ')})`;
}

/** The value as a browser would give it back, or null if it would refuse it. With `quirks`, a bare number is pixels. */
export function tidyValue(property: string, value: string, quirks: boolean): string | null {
  if (value.includes(';') && findOutside(value, 0, ';') < value.length) return null;
  if (property.startsWith('--') || value.includes('var(')) return value;
  const lower = value.toLowerCase();
  if (isGlobalKeyword(lower)) return lower;
  if (value === '' || value === 'undefined' || value === 'NaN' || /!\s*important$/.test(lower)) return null;
  const keywords = KEYWORDS[property];
  if (keywords) return keywords.test(lower) ? lower : null;
  if (TAKES_LENGTHS.test(property)) {
    const parts = splitOnSpaces(lower.replace(/\s*\/\s*/g, ' / ')).map((part) => tidyLength(part, quirks));
    if (/^-[\d.]/.test(lower) && /width|height|padding/.test(property)) return null;
    return parts.includes(null) ? null : parts.join(' ');
  }
  if (/^[+-]?\d*\.?\d+$/.test(value) && !/^(?:border|outline)/.test(property)) return `${+value}`;
  if (/color$|^(?:background|fill|stroke|border(?:-[a-z]+)?|outline)$/.test(property) && !value.includes('url(')) {
    return splitOnSpaces(lower)
      .map((part) => (part === '0' ? '0px' : tidyColor(part)))
      .join(' ');
  }
  return value.replace(/url\(\s*(['"]?)([^'"()\\]*?)\1\s*\)/g, 'url("$2")');
}
