// What another program may aim the server at. It may be steered by a hostile page, so no URL of its is trusted as a seed is.

import { mayHoldSecret } from '../../core/access.ts';
import { quoted, usageError } from '../../core/errors.ts';
import { createSafety } from '../../core/safety/index.ts';
import { parseSeed, type Seed } from '../../core/seed.ts';
import { isLoopback } from '../../core/url.ts';
import type { Options } from '../../engine/options.ts';
import { createResolver } from '../../fetch/dns.ts';
import { isPrivateAddress } from '../../fetch/private-address.ts';
import { unbracketed } from '../../fetch/url.ts';
import { type RemotePolicy, readOptions } from '../manager/remote-options.ts';
import { CallError } from './errors.ts';

const privateHost = ({ hostname }: URL) =>
  new CallError('private-address', `${hostname} is a private address, which needs a server with --allow-private`);

export const mayBeLogin = (headers: Record<string, string> = {}): boolean =>
  mayHoldSecret(Object.fromEntries(Object.keys(headers).map((name) => [name.toLowerCase(), ''])));

/** These checks only make for a quick and clear refusal. The fetcher guards each request, after redirects and DNS. */
export class Guard {
  readonly #policy: RemotePolicy;

  constructor(policy: RemotePolicy) {
    this.#policy = policy;
  }

  /** No secret of the server's comes with them, and they replace what a crawl remembers of private addresses. */
  options(given: Options): Options {
    const { allowPrivate } = this.#policy;
    const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
    return { ...readOptions(defined, this.#policy), allowPrivate, publicOnly: !allowPrivate };
  }

  /** Any web address that may be sent a request. */
  url(typed: string): Seed {
    const seed = parseSeed(typed);
    const url = new URL(seed.url);
    if (url.protocol === 'ftp:') throw usageError(`${quoted(typed)} is not an http or https address`);
    const isPrivate = isLoopback(url.hostname) || isPrivateAddress(unbracketed(url.hostname));
    if (isPrivate && !this.#policy.allowPrivate) throw privateHost(url);
    return seed;
  }

  /** One that may be read, with these headers, without changing its site. */
  page(typed: string, headers?: Record<string, string>): Seed {
    const seed = this.url(typed);
    const safety = createSafety({ isLoggedIn: () => mayBeLogin(headers), allowedAt: () => [], formFields: [] });
    const risk = safety.ofLink({ url: new URL(seed.url), ignoresTokens: true });
    if (risk) throw new CallError('action', `${seed.url} is not fetched. ${risk.detail}`);
    return seed;
  }

  /** For work that would fail only after its call has been answered. */
  async lookUp(href: string): Promise<void> {
    if (this.#policy.allowPrivate) return;
    const url = new URL(href);
    const addresses = await createResolver().resolve(url.hostname);
    if (addresses.length > 0 && addresses.every(isPrivateAddress)) throw privateHost(url);
  }
}
