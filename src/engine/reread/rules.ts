import type { Choices } from '../../config/options/core.ts';

/** These change what is stored of a page or where it leads, and need nothing but its copy. */
const READING = ['field', 'rows', 'main', 'remove', 'comments', 'keep', 'follow'] as const;

const isEmpty = (value: unknown) => !value || (typeof value === 'object' && Object.keys(value).length === 0);

const termsOf = (choices: Choices) => READING.flatMap((name) => (name in choices ? [[name, choices[name]]] : []));

/** The same text for two sets of options that read pages alike. */
export function readingOf({ sites = {}, rules = [], ...overall }: Choices): string {
  const overrides = [...Object.entries(sites), ...rules.map((rule) => [rule.match, rule] as const)]
    .map(([pattern, own]) => [pattern, termsOf(own)] as const)
    .filter(([, terms]) => terms.length > 0);
  return JSON.stringify([termsOf(overall).filter(([, value]) => !isEmpty(value)), overrides]);
}
