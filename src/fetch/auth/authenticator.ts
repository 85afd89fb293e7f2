// Answers Basic and Digest challenges, and remembers each origin's so that later requests need no second trip.
import { LRUCache } from 'lru-cache';
import type { Account } from '../../model/access.ts';
import type { Exchange } from '../../model/exchange.ts';
import { requestTarget } from '../address.ts';
import { type Challenge, parseChallenges } from './challenge.ts';
import { digestAuthorization, strongestDigest } from './digest.ts';

const MAX_ORIGINS = 10_000;
/** A nonce can go stale, or be used up by a neighbour, between the challenge and the answer. */
const MAX_CHALLENGES = 3;

type Method = { digest?: Challenge; uses: number };

export type Authenticator = (
  request: { url: URL; method: string; body?: Uint8Array },
  account: Account,
  /** `authorize` is to be called as the request leaves, so that a nonce's uses are counted in order. */
  attempt: (authorize: () => string | undefined) => Promise<Exchange>,
) => Promise<Exchange>;

export function createAuthenticator(): Authenticator {
  const methods = new LRUCache<string, Method>({ max: MAX_ORIGINS });

  return async ({ url, method, body }, account, attempt) => {
    let own: Method | undefined;
    let used: Method | undefined;
    const authorize = () => {
      // In the clear, a password waits to be asked for: a server that wants Digest must never see it.
      used = own ?? methods.get(url.origin) ?? (url.protocol === 'https:' ? { uses: 0 } : undefined);
      if (!used) return undefined;
      if (!used.digest) return `Basic ${Buffer.from(`${account.user}:${account.password}`).toString('base64')}`;
      return digestAuthorization(used.digest, account, {
        method,
        body,
        target: requestTarget(url),
        count: ++used.uses,
      });
    };

    for (let challenged = 0; ; challenged++) {
      const exchange = await attempt(authorize);
      if (exchange.kind !== 'answer' || exchange.status !== 401 || challenged === MAX_CHALLENGES) {
        if (own) methods.set(url.origin, own);
        return exchange;
      }
      const challenges = parseChallenges(exchange.headers['www-authenticate']);
      const digest = strongestDigest(challenges);
      const takesBasic = challenges.length === 0 || challenges.some(({ scheme }) => scheme === 'basic');
      const isStale = digest?.parameters.get('stale')?.toLowerCase() === 'true';
      const isWorthAnother = digest ? !own?.digest || isStale : takesBasic && (!used || used.digest !== undefined);
      if (!isWorthAnother) return exchange;
      own = { digest, uses: 0 };
    }
  };
}
