import { isIP } from 'node:net';
import { limit, period } from '../config/options/values.ts';
import { wholeNumber } from '../config/whole-number.ts';
import { quoted, usageError, within } from '../core/errors.ts';
import { isLoopback } from '../core/url.ts';

export interface ServeOptions {
  store: string;
  /** Serve only this crawl. */
  name?: string;
  port: string | number;
  host?: string;
  /** Names by which a proxy or other machines reach the server. */
  allowHost?: string[];
  /** More sites on which the box of a published search shows results. */
  allowOrigin?: string[];
  token?: string;
  searchOnly?: boolean;
  showRestricted?: boolean;
  allowPrivate?: boolean;
  /** How long a job of Firecrawl's API is kept after its end. */
  keepJobs?: string | number;
  words?: string;
}

export interface ServerSettings {
  host: string;
  port: number;
  /** Other machines can reach it. */
  isExposed: boolean;
  /** Beside loopback's own, as a `Host` header has them. */
  names: string[];
  /** The hosts of `--allow-origin`, or `*`. */
  origins: string[];
  token?: string;
  searchOnly: boolean;
  allowPrivate: boolean;
  jobLifetimeMs: number;
}

const SHORTEST_TOKEN = 16;

/** A host name or an IP address, which may have been pasted with its scheme. */
function hostOf(flag: string, typed: string): URL {
  const text = isIP(typed) === 6 ? `[${typed}]` : typed.trim();
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (url && /^[\w.:[\]-]+$/.test(url.host) && !url.username) return url;
  throw usageError(`${flag}: expected a host name or an IP address, not ${quoted(typed)}`);
}

export function readSettings(options: ServeOptions): ServerSettings {
  const { token, searchOnly = false, allowPrivate = false, keepJobs = '24h' } = options;
  if (options.showRestricted && !searchOnly)
    throw usageError('--show-restricted is for --search-only; the console shows every page');
  if (options.allowOrigin && !searchOnly)
    throw usageError('--allow-origin is for --search-only; no other site may read the console');
  const { hostname, port } = hostOf('--host', options.host ?? '127.0.0.1');
  if (port) throw usageError('--host takes no port; give that with --port');
  const named = (options.allowHost ?? [])
    .flatMap((list) => list.split(','))
    .map((name) => hostOf('--allow-host', name));
  const isExposed = !isLoopback(hostname) || named.some((url) => !isLoopback(url.hostname));
  if (token !== undefined && !(/^[!-~]+$/.test(token) && token.length >= SHORTEST_TOKEN)) {
    throw usageError(`the token must be ${SHORTEST_TOKEN} or more ASCII characters, with no space`);
  }
  if (isExposed && !searchOnly && token === undefined) {
    throw usageError('beyond loopback the console needs a token; set NEPHILA_TOKEN or --token, or add --search-only');
  }
  return {
    host: hostname.replace(/[[\]]/g, ''),
    port: wholeNumber('--port', options.port, 65_535),
    names: [hostname, ...named.map((url) => url.host)],
    origins: (options.allowOrigin ?? [])
      .flatMap((list) => list.split(','))
      .map((site) => (site === '*' ? site : hostOf('--allow-origin', site).host)),
    isExposed,
    token,
    searchOnly,
    allowPrivate,
    jobLifetimeMs: within('--keep-jobs', () => limit(period).read(keepJobs === 'forever' ? 'none' : keepJobs)),
  };
}
