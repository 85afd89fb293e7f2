// The sources that `--field` and `--follow` read from.
import { createRequire } from 'node:module';
import { messageOf, quoted, usageError } from './errors.ts';

/** A name, an index, every member, or any depth. */
export type JsonStep = { key: string } | 'each' | 'deep';

export type Source =
  | { kind: 'css'; selector: string; attribute?: string }
  | { kind: 'between'; start: string; end: string }
  | { kind: 'json'; path: JsonStep[] };

/** The user's rules for reading a page, as the options of the same names hold them. */
export interface ContentRules {
  /** Sources by name. A name that ends in `[]` takes every match. */
  field?: Record<string, string>;
  rows?: string;
  follow?: string[];
  main?: string;
  remove?: string[];
  comments?: boolean;
}

const FORMS = 'css:SELECTOR, css:SELECTOR@attribute, between:START...END or json:PATH';
const JSON_STEP = /\.\.|\[\*?\]|\[(-?\d+)\]|\["([^"]*)"\]|\['([^']*)'\]|\.?([^.[\]]+)/y;

let library: typeof import('css-select') | undefined;

/** Loaded on first use, since most crawls name no selector. */
export function cssSelect(): NonNullable<typeof library> {
  library ??= createRequire(import.meta.url)('css-select') as NonNullable<typeof library>;
  return library;
}

export function checkSelector(selector: string): string {
  try {
    // The compiler takes these, where a browser would not and the user has surely left something out.
    if (/^$|[>+~,]$|^[/(]/.test(selector))
      throw new Error(/^[/(]/.test(selector) ? 'XPath is not read' : 'it is incomplete');
    cssSelect().compile(selector);
    return selector;
  } catch (error) {
    throw usageError(`${quoted(selector)} is not a CSS selector: ${messageOf(error).split('\n')[0]?.slice(0, 80)}`, {
      code: 'not-a-selector',
      values: { selector },
    });
  }
}

function parseJsonPath(typed: string): JsonStep[] {
  const path = typed.replace(/^\$(?=$|[.[])/, '');
  const steps: JsonStep[] = [];
  for (JSON_STEP.lastIndex = 0; JSON_STEP.lastIndex < path.length; ) {
    const [step, ...keys] = JSON_STEP.exec(path) ?? [];
    if (step === undefined) break;
    const key = keys.find((found) => found !== undefined);
    steps.push(step === '..' ? 'deep' : key === undefined || /^\.?\*$/.test(step) ? 'each' : { key });
    if (JSON_STEP.lastIndex === path.length && step !== '..') return steps;
  }
  if (typed === '$') return steps;
  throw usageError(`expected a path such as data.items[0].name or items[*].price, not ${quoted(typed)}`);
}

export function parseSource(typed: string): Source {
  const [, kind, rest = ''] = /^\s*(css|between|json):(.*)$/is.exec(typed) ?? [];
  switch (kind?.toLowerCase()) {
    case 'css': {
      const [, selector = '', attribute] = /^(.*?)(?:(?<!\\)@([\w:.-]+))?$/s.exec(rest.trim()) ?? [];
      // With no selector, it is the row itself.
      return {
        kind: 'css',
        selector: checkSelector(selector.trim() || (attribute ? ':scope' : '')),
        attribute: attribute?.toLowerCase(),
      };
    }
    case 'between': {
      const [, start, end] = /^(.*?\S.*?)\.\.\.(.+)$/s.exec(rest) ?? [];
      if (start && end) return { kind: 'between', start, end };
      throw usageError(`expected two markers, as in between:<h2>...</h2>, not ${quoted(rest)}`);
    }
    case 'json':
      return { kind: 'json', path: parseJsonPath(rest.trim()) };
    default:
      throw usageError(`expected ${FORMS}, not ${quoted(typed)}`);
  }
}

export type Conversion = 'number' | 'date' | RegExp;

/** Selectors and patterns have bars of their own, so only one before a conversion's name counts. */
const BEFORE_CONVERSION = /\s+\|\s*(?=(?:number|date)\s*(?:\||$)|regex:)/i;

function parseConversion(typed: string): Conversion {
  if (!/^regex:/i.test(typed)) return /^number/i.test(typed) ? 'number' : 'date';
  try {
    return new RegExp(typed.slice('regex:'.length), /\\[pP]\{/.test(typed) ? 'u' : '');
  } catch (error) {
    throw usageError(messageOf(error));
  }
}

/** A source, and what is then done to each of its values. */
export function parseField(typed: string): { source: Source; conversions: Conversion[] } {
  // Before any pattern, the bar needs no space.
  const spaced = typed.replace(/^(?:(?!regex:).)*(?:regex:)?/is, (head) =>
    head.replace(/\|(?=\s*(?:(?:number|date)\s*(?:\||$)|regex:))/gi, ' |'),
  );
  const [source = '', ...rest] = spaced.trimEnd().split(BEFORE_CONVERSION);
  const unknown = /^\s*between:/i.test(source) ? undefined : /\s\|\s*([\w-]+)(?::.*)?$/s.exec(source)?.[1];
  if (unknown) throw usageError(`${quoted(unknown)} is no conversion; there are number, date and regex:PATTERN`);
  return { source: parseSource(rest.length > 0 ? source.trimEnd() : typed), conversions: rest.map(parseConversion) };
}

export const isJsonSource = (source: string): boolean => /^\s*json:/i.test(source);

export const jsonPathsOf = ({ field = {}, follow = [], rows = '' }: ContentRules): JsonStep[][] =>
  [...Object.values(field), ...follow, rows]
    .filter(isJsonSource)
    .map((typed) => parseField(typed).source)
    .flatMap((source) => (source.kind === 'json' ? [source.path] : []));

/** Just these, out of a page's settings. */
export const rulesOf = ({ field, rows, follow, main, remove, comments }: ContentRules): ContentRules => ({
  field,
  rows,
  follow,
  main,
  remove,
  comments,
});
