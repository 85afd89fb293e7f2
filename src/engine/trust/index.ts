// A store is data: whoever wrote it decides neither what runs here, nor where this user's secrets go.

import type { Choices } from '../../config/options/core.ts';
import { compileHostPattern } from '../../config/options/sites.ts';
import { isChosen, setAmong } from '../../config/options/spec.ts';
import type { CrawlRequest } from '../../config/request.ts';
import { usageError } from '../../core/errors.ts';
import type { Store } from '../../store/store.ts';
import { namedUrlsIn, OPTIONS, optionEntries } from '../options.ts';
import { guardedIn, notGivenHere } from './guarded.ts';
import { optionDigest, readStatement, seedSiteOf, urlDigest, writeStatement } from './signature.ts';

const HOSTS_NAMED = 3;

type SeedUrl = { url: string };
type Given = Pick<CrawlRequest, 'choices' | 'seeds'>;

export interface Trust {
  /** Refuses the remembered options that this user has not given, of those that are `used`. */
  checkOptions(used?: (name: string) => boolean): void;
  /** Gives the test of whether a seed may be sent the secrets in `choices`. Refuses if they could go nowhere. */
  checkSeeds(choices: Choices, notify: (notice: string) => void): (seed: SeedUrl) => boolean;
  /** Whether this user gave the option as the store remembers it, so that a server or a search may act on it unasked. */
  owns(name: 'every' | 'index'): boolean;
  /** Whether this user gave this very URL: as a start, an example or a page of `--seeds-from`. */
  isOwnUrl(url: string): boolean;
  /** Call it before `options` or new seeds are written, so that no worker meets them unsigned. */
  sign(options: Choices): Promise<void>;
}

/** The flag of a secret that does not say by itself which site it is for. A login file does, and so does a password in a URL. */
function looseSecretIn({ sites = {}, ...overall }: Choices): string | undefined {
  const own = new Map(setAmong(OPTIONS, 'forSeeds', overall));
  const [name] = optionEntries.find(([name]) => own.has(name)) ?? [];
  if (name) return `--${name}`;
  return Object.values(sites).map(looseSecretIn).find(Boolean);
}

function signedIn(choices: Choices): string[] {
  const parts = [choices, ...Object.values(choices.sites ?? {}), ...(choices.rules ?? [])];
  return parts.some((part) => 'every' in part) ? [...guardedIn(choices), 'every'] : guardedIn(choices);
}

const bucketIn = ({ bodies }: Choices<{ bodies: string }>) => (isChosen(bodies) ? [bodies] : []);

function hostsOf(sites: string[]): string {
  const hosts = sites.slice(0, HOSTS_NAMED).map((site) => site.replace(/^\w+:\/\//, ''));
  return hosts.join(', ') + (sites.length > HOSTS_NAMED ? ` and ${sites.length - HOSTS_NAMED} more` : '');
}

/** `remembered` are the options in `stored`, once read. */
export async function openTrust(store: Store, stored: unknown, remembered: Choices, given: Given): Promise<Trust> {
  const sites = new Set((await store.frontier.roots()).filter((root) => root.given).map(seedSiteOf));
  const statement = await readStatement(store);
  const typed = given.seeds.map(seedSiteOf);
  const ownSites = new Set([...(statement?.ownSites ?? []), ...typed]);
  const typedUrls = [...given.seeds, ...namedUrlsIn(given.choices).map((url) => ({ url }))];
  const ownUrls = new Set([...(statement?.ownUrls ?? []), ...typedUrls.map(urlDigest)]);
  const known = new Set([...(statement?.sites ?? []), ...typed]);
  const digests = [...sites].every((site) => known.has(site)) ? (statement?.options ?? []) : [];
  const verified = signedIn(remembered).filter((name) => digests.includes(optionDigest(name, stored)));
  const isOwn = (name: string) =>
    name in given.choices || signedIn(given.choices).includes(name) || verified.includes(name);

  return {
    checkOptions(used = () => true) {
      const foreign = guardedIn(remembered).filter((name) => used(name) && !isOwn(name));
      if (foreign.length > 0) throw notGivenHere(foreign, remembered);
    },

    checkSeeds(choices, notify) {
      const flag = looseSecretIn(choices);
      if (!flag) return () => true;
      const named = (choices.authHost ?? []).map(compileHostPattern);
      const foreign = [...sites].filter((site) => !ownSites.has(site) && !named.some((fits) => fits(new URL(site))));
      const [only] = sites.size === 1 && typed.length + named.length === 0 ? foreign : [];
      // Whoever types a secret for a folder of one site means that site. A database may be rewritten at any time.
      if (only && !store.cluster && looseSecretIn(given.choices)) {
        ownSites.add(only);
        notify(`${flag} goes to ${hostsOf(foreign)}, the site that this store starts from.`);
      } else if (foreign.length > 0) {
        const cause = `this store starts from ${hostsOf(foreign)}, and cannot show that you chose that on this machine`;
        if (foreign.length === sites.size && typed.length + named.length === 0)
          throw usageError(`${cause}; name each host that may be sent ${flag} with --auth-host`);
        notify(`No secret goes to some start addresses unless --auth-host names them: ${cause}.`);
      }
      return (seed) => ownSites.has(seedSiteOf(seed));
    },

    owns: (name) => verified.includes(name),

    isOwnUrl: (url) => ownUrls.has(urlDigest({ url })),

    sign: (options) =>
      writeStatement(store, {
        options: [
          // These stand until the new options are written, which a run that is refused never does.
          ...verified.map((name) => optionDigest(name, stored)),
          ...signedIn(options).flatMap((name) => (isOwn(name) ? optionDigest(name, options) : [])),
        ],
        sites: [...sites, ...typed],
        ownSites: [...sites, ...typed].filter((site) => ownSites.has(site)),
        ownUrls: [...ownUrls],
        buckets: [...(statement?.buckets ?? []), ...(isOwn('bodies') ? bucketIn(options) : [])],
      }),
  };
}
