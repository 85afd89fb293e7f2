import { readCrawlName } from '../config/crawl-name.ts';
import { overlay } from '../config/options/settings.ts';
import { isChosen } from '../config/options/spec.ts';
import { onOff, text } from '../config/options/values.ts';
import { readProxyList } from '../config/proxies.ts';
import type { CrawlRequest } from '../config/request.ts';
import { readGivenSeeds, readSeeds } from '../config/seeds/index.ts';
import { withVariables } from '../config/variables.ts';
import { usageError, within } from '../core/errors.ts';
import type { Plugin } from '../core/plugin.ts';
import { parseSeed } from '../core/seed.ts';
import { FEATURES } from './assemble.ts';
import type { Options, SiteOptions } from './options.ts';
import { OPTIONS, readChoices } from './options.ts';

export interface SharedOptions {
  /** A JSON or YAML file of options. Those given directly win. */
  config?: string;
  /** Overrides for hosts that match a pattern. */
  sites?: Record<string, SiteOptions>;
  /** Overrides for URLs that match a pattern. Of several that match, the later wins. */
  rules?: readonly (SiteOptions & { match: string | readonly string[] })[];
  /** They run after those of any `plugin` files. */
  plugins?: readonly Plugin[];
  signal?: AbortSignal;
}

export interface CrawlOptions extends Options, SharedOptions {
  /** The folder or `postgres://` URL to crawl into or resume. Without one, the crawl uses a temporary store. */
  store?: string;
  /** Which of the store's crawls it is. By default `default`, or to resume, the store's only one. */
  name?: string;
  /** Erase the crawl, and start it again. */
  fresh?: boolean;
  /** A file of seeds, one on each line, or `-` for standard input. */
  seeds?: string;
  /** Take seeds that the store does not have yet. */
  add?: boolean;
  /** In a PostgreSQL store: set the crawl up, and leave it to workers. */
  detach?: boolean;
}

export type Addresses = string | URL | readonly (string | URL)[];

const path = (name: string, input: string | undefined) =>
  input === undefined ? undefined : within(name, () => text('PATH', 'a path').read(input));

/** They are read again when they are needed. A mistake in one is told now, before a store is made. */
export async function checkFiles(request: CrawlRequest): Promise<void> {
  const { proxyList, form, render } = request.choices;
  if (isChosen(proxyList)) readProxyList(proxyList);
  if (isChosen(form) && render === 'never')
    throw usageError('--form needs an engine to fill it in; leave out --render never');
  if (isChosen(form)) (await import('../config/form-file.ts')).readFormFile(form);
  for (const feature of FEATURES) await feature.read?.(request);
}

export async function readRequest(urls: Addresses, options: CrawlOptions): Promise<CrawlRequest> {
  const {
    config: configPath,
    seeds: seedsPath,
    store,
    name,
    fresh = false,
    add = false,
    detach = false,
    plugins,
    signal: _,
    ...given
  } = options;
  const choices = readChoices(given);
  const configFile = path('config', configPath);
  const config = configFile ? (await import('../config/config-file.ts')).readConfig(OPTIONS, configFile) : undefined;

  const seedsFile = path('seeds', seedsPath);
  const direct = [...[urls].flat().map(parseSeed), ...(seedsFile ? await readGivenSeeds(seedsFile) : [])];
  const fromConfig = () => [...(config?.urls ?? []), ...(config?.seeds ? readSeeds(config.seeds) : [])];
  const seeds = direct.length > 0 ? direct : fromConfig();
  const request: CrawlRequest = {
    seeds: seeds.map(({ account: _, ...seed }) => seed),
    choices: withVariables(overlay(config?.choices ?? {}, choices)),
    plugins,
    passwords: Object.fromEntries(
      seeds.flatMap(({ url, account }) => (account ? [[new URL(url).origin, account]] : [])),
    ),
    store: path('store', store) ?? config?.store,
    name: name === undefined ? config?.name : readCrawlName(name),
    fresh: within('fresh', () => onOff.read(fresh)),
    add: within('add', () => onOff.read(add)),
    detach: within('detach', () => onOff.read(detach)),
  };
  await checkFiles(request);
  return request;
}
