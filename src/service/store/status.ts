import type { WorkerInfo } from '../../core/cluster.ts';
import type { Outcome, Reason, WarningCode } from '../../core/outcome.ts';
import type { FocusReport } from '../../core/progress.ts';
import type { RendererName } from '../../core/record.ts';
import { featureReportOf } from '../../engine/summary.ts';
import type { PageType } from '../../render/choice.ts';
import type { Breakdown, BrokenLink, SlowPage, Store } from '../../store/store.ts';

const HOSTS_LISTED = 20;
const SEEDS_LISTED = 20;
const PAGE_TYPES_LISTED = 20;
const SLOW_PAGES_LISTED = 10;
const BROKEN_LINKS_LISTED = 100;
const HOLDERS_LISTED = 3;

export interface HostStatus {
  host: string;
  stored: number;
  pending: number;
  failed: number;
}

/** What `--render auto` chose for a group of like pages. */
export interface PageTypeStatus {
  example: string;
  pages: number;
  renderer: RendererName;
  why: string;
}

export interface Status extends Breakdown {
  store: string;
  /** The first few seeds. */
  starts: string[];
  /** Names the process that is crawling into the store now. */
  crawler: string | null;
  /** Those at work on a PostgreSQL store now. */
  workers: WorkerInfo[];
  startedAt: string | null;
  finishedAt: string | null;
  /** A reprocess has begun and not ended, so only some pages follow its rules. */
  isReprocessing: boolean;
  outcomes: Record<Outcome, number>;
  reasons: Partial<Record<Reason, number>>;
  /** About how many pages lie behind the URLs that were cut as traps. */
  pagesCutAsTraps: number;
  /** The hosts with the most URLs. */
  hosts: HostStatus[];
  warnings: Partial<Record<WarningCode, number>>;
  /** The first few, of `brokenLinkCount`. */
  brokenLinks: BrokenLink[];
  brokenLinkCount: number;
  slowPages: SlowPage[];
  /** Those with the most pages. */
  templates: PageTypeStatus[];
  /** Null without a topic. */
  focus: FocusReport | null;
}

async function pageTypesOf({ repository }: Store): Promise<PageTypeStatus[]> {
  let largest: PageTypeStatus[] = [];
  for await (const { value } of repository.notes('template')) {
    const { example, pages, renderer = 'light', why } = value as PageType;
    largest = [...largest, { example, pages, renderer, why }]
      .sort((a, b) => b.pages - a.pages)
      .slice(0, PAGE_TYPES_LISTED);
  }
  return largest;
}

/** Finding who holds the store may cost a wait, so a caller that asks often gives its own `holder`. */
export async function statusOf(store: Store, holder = () => store.holder()): Promise<Status> {
  const { repository, frontier } = store;
  const reasons: Status['reasons'] = {};
  const hosts = new Map<string, HostStatus>();
  for await (const { host, outcome, reason, count } of repository.urlCounts()) {
    if (reason) reasons[reason] = (reasons[reason] ?? 0) + count;
    if (outcome !== 'stored' && outcome !== 'pending' && outcome !== 'failed') continue;
    const entry = hosts.get(host) ?? { host, stored: 0, pending: 0, failed: 0 };
    entry[outcome] += count;
    hosts.set(host, entry);
  }
  const size = ({ stored, pending, failed }: HostStatus) => stored + pending + failed;
  const { startedAt = null, finishedAt = null, reprocessing } = await store.readState();
  const seeds = (await frontier.roots()).filter((root) => root.given);
  const { pagesCutAsTraps, focus } = await featureReportOf(store, reasons);
  const broken = await repository.brokenLinks({ limit: BROKEN_LINKS_LISTED, offset: 0, holders: HOLDERS_LISTED });
  return {
    store: store.location,
    starts: seeds.slice(0, SEEDS_LISTED).map((root) => root.url),
    crawler: (await holder()) ?? null,
    workers: (await store.cluster?.workers()) ?? [],
    startedAt,
    finishedAt,
    isReprocessing: reprocessing !== undefined,
    outcomes: await repository.counts(),
    reasons,
    pagesCutAsTraps,
    hosts: [...hosts.values()].sort((a, b) => size(b) - size(a)).slice(0, HOSTS_LISTED),
    ...(await repository.breakdown()),
    warnings: await repository.warningCounts(),
    brokenLinks: broken.links,
    brokenLinkCount: broken.total,
    slowPages: await repository.slowPages(SLOW_PAGES_LISTED),
    templates: await pageTypesOf(store),
    focus,
  };
}
