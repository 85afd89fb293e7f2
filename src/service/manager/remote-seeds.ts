// Which seeds a remote caller may give. A seed is trusted with secrets, and may be private.

import { setAmong } from '../../config/options/spec.ts';
import { usageError } from '../../core/errors.ts';
import { parseSeed } from '../../core/seed.ts';
import { siteOf } from '../../core/url.ts';
import { OPTIONS, readChoices } from '../../engine/options.ts';
import { createResolver } from '../../fetch/dns.ts';
import { isPrivateAddress } from '../../fetch/private-address.ts';
import { unbracketed } from '../../fetch/url.ts';
import type { Store } from '../../store/store.ts';
import type { RemotePolicy } from './remote-options.ts';

const seedUrlsOf = (urls: string[]) => urls.map((url) => new URL(parseSeed(url).url));
const schemeAndSiteOf = (url: URL) => url.protocol + siteOf(url.host);

export async function refusePrivate(urls: string[], { isExposed, allowPrivate }: RemotePolicy): Promise<void> {
  const hostnames = new Set(seedUrlsOf(urls).map((url) => url.hostname));
  if (!isExposed || allowPrivate) return;
  const { resolve } = createResolver();
  for (const hostname of hostnames) {
    const addresses = await resolve(hostname);
    if (addresses.length === 0)
      throw usageError(`${hostname} is not a name that the server can find`, {
        code: 'unknown-host',
        values: { host: hostname },
      });
    if ([unbracketed(hostname), ...addresses].some(isPrivateAddress)) {
      throw usageError(`${hostname} is a private address; beyond loopback, that needs serve --allow-private`, {
        code: 'private-seed',
        values: { host: hostname },
      });
    }
  }
}

export async function refuseToShareSecrets(urls: string[], store: Store): Promise<void> {
  const { secrets = [], options } = await store.readState();
  // A file of cookies may be a whole browser's, and a seed is given its own host's.
  const hasCookies = setAmong(OPTIONS, 'forSeeds', readChoices(options ?? {})).length > 0;
  if (!hasCookies && !secrets.some((name) => ['auth', 'header', 'sites'].includes(name))) return;
  const given = (await store.frontier.roots()).filter((root) => root.given);
  const known = new Set(given.map((root) => schemeAndSiteOf(new URL(root.url))));
  const unknown = seedUrlsOf(urls).find((url) => !known.has(schemeAndSiteOf(url)));
  if (unknown)
    throw usageError(`this crawl has a password, a header or cookies, which ${unknown.host} would be sent too`, {
      code: 'secret-for-other-host',
      values: { host: unknown.host },
    });
}
