// Which of a crawl's options a remote caller may set.

import { nearest } from '../../config/options/nearest.ts';
import { isMap } from '../../config/options/read.ts';
import type { OptionSpec } from '../../config/options/spec.ts';
import { quoted, usageError, within } from '../../core/errors.ts';
import type { Options } from '../../engine/options.ts';
import { optionEntries, readChoices } from '../../engine/options.ts';

export interface RemotePolicy {
  /** Other machines can call. */
  isExposed: boolean;
  allowPrivate: boolean;
}

const SPECS = new Map<string, OptionSpec>(optionEntries);

/** An option that someone forgot to mark is still refused. */
const isAlwaysLocal = ({ local, kind }: OptionSpec) =>
  local === true || (local === undefined && /FILE|(?<!json:)PATH|FOLDER/.test(kind.placeholder ?? ''));

export const offeredOptions = ({ allowPrivate }: RemotePolicy): typeof optionEntries =>
  optionEntries.filter(([, spec]) => !isAlwaysLocal(spec) && (allowPrivate || !spec.reaches));

/** Only a name as the schema spells it is known, so no other spelling can slip past. */
function checkOption(name: string, value: unknown, policy: RemotePolicy): void {
  const spec = SPECS.get(name);
  if (!spec) {
    const meant = nearest(name, [...SPECS.keys()]);
    throw usageError(`the API has no option ${quoted(name)}${meant ? `; did you mean "${meant}"?` : ''}`);
  }
  const { local } = spec;
  if (isAlwaysLocal(spec) || (typeof local === 'function' && [value].flat().some((item) => local(String(item))))) {
    throw usageError(`"${name}" names a file or a program on the server, so only the command line may set it`, {
      code: 'local-option',
      field: name,
    });
  }
  if (spec.reaches && !policy.allowPrivate) {
    throw usageError(`"${name}" can reach the server's own network, so it needs serve --allow-private`);
  }
}

function checkMap(input: unknown, policy: RemotePolicy): void {
  if (!isMap(input)) throw usageError(`expected a map of options, not ${quoted(input)}`);
  for (const [name, value] of Object.entries(input)) checkOption(name, value, policy);
}

export function readOptions(input: unknown, policy: RemotePolicy): Options {
  if (!isMap(input)) throw usageError(`expected a map, not ${quoted(input)}`);
  const { sites = {}, rules, ...overall } = input;
  checkMap(overall, policy);
  if (!isMap(sites)) throw usageError('sites: expected a map from host patterns to options');
  for (const [pattern, own] of Object.entries(sites)) within(`sites: ${quoted(pattern)}`, () => checkMap(own, policy));
  for (const rule of [rules].flat().filter(isMap)) {
    const { match: _, ...own } = rule;
    within('rules', () => checkMap(own, policy));
  }
  // Reading may undo an escape, so it is what comes out that must name no variable.
  const choices = readChoices(input);
  if (/\$\{/.test(JSON.stringify(choices))) {
    throw usageError("the API does not fill in the server's environment variables; give the value itself");
  }
  // What was emptied is read once more, by the crawl.
  return Object.fromEntries(Object.entries(choices).map(([name, value]) => [name, value ?? ''])) as Options;
}

export const urlsIn = (options: Options = {}): string[] =>
  Object.entries(options).flatMap(([name, value]) => (SPECS.get(name)?.fetched ? (value as string[]) : []));
