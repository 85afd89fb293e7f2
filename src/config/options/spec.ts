// What a table says of each option.
import type { ValueKind } from './values.ts';

export const OPTION_GROUPS = [
  'Start',
  'Scope',
  'Limits',
  'Order',
  'Scripts',
  'Pace',
  'Identity',
  'Guards',
  'Content',
  'Focus',
  'Freshness',
] as const;

export interface OptionSpec {
  group: (typeof OPTION_GROUPS)[number];
  kind: ValueKind<never, unknown>;
  help: string;
  /** As a user would type it. */
  default?: unknown;
  /** A config's `sites` may set it for some hosts. */
  site?: boolean;
  /** It applies to a single page, so `get` takes it. */
  page?: boolean;
  /** While it is set, these take the place of other options' defaults. */
  implies?: Record<string, unknown>;
  /** It lists hosts or URLs for which this switch is on. */
  turnsOn?: string;
  /** It names a file, a program or a plug-in, always or for some values as typed. The HTTP API refuses those. */
  local?: true | ((typed: string) => boolean);
  /** It opens a way to private addresses, so the HTTP API takes it only under `serve --allow-private`. */
  reaches?: true;
  /** Its URLs are fetched, and the HTTP API checks them as it does seeds. */
  fetched?: true;
  /** It lifts a guard or is sent as a login, so a store's word for it is not enough. */
  guarded?: true;
  /** It is a login that does not name its site, and so goes to the seeds' hosts. */
  forSeeds?: true;
  /** It gives the crawl a session's cookies. */
  startsSession?: true;
  /** It is used only to report a recrawl, which no worker does. */
  reports?: true;
  /** A store does not remember such a value. */
  holdsSecret?(value: never): boolean;
  /** The part of a value that a store remembers, where that is not all. */
  remembered?(value: never): unknown;
}

export type OptionTable = Record<string, OptionSpec>;

export const forSites = { site: true } as const;
export const forPages = { site: true, page: true } as const;

/** The options of a table as users give them. With `Mark`, only those that have it. */
export type InputsOf<Table extends OptionTable, Mark = unknown> = {
  -readonly [Name in keyof Table as Table[Name] extends Mark ? Name : never]?: Parameters<
    Table[Name]['kind']['read']
  >[0];
};

/** Options after reading, with their defaults. Durations are milliseconds, sizes are bytes, and no limit is Infinity. */
export type SettingsOf<Table extends OptionTable> = {
  -readonly [Name in keyof Table]:
    | ReturnType<Table[Name]['kind']['read']>
    | (Table[Name] extends { default: unknown } ? never : undefined);
};

/** `none` clears an option that a store remembers. */
export const isChosen = (value: string | undefined): value is string => value !== undefined && value !== 'none';

export const isSet = (value: unknown): boolean => [value].flat().some((item) => item && item !== 'none');

/** The options of a table that have a mark and are set in `values`, each with its value. */
export const setAmong = (table: OptionTable, mark: keyof OptionSpec, values: object): [string, unknown][] =>
  Object.entries(values).filter(([name, value]) => table[name]?.[mark] && isSet(value));

/**
 * Whether a store's value applies only for the user who gave it.
 * `--seeds-from` reaches no further than a seed does, and of a topic file a store has only the words.
 */
export const isGuarded = ({ local, guarded, reaches, group }: OptionSpec): boolean =>
  local === true || guarded === true || (reaches === true && group !== 'Start');

/** An empty value takes an option back to its default, and so does `none` for a list that has no such item. */
export function readOrClear({ kind, default: usual }: OptionSpec, input: unknown): unknown {
  // A list reads it as no item, which is not the default of every list.
  if (input === '' && kind.repeats && typeof usual === 'string') return undefined;
  try {
    return kind.read(input as never);
  } catch (error) {
    if (input === '' || input === null || (input === 'none' && Array.isArray(usual))) return undefined;
    throw error;
  }
}

export const kebabCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** A switch that is on by default is spelled by its opposite. */
export const flagOf = (name: string, spec: OptionSpec): string =>
  `--${spec.default === true ? 'no-' : ''}${kebabCase(name)}`;
