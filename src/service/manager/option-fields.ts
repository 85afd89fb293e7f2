// The table of options, as the fields of a form.

import { isMap } from '../../config/options/read.ts';
import * as secrets from '../../config/options/secrets.ts';
import type { OptionSpec } from '../../config/options/spec.ts';
import { flagOf } from '../../config/options/spec.ts';
import type { OptionName } from '../../engine/options.ts';

export interface OptionField {
  name: OptionName;
  flag: string;
  group: string;
  help: string;
  control: 'switch' | 'choice' | 'number' | 'text' | 'password' | 'lines';
  placeholder: string;
  choices: string[];
  /** Each as a user would type it, a line for each item of a list. */
  default: string;
  remembered: string | null;
  /** The crawl had a secret here, which the store does not keep. */
  hadSecret: boolean;
}

export const choicesOf = ({ kind: { placeholder = '' } }: OptionSpec) =>
  /^[a-z]+(\|[a-z]+)+$/.test(placeholder) ? placeholder.split('|') : [];

export function controlOf(spec: OptionSpec): OptionField['control'] {
  const { kind } = spec;
  if (kind.placeholder === undefined) return 'switch';
  if (kind.repeats) return 'lines';
  if (kind === secrets.account) return 'password';
  if (choicesOf(spec).length > 0) return 'choice';
  return kind.placeholder === 'N' ? 'number' : 'text';
}

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 });

function asTyped(value: unknown, { kind }: OptionSpec): string {
  if (value === null) return 'none';
  if (Array.isArray(value)) return value.join('\n');
  if (isMap(value))
    return Object.entries(value)
      .map((pair) => pair.join('='))
      .join('\n');
  if (typeof value !== 'number' || value === 0 || kind.placeholder !== 'DURATION') return String(value ?? '');
  const [unit, ms] = UNITS.find(([, each]) => value % each === 0) ?? ['ms', 1];
  return value / ms + unit;
}

/** A store holds no secret. What `reaches` names may still be one, as a webhook's URL is. */
export const fieldOf = (name: OptionName, spec: OptionSpec, remembered: unknown, hadSecret: boolean): OptionField => ({
  name,
  flag: flagOf(name, spec),
  group: spec.group,
  help: spec.help,
  control: controlOf(spec),
  placeholder: spec.kind.placeholder?.replace('|FILE', '') ?? '',
  choices: choicesOf(spec),
  default: asTyped(spec.default, spec),
  hadSecret,
  remembered:
    remembered === undefined || spec.local || (spec.reaches && typeof remembered !== 'boolean')
      ? null
      : asTyped(remembered, spec),
});
