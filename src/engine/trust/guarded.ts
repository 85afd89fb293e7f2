// The remembered options that apply only for the user who gave them.

import type { Choices } from '../../config/options/core.ts';
import type { OptionSpec } from '../../config/options/spec.ts';
import { flagOf, isGuarded, isSet } from '../../config/options/spec.ts';
import { quoted, usageError } from '../../core/errors.ts';
import { OPTIONS } from '../options.ts';

const specOf = (name: string) => OPTIONS[name] as OptionSpec;

/** All of `sites` counts as one, since a config file replaces it as a whole. */
export function guardedIn({ sites = {}, rules: _, ...overall }: Choices): string[] {
  const names = Object.entries(overall).flatMap(([name, value]) =>
    isGuarded(specOf(name)) && isSet(value) ? [name] : [],
  );
  return Object.values(sites).some((own) => guardedIn(own).length > 0) ? [...names, 'sites'] : names;
}

function wordsFor(name: string, choices: Choices): { remembered: string; waiver: string } {
  if (name === 'sites') {
    const inside = new Set(Object.values(choices.sites ?? {}).flatMap(guardedIn));
    return {
      remembered: `--config with ${[...inside].join(' and ')} among its sites`,
      waiver: '--config FILE, with "sites: {}" in that file',
    };
  }
  const spec = specOf(name);
  const [flag, value] = [flagOf(name, spec), Reflect.get(choices, name)];
  if (typeof value === 'boolean') return { remembered: flag, waiver: flag.replace('--', '--no-') };
  // In a list of patterns, `none` would be one more.
  const takesNone = spec.local || [spec.kind.read('none' as never)].flat().length === 0 || !spec.kind.repeats;
  const values = [value].flat().map((item) => `${flag} ${quoted(item)}`);
  return { remembered: values.join(' '), waiver: `${flag} ${takesNone ? 'none' : "''"}` };
}

export function notGivenHere(names: string[], choices: Choices): Error {
  const words = names.map((name) => wordsFor(name, choices));
  const [remembered, waivers] = [words.map((each) => each.remembered), words.map((each) => each.waiver)];
  return usageError(
    `this store remembers ${remembered.join(' ')}, and cannot show that you gave that on this machine; ` +
      `give it again if you trust it, or go on with ${waivers.join(' ')}`,
    { code: 'untrusted-options', values: { options: names.join(', ') } },
  );
}
