// Just before they are written, pages are compared with all that came before, and duplicates are not stored.

import type { WarningCode } from '../../core/outcome.ts';
import type { PageContent, UrlOutcome, Visit } from '../../core/visit.ts';
import { isStoredAlready } from '../../core/visit.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import { stepAfter } from '../../store/sql/commit.ts';
import type { Sql } from '../../store/sql/sql.ts';
import { isDuplicateOf, isNearDuplicateOf, isPrintViewOf, standsInFor } from './duplicates.ts';
import type { DedupSettings } from './options.ts';
import { DEDUP_OPTIONS } from './options.ts';
import type { NearDuplicate } from './sql.ts';
import { displace, lockContents, nearDuplicates } from './sql.ts';

const SCRIPTS_STOPPED: WarningCode[] = ['script-timeout', 'script-memory', 'sandbox-failed', 'browser-failed'];

/** Pages whose scripts failed are alike in what they lack, and may not be in what they have. */
function mayBeIncomplete({ warnings, fingerprint }: PageContent): boolean {
  const isShort = (fingerprint?.keys.length ?? 0) < 3;
  return warnings.some(({ code }) => (isShort ? code !== 'unread' : SCRIPTS_STOPPED.includes(code)));
}

/** The stored page that this one is a duplicate of, or else the one that is a duplicate of this. */
function matchAmong(
  others: NearDuplicate[],
  page: NearDuplicate,
): { original?: NearDuplicate; displaced?: NearDuplicate } {
  const declared = others.find((other) => other.key === page.canonical && isDuplicateOf(page, other));
  if (declared) return { original: declared };
  // The duplicate came first, and named this page as the one to keep.
  const displaced = others.find((other) => other.canonical === page.key && isDuplicateOf(other, page));
  if (displaced) return { displaced };
  const standIn = others.find((other) => standsInFor(other, page) && isDuplicateOf(other, page));
  if (standIn) return { displaced: standIn };
  const original = others.find((other) => isDuplicateOf(page, other));
  return original ? { original } : { displaced: others.find((other) => isPrintViewOf(other, page)) };
}

function asDuplicate(end: UrlOutcome, { url }: NearDuplicate): UrlOutcome {
  const content = end.content && { ...end.content, packed: undefined, fingerprint: undefined };
  return {
    ...end,
    outcome: 'duplicate',
    reason: 'duplicate',
    detail: `It is a copy of ${url}`,
    duplicateOf: url,
    content,
  };
}

/** The page as it is compared, and the stored pages that may be like it. Nothing, if it is not to be compared. */
async function lookUp(visit: Visit, sql: Sql) {
  const { content, outcome, url, key } = visit.end;
  // A page that is stored stays so: as a list moves on, each of its pages is for a while a duplicate of the next.
  if (!content?.fingerprint || outcome !== 'stored' || isStoredAlready(visit)) return [];
  const page = { ...content.fingerprint, url, key, canonical: content.canonical };
  const stored = mayBeIncomplete(content) ? undefined : await nearDuplicates(sql, page.keys, page.canonical);
  return [{ visit, page, stored }];
}

async function markDuplicates(visits: Visit[], sql: Sql, { settings }: CrawlJob<DedupSettings>): Promise<void> {
  const batch: NearDuplicate[] = [];
  const displacedKeys = new Set<string>();
  const found = await Promise.all(visits.map((visit) => lookUp(visit, sql)));
  for (const { visit, page, stored } of found.flat()) {
    const { end, task } = visit;
    const others = (stored ? [...stored, ...batch] : []).filter(
      ({ key }) => key !== end.key && key !== task.key && !displacedKeys.has(key),
    );
    const { original, displaced } = matchAmong(others, page);
    if (original || displaced) visit.likeness = original ? 'duplicate' : 'original';
    else if (others.some((other) => isNearDuplicateOf(page, other))) visit.likeness = 'near';
    if (!settings.at(new URL(end.url)).keepDuplicates) {
      if (original) visit.end = asDuplicate(end, original);
      end.displaces = displaced?.key;
      if (displaced) displacedKeys.add(displaced.key);
    }
    if (visit.end.outcome === 'stored') batch.push(page);
  }
}

/** Another worker may be committing a duplicate, or have done so since the pages were compared. */
async function markLateDuplicates(visits: Visit[], sql: Sql, job: CrawlJob<DedupSettings>): Promise<void> {
  const keys = visits.flatMap((visit) => {
    const { outcome, content, url } = visit.end;
    const mayLose = outcome === 'stored' && !isStoredAlready(visit) && !job.settings.at(new URL(url)).keepDuplicates;
    return mayLose ? (content?.fingerprint?.keys.slice(0, 2).at(-1) ?? []) : [];
  });
  if (keys.length > 0 && (await lockContents(sql, keys))) await markDuplicates(visits, sql, job);
}

export const dedup = defineFeature({
  options: DEDUP_OPTIONS,
  remedies: { duplicate: '--keep-duplicates' },
  openCrawl(job) {
    const { db } = job.store;
    let committing: Visit[] = [];
    return {
      readmits: ({ reason }, url) => reason === 'duplicate' && job.settings.at(url).keepDuplicates,
      beforeCommit(visits) {
        committing = visits;
        return markDuplicates(visits, db.pipelined ?? db, job);
      },
      inCommit: stepAfter(
        async (sql) => sql.concurrency && markLateDuplicates(committing, sql, job),
        async (sql) => ({
          async afterPages(visits) {
            for (const { end } of visits) if (end.displaces) await displace(sql, end.displaces, end.url);
          },
        }),
      ),
    };
  },
});
