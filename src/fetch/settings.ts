import type { Access } from '../core/access.ts';
import type { HeaderMap, HostSlots } from '../core/fetch.ts';
import type { Safety } from '../core/safety/index.ts';

export interface RequestSettings {
  userAgent: string;
  /** An e-mail address for the `From` header. */
  contact?: string;
  locale: string;
  /** Milliseconds for the whole request, without its wait for a slot. */
  timeout: number;
  retries: number;
  /** Unpacked bytes. */
  maxSize: number;
  ignoreRobots: boolean;
  allowPrivate: boolean;
  insecure: boolean;
  /** Whether a page may load from other registrable domains. */
  thirdParty: boolean;
}

export interface FetcherOptions {
  hostSlots: HostSlots;
  access: Access;
  /** Absent for a fetcher that only posts where the user said. */
  safety?: Safety;
  settingsFor(url: URL): RequestSettings;
  /** Whether this is a seed's own host and port, or one named in an option, which may be private. */
  isSeedHost(url: URL): boolean;
  /** Hears the headers of each request that has a secret, and the cookies that its response sets. */
  onCredentials?(headers: HeaderMap, cookieLines: string[]): void;
}
