// The options that belong to no feature. The flags, the config file, the library and the reference in the docs all come
// from this table and the features' own.

import { VERSION } from '../../base/package.ts';
import { RESOURCE_TYPES } from '../../core/resource-type.ts';
import { withoutPassword } from '../../core/store-location.ts';
import * as content from './content.ts';
import { indexAddress } from './index-address.ts';
import * as secrets from './secrets.ts';
import type { OptionTable, SettingsOf } from './spec.ts';
import { forPages, forSites, isSet } from './spec.ts';
import * as values from './values.ts';

const { count, duration, globs, limit, listOf, oneOf, onOff, text } = values;

// biome-ignore format: one option reads best as two lines
export const CORE_OPTIONS = {
  seedsFrom: { group: 'Start', kind: values.urls, default: [], reaches: true,
    help: 'start from the outside links of this page, such as a directory or a list of results' },

  scope: { group: 'Scope', kind: oneOf('prefix', 'host', 'domain', 'any'), default: 'prefix',
    help: "how far from a seed to go: its folder, its host, its domain, or anywhere" },
  domains: { group: 'Scope', kind: listOf(values.domainSuffix), default: [], implies: { scope: 'any' },
    help: 'only hosts under these suffixes, such as .cn; implies --scope any' },
  networks: { group: 'Scope', kind: listOf(values.network), default: [], implies: { scope: 'any' },
    help: 'only hosts in these IP ranges; implies --scope any' },
  include: { group: 'Scope', kind: globs, default: [], ...forSites,
    help: 'only URLs that match one of these patterns' },
  exclude: { group: 'Scope', kind: globs, default: [], ...forSites,
    help: 'no URL that matches one of these patterns' },
  keep: { group: 'Scope', kind: globs, default: [], ...forSites,
    help: 'store only pages that match one of these patterns, and read the others for their links' },
  keepOut: { group: 'Scope', kind: globs, default: [],
    help: 'no URL that matches, not even a seed; remove adds its patterns here' },
  follow: { group: 'Scope', kind: listOf(content.source, { commas: false }), default: [], ...forSites,
    help: 'only links in this region of a page, such as css:.results' },
  types: { group: 'Scope', kind: listOf(oneOf(...RESOURCE_TYPES), { placeholder: 'LIST' }), default: 'html,document', ...forSites,
    help: `what to store, of ${RESOURCE_TYPES.join(', ')}` },

  depth: { group: 'Limits', kind: limit(count(0)), default: 'none', ...forSites,
    help: 'the most links away from a seed' },
  maxPages: { group: 'Limits', kind: limit(count(1)), default: 'none',
    help: 'stop when the store holds this many pages' },
  maxPagesPerHost: { group: 'Limits', kind: limit(count(1)), default: 'none', ...forSites,
    help: 'the most pages to store from one host' },
  maxRequests: { group: 'Limits', kind: limit(count(1)), default: 'none',
    help: 'stop this run after so many requests of any kind' },
  maxTime: { group: 'Limits', kind: limit(duration(1)), default: 'none',
    help: 'stop this run after so long' },
  maxSize: { group: 'Limits', kind: values.size, default: '50MB', ...forPages,
    help: 'the largest body to accept, once unpacked' },

  strategy: { group: 'Order', kind: oneOf('bfs', 'dfs', 'best'), default: 'bfs',
    help: 'breadth first, depth first, or the most promising link first, as a topic implies' },

  render: { group: 'Scripts', kind: oneOf('auto', 'never', 'light', 'browser'), default: 'auto', ...forPages,
    help: "whether and where to run pages' scripts" },
  explore: { group: 'Scripts', kind: onOff, default: true, ...forPages,
    help: 'never click, choose or scroll' },
  warmPages: { group: 'Scripts', kind: onOff, default: true, site: true,
    help: 'load every route of an app afresh' },
  maxActions: { group: 'Scripts', kind: count(1, 100_000), default: 100, ...forPages,
    help: 'the most clicks, choices and scrolls on one page' },
  form: { group: 'Scripts', kind: secrets.file, page: true, local: true,
    help: 'a file that names a search form and the values to try in it' },
  thirdParty: { group: 'Scripts', kind: onOff, default: true, ...forPages,
    help: 'let scripts load nothing from another registrable domain' },
  waitFor: { group: 'Scripts', kind: text('SELECTOR'), ...forPages,
    help: 'a page is not done until this CSS selector matches' },
  browser: { group: 'Scripts', kind: text('PATH|ws://…'), page: true, local: true, holdsSecret: secrets.isPrivateEndpoint,
    help: 'the browser to use: a program, or a remote one (default: the installed Chromium, Chrome or Edge)' },
  scriptTimeout: { group: 'Scripts', kind: duration(1), default: '10s', ...forPages,
    help: "how long one page's scripts may run, not counting waits" },

  concurrency: { group: 'Pace', kind: count(1, 1000), default: 32,
    help: 'pages in progress at once; best first halves the default' },
  perHost: { group: 'Pace', kind: count(1, 1000), ...forPages,
    help: 'requests at once to one host (default: 2, or 8 on loopback)' },
  delay: { group: 'Pace', kind: duration(0), ...forPages,
    help: "the pause between requests to one host (default: follows the host's response time; none on loopback)" },
  hours: { group: 'Pace', kind: values.hours, ...forSites,
    help: 'fetch pages only in these hours of local time' },
  timeout: { group: 'Pace', kind: duration(1), default: '30s', ...forPages,
    help: 'how long one request may take, to its last byte' },
  retries: { group: 'Pace', kind: count(0, 100), default: 2, ...forPages,
    help: 'further tries after a failure that may pass' },

  userAgent: { group: 'Identity', kind: text('TEXT', 'one line of ASCII text', /^[ -~]+$/), default: `Mozilla/5.0 (compatible; nephila/${VERSION})`, ...forPages,
    help: 'the User-Agent header, and what scripts see' },
  contact: { group: 'Identity', kind: text('EMAIL', 'an email address', /^[!-~]+@[!-~]+$/), ...forPages,
    help: 'the From header, so that a site can reach you' },
  locale: { group: 'Identity', kind: values.locale, default: 'en-US', ...forPages,
    help: 'the Accept-Language header, and what scripts see' },
  header: { group: 'Identity', kind: secrets.headers, default: [], ...forPages, guarded: true, forSeeds: true, holdsSecret: isSet,
    help: "a header for the seeds' hosts, such as a token" },
  auth: { group: 'Identity', kind: secrets.account, ...forPages, guarded: true, forSeeds: true, holdsSecret: isSet,
    help: 'an account for Basic or Digest authentication, or for FTP' },
  authHost: { group: 'Identity', kind: listOf(secrets.hostPattern), default: [], page: true, reaches: true,
    help: 'another host that may be sent secrets, such as that of a single sign-on' },
  proxy: { group: 'Identity', kind: secrets.proxies, ...forPages, reaches: true, holdsSecret: secrets.haveAccount,
    help: 'an HTTP, HTTPS or SOCKS5 proxy; several take turns (default: from https_proxy and the like)' },
  proxyList: { group: 'Identity', kind: secrets.file, page: true, local: true,
    help: 'a file of proxies that take turns, one on each line' },

  ignoreRobots: { group: 'Guards', kind: onOff, default: false, ...forPages,
    help: 'disregard robots.txt, robots meta tags and X-Robots-Tag' },
  ignoreRobotsFor: { group: 'Guards', kind: globs, default: [], page: true, turnsOn: 'ignoreRobots',
    help: 'the same, only for hosts or URLs that match' },
  ignoreNoindex: { group: 'Guards', kind: onOff, default: false, ...forSites,
    help: 'store pages that ask not to be indexed' },
  ignoreWalls: { group: 'Guards', kind: onOff, default: false, ...forPages,
    help: 'take bot checks, consent forms, logins and notices of maintenance as they come, and a mass change at once' },
  allowAction: { group: 'Guards', kind: globs, default: [], ...forPages, guarded: true,
    help: 'fetch URLs that match, although they might change the site' },
  insecure: { group: 'Guards', kind: onOff, default: false, ...forPages, guarded: true,
    help: 'accept any TLS certificate' },
  allowPrivate: { group: 'Guards', kind: onOff, default: false, ...forPages, reaches: true,
    help: "reach private and loopback addresses beyond a seed's own host and port" },
  publicOnly: { group: 'Guards', kind: onOff, default: false, page: true,
    help: 'refuse even a seed at a private address, for seeds that someone else chose' },

  field: { group: 'Content', kind: content.fields, default: [], ...forPages,
    help: 'a field from css:SELECTOR[@attribute], between:START...END or json:PATH, then any | number, | date or | regex:PATTERN; NAME[] takes every match' },
  rows: { group: 'Content', kind: content.rows, ...forPages,
    help: 'read the fields in each element that matches, or each value at json:PATH, as rows' },
  rowKey: { group: 'Content', kind: text('FIELD'), ...forPages,
    help: 'rows with the same value in this field are one row, across pages and refreshes' },
  main: { group: 'Content', kind: content.optionalSelector, ...forPages,
    help: 'where the main content is (default: found for each page)' },
  remove: { group: 'Content', kind: listOf(content.selector, { commas: false }), default: [], ...forPages,
    help: 'leave these elements out of the main content' },
  comments: { group: 'Content', kind: onOff, default: false, ...forPages,
    help: "keep readers' comments in the main content" },
  deferIndex: { group: 'Content', kind: onOff, default: false,
    help: 'leave the search index to be built at the first search' },
  index: { group: 'Content', kind: indexAddress, local: true, remembered: withoutPassword,
    help: 'keep the search index in OpenSearch, at http(s)://HOST/PREFIX' },
} as const satisfies OptionTable;

export type Settings = SettingsOf<typeof CORE_OPTIONS>;

/** `Own` are the settings of a feature. */
export interface CrawlSettings<Own = unknown> {
  overall: Settings & Own;
  /** With the overrides of every `sites` entry that fits, the narrowest last, and then of every rule that matches. */
  at(url: URL): Settings & Own;
}

/** Only what the user chose, which is what a store remembers. */
export type Choices<Own = unknown> = Partial<Settings & Own> & {
  sites?: Record<string, Partial<Settings & Own>>;
  rules?: (Partial<Settings & Own> & { match: string[] })[];
};
