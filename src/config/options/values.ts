// The kinds of value that options take. Each reads what a user typed, and also its own result.

import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { parseHours } from '../../base/hours.ts';
import { quoted, usageError } from '../../core/errors.ts';
import type { Coded } from '../../core/messages.ts';
import { parseSeed } from '../../core/seed.ts';

export interface ValueKind<Input, Value> {
  /** Shown after the flag in help. A switch has none. */
  placeholder?: string;
  /** The flag may be given several times. */
  repeats?: boolean;
  read(input: Input): Value;
  /** A value as a config file in this folder means it. */
  inFolder?(input: unknown, folder: string): unknown;
}

const expected = (what: string, input: unknown, coded?: Coded) =>
  usageError(`expected ${what}, not ${quoted(input)}`, coded);

export const onOff: ValueKind<boolean, boolean> = {
  read(input) {
    const word = String(input).toLowerCase();
    if (/^(true|yes|on|false|no|off)$/.test(word)) return /^(true|yes|on)$/.test(word);
    throw expected('true or false', input);
  },
};

export function text(placeholder: string, what = 'some text', shape = /./): ValueKind<string, string> {
  return {
    placeholder,
    read(input) {
      if (typeof input !== 'string' || !shape.test(input.trim())) throw expected(what, input);
      return input.trim();
    },
  };
}

export function oneOf<const Word extends string>(...words: Word[]): ValueKind<Word, Word> {
  return {
    placeholder: words.join('|'),
    read(input) {
      const word = words.find((known) => known === String(input).trim().toLowerCase());
      if (!word) throw expected(`one of ${words.join(', ')}`, input);
      return word;
    },
  };
}

export function count(least: number, most = Number.MAX_SAFE_INTEGER): ValueKind<number, number> {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  const values = { least, most: most === Number.MAX_SAFE_INTEGER ? null : most };
  return {
    placeholder: 'N',
    read(input) {
      // Programs write 2 as 2.0, but 2.000 may be two thousand.
      const digits = String(input).trim().replace(/\.0$/, '');
      const value = /^\d+$|^\d{1,3}([,_]\d{3})+$/.test(digits) ? Number(digits.replace(/[,_]/g, '')) : Number.NaN;
      if (!(value >= least && value <= most))
        throw expected(`a whole number ${range}`, input, { code: 'not-a-count', values });
      return value;
    },
  };
}

type Quantity = ValueKind<string | number, number>;

function quantity(placeholder: string, what: string, units: Record<string, number>, least: number, most: number) {
  const read: Quantity['read'] = (input) => {
    const [, amount, unit = ''] = /^(\d+\.?\d*|\.\d+)\s*([a-z]*)$/.exec(String(input).trim().toLowerCase()) ?? [];
    const scale = Number(amount) === 0 && unit === '' ? 0 : units[unit];
    const value = typeof input === 'number' ? input : Number(amount) * Number(scale);
    if (!(value >= least && value <= most)) throw expected(what, input);
    return Math.ceil(value);
  };
  return { placeholder, read };
}

const MS = { ms: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 };
const BYTES = { '': 1, b: 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6, g: 1e9, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20 };

/** In milliseconds. Typed text needs its unit, as a bare 2 means seconds to some crawlers and milliseconds to others. */
export const duration = (least: 0 | 1): Quantity =>
  quantity(
    'DURATION',
    `a duration${least ? ' above 0' : ''} such as 400ms, 2s or 7d (24d at most)`,
    MS,
    least,
    24 * MS.d,
  );

/** A duration that no single timer has to wait out. */
export const period: Quantity = quantity(
  'DURATION',
  'a duration above 0 such as 30m, 12h or 7d (3650d at most)',
  { ...MS, w: 7 * MS.d },
  1,
  3650 * MS.d,
);

export const size: Quantity = quantity('SIZE', 'a size such as 500KB or 10MB (500MB at most)', BYTES, 1, 500e6);

/** `none` lifts a limit that a store remembers. JSON turns Infinity into null. */
export function limit<Input>(kind: ValueKind<Input, number>): ValueKind<Input | 'none', number> {
  const lifts = (input: unknown) => input === 'none' || input === null || input === Infinity;
  return { ...kind, read: (input) => (lifts(input) ? Infinity : kind.read(input as Input)) };
}

export function listOf<Input extends string, Value>(
  kind: ValueKind<Input, Value>,
  { commas = true, placeholder = kind.placeholder } = {},
): ValueKind<string | readonly Input[], Value[]> {
  return {
    placeholder,
    repeats: true,
    inFolder: kind.inFolder && ((input, folder) => [input].flat().map((item) => kind.inFolder?.(item, folder))),
    read: (input) =>
      [input]
        .flat()
        .flatMap((item) => (commas && typeof item === 'string' ? item.split(/[,，]/) : [item]))
        .filter((item) => item !== '')
        .map((item) => kind.read(item as Input)),
  };
}

export const globs = listOf(text('GLOB'), { commas: false });

export const urls: ValueKind<string | readonly string[], string[]> = {
  placeholder: 'URL',
  repeats: true,
  read: (input) =>
    [input]
      .flat()
      .filter((item) => item !== 'none')
      .map((item) => {
        const { url, account } = parseSeed(item);
        if (account) throw usageError('this address cannot carry a password');
        return url;
      }),
};

export const domainSuffix: ValueKind<string, string> = {
  placeholder: 'SUFFIX',
  read(input) {
    const name = String(input).trim();
    const suffix = /[/:]/.test(name) ? '' : domainToASCII(name.replace(/^\*?\./, ''));
    if (!/^[\w-]+(\.[\w-]+)*$/.test(suffix)) throw expected('a domain suffix such as .cn or example.org', input);
    return suffix;
  },
};

export const network: ValueKind<string, string> = {
  placeholder: 'CIDR',
  read(input) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(String(input).trim()) ?? [];
    const bits = [0, 0, 0, 0, 32, 0, 128][isIP(address)];
    if (!bits || Number(prefix ?? bits) > bits) throw expected('an IP range such as 203.0.113.0/24', input);
    return `${address}/${prefix ?? bits}`;
  },
};

export const hours: ValueKind<string, string> = {
  placeholder: 'FROM-TO',
  read(input) {
    if (input !== 'none' && !parseHours(String(input))) throw expected('two times of day such as 22:00-06:00', input);
    return String(input).trim();
  },
};

export const locale: ValueKind<string, string> = {
  placeholder: 'TAG',
  read(input) {
    try {
      return new Intl.Locale(input.trim().replace(/\..*/, '').replace('_', '-')).baseName;
    } catch {
      throw expected('a language tag such as en-US or zh-CN', input);
    }
  },
};
