// The only file that names features. Take one out of the list, and it is gone with its options.
// Every command loads these for their options, so each loads its own work only when a job opens it.

import type { OptionTable } from '../config/options/spec.ts';
import { archive } from '../features/archive/index.ts';
import { auth } from '../features/auth/index.ts';
import { boilerplate } from '../features/boilerplate/index.ts';
import { bucket } from '../features/bucket/index.ts';
import { cluster } from '../features/cluster/index.ts';
import { dedup } from '../features/dedup/index.ts';
import { fields } from '../features/fields/index.ts';
import { focus } from '../features/focus/index.ts';
import { linkRules } from '../features/link-rules/index.ts';
import { outages } from '../features/outages/index.ts';
import { patterns } from '../features/patterns/index.ts';
import { plugins } from '../features/plugins/index.ts';
import { recrawl } from '../features/recrawl/index.ts';
import { sitemaps } from '../features/sitemaps/index.ts';
import { traps } from '../features/traps/index.ts';
import { walls } from '../features/walls/index.ts';
import type { Feature } from '../pipeline/feature.ts';

/** Their hooks are called in this order. */
export const ASSEMBLY = [
  archive,
  recrawl,
  outages,
  auth,
  walls,
  linkRules,
  plugins,
  fields,
  dedup,
  boilerplate,
  traps,
  patterns,
  focus,
  bucket,
  cluster,
  sitemaps,
] as const;

/** Each feature sees all settings, and is typed to use only the core's and its own. */
export const FEATURES = ASSEMBLY as readonly unknown[] as readonly Feature<OptionTable, unknown>[];
