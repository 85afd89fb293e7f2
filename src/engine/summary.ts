import type { RefreshCounts } from '../core/change.ts';
import type { Reason, WarningCode } from '../core/outcome.ts';
import type { Ending, FocusReport, Progress } from '../core/progress.ts';
import type { ArchiveReport } from '../core/resource.ts';
import type { Scope } from '../frontier/scope.ts';
import type { FeatureReport } from '../pipeline/feature.ts';
import type { Store, UrlCount } from '../store/store.ts';
import { FEATURES } from './assemble.ts';

export function countsOf({ refresh, added: stored }: Progress): RefreshCounts {
  const { added = stored, changed = 0, unchanged = 0, gone = 0, failed = 0 } = refresh ?? {};
  return { added, changed, unchanged, gone, failed };
}

/** URLs on the crawl's own sites that an option would take. */
export interface LeftOut {
  reason: Reason;
  count: number;
  flag: string;
  /** For traps: about how many pages lie behind those URLs. */
  pages?: number;
}

export interface Summary extends Progress {
  /** Null for a temporary store. */
  store: string | null;
  ending: Ending;
  /** Null while the same call would carry on. */
  finishedAt: string | null;
  /** An earlier run had finished the crawl, and this one fetched nothing. */
  alreadyFinished: boolean;
  /** How many stored pages carry each kind of warning. */
  warnings: Partial<Record<WarningCode, number>>;
  leftOut: LeftOut[];
  /** Null without a topic. */
  focus: FocusReport | null;
  /** The resources that `--archive` has kept. Null if there are none. */
  archive: ArchiveReport | null;
}

const FLAGS: Partial<Record<Reason, string>> = {
  depth: '--depth',
  'host-limit': '--max-pages-per-host',
  type: '--types',
  excluded: '--exclude',
  removed: '--keep-out',
  'not-included': '--include',
  'not-kept': '--keep',
  'not-followed': '--follow',
  nofollow: '--ignore-robots',
  robots: '--ignore-robots',
  noindex: '--ignore-noindex',
  'private-address': '--allow-private',
  action: '--allow-action',
  wall: '--ignore-walls',
  'too-large': '--max-size',
  ...Object.fromEntries(FEATURES.flatMap(({ remedies = {} }) => Object.entries(remedies))),
};

function flagFor({ reason, host }: UrlCount, scope: Scope): string | undefined {
  if (reason !== 'scope') return reason ? FLAGS[reason] : undefined;
  const wider = scope.widerScopeFor(host);
  return wider && `--scope ${wider}`;
}

export async function featureReportOf(store: Store, reasons: Partial<Record<Reason, number>>): Promise<FeatureReport> {
  const report = { focus: null, pagesCutAsTraps: 0, archive: null };
  for (const feature of FEATURES) Object.assign(report, await feature.report?.(store, reasons));
  return report;
}

/** The part of a summary that is about the store as a whole. */
export async function reviewOf(
  store: Store,
  scope: Scope,
): Promise<Pick<Summary, 'warnings' | 'leftOut' | 'focus' | 'archive'>> {
  const groups = new Map<string, LeftOut>();
  for await (const group of store.repository.urlCounts()) {
    const flag = flagFor(group, scope);
    if (!flag || !group.reason) continue;
    const count = group.count + (groups.get(group.reason + flag)?.count ?? 0);
    groups.set(group.reason + flag, { reason: group.reason, count, flag });
  }
  const leftOut = [...groups.values()].sort((a, b) => b.count - a.count);
  const traps = leftOut.find(({ reason }) => reason === 'trap');
  const { focus, pagesCutAsTraps, archive } = await featureReportOf(store, { trap: traps?.count });
  if (traps) traps.pages = pagesCutAsTraps;
  return { warnings: await store.repository.warningCounts(), leftOut, focus, archive };
}
