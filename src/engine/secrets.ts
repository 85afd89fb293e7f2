// A store remembers that a crawl had a secret, and never the secret.

import type { Choices } from '../config/options/core.ts';
import type { CrawlRequest } from '../config/request.ts';
import { usageError } from '../core/errors.ts';
import { OPTIONS } from './options.ts';

/** The choices that may be written down, and the names of those that may not. */
export function toRemember(choices: Choices): { kept: Choices; secrets: string[] } {
  const entries = Object.entries(choices) as [string, never][];
  const isSecret = ([name, value]: [string, never]) => OPTIONS[name]?.holdsSecret?.(value) === true;
  const secrets = entries.filter(isSecret).map(([name]) => name);
  const kept: Choices = Object.fromEntries(
    entries
      .filter((entry) => !isSecret(entry))
      .map(([name, value]) => [name, OPTIONS[name]?.remembered?.(value) ?? value]),
  );
  if (!choices.sites) return { kept, secrets };
  const sites = Object.entries(choices.sites).map(([pattern, own]) => ({ pattern, ...toRemember(own) }));
  kept.sites = Object.fromEntries(sites.map((site) => [site.pattern, site.kept]));
  return { kept, secrets: sites.some((site) => site.secrets.length > 0) ? [...secrets, 'sites'] : secrets };
}

/** Those of an earlier run that were neither given again nor called off. A seed's password goes by its origin. */
export function lostSecrets(earlier: string[], { choices, passwords }: CrawlRequest): string[] {
  const isGiven = (name: string) => (name.includes('://') ? name in passwords || 'auth' in choices : name in choices);
  return earlier.filter((name) => !isGiven(name));
}

export function secretIsLost(name: string, command: 'crawl' | 'worker' = 'crawl'): Error {
  const start = 'a store keeps no secret, and this crawl had';
  const option = name.includes('://') ? 'auth' : name;
  const coded = { code: 'secret-needed', field: `options.${option}` } as const;
  if (name === 'sites') return usageError(`${start} some among its sites; give its --config again`, coded);
  if (command === 'worker')
    return usageError(`${start} --${option}; give it to this worker in NEPHILA_${option.toUpperCase()}`);
  if (!name.includes('://'))
    return usageError(`${start} --${name}; give it again, or go on with --${name} none`, coded);
  return usageError(
    `${start} a password for ${name}; give that address again or --auth, or go on with --auth none`,
    coded,
  );
}
