import { within } from '../model/errors.ts';
import { readChoices } from '../model/options/read.ts';
import type { Choices, Options, SiteOptions } from '../model/options/schema.ts';
import { overlay } from '../model/options/settings.ts';
import { onOff, text } from '../model/options/values.ts';
import { parseStart, type Start } from '../model/start.ts';
import { readSeeds } from './seeds.ts';

export interface SharedOptions {
  /** A JSON or YAML file of options. Those given directly win. */
  config?: string;
  /** Overrides for hosts that match a pattern. */
  sites?: Record<string, SiteOptions>;
  signal?: AbortSignal;
}

export interface CrawlOptions extends Options, SharedOptions {
  /** The folder to crawl into or resume. Without one, the crawl uses a temporary store. */
  store?: string;
  /** A file of start addresses, one on each line. */
  seeds?: string;
  /** Take start addresses that the store does not have yet. */
  add?: boolean;
}

export type Addresses = string | URL | readonly (string | URL)[];

/** All that the user asked for, read from arguments and files, and checked. */
export interface CrawlRequest {
  starts: Start[];
  choices: Choices;
  store?: string;
  add: boolean;
}

const path = (name: string, input: string | undefined) =>
  input === undefined ? undefined : within(name, () => text('PATH', 'a path').read(input));

export async function readRequest(addresses: Addresses, options: CrawlOptions): Promise<CrawlRequest> {
  const { config: configPath, seeds, store, add = false, signal: _, ...given } = options;
  const choices = readChoices(given);
  const configFile = path('config', configPath);
  const config = configFile ? (await import('./config.ts')).readConfig(configFile) : undefined;

  const seedsFile = path('seeds', seeds);
  const direct = [...[addresses].flat().map(parseStart), ...(seedsFile ? readSeeds(seedsFile) : [])];
  const fromConfig = () => [...(config?.starts ?? []), ...(config?.seeds ? readSeeds(config.seeds) : [])];
  return {
    starts: direct.length > 0 ? direct : fromConfig(),
    choices: overlay(config?.choices ?? {}, choices),
    store: path('store', store) ?? config?.store,
    add: within('add', () => onOff.read(add)),
  };
}
