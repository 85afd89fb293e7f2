import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { unbracketed } from './address.ts';
import { isPrivateAddress } from './private-address.ts';

export const ONLY_PRIVATE_ADDRESSES = 'ONLY_PRIVATE_ADDRESSES';

/** Hands a socket nothing but public addresses, so that no later DNS answer can differ from the one checked. */
export const lookupPublic: LookupFunction = (hostname, options, done) => {
  lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    const addresses = found.filter(({ address }) => !isPrivateAddress(address));
    const [first] = addresses;
    if (!first) done(Object.assign(new Error(`${hostname} is private`), { code: ONLY_PRIVATE_ADDRESSES }), []);
    else if (options.all) done(null, addresses);
    else done(null, first.address, first.family);
  });
};

export function resolveHost(hostname: string): Promise<string[]> {
  if (!hostname) return Promise.resolve([]);
  return new Promise((resolve) => {
    lookup(unbracketed(hostname), { all: true }, (error, found) => {
      resolve(error ? [] : found.map(({ address }) => address));
    });
  });
}
