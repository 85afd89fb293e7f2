import type { RefreshCounts } from '../core/change.ts';
import type { Reason } from '../core/outcome.ts';
import { describeLocation } from '../core/store-location.ts';
import { countsOf, type LeftOut, type Summary } from '../service/crawl.ts';
import { focusLines } from './focus.ts';
import { commandLine, nextSteps } from './hints.ts';
import { counted, elapsed, number } from './terminal.ts';

const HUBS_SHOWN = 3;

export const cutAsTraps = (pages: number): string =>
  `cut as traps, which may have cost ${counted(pages, 'page')} or more`;

const LEFT_OUT_BECAUSE: Partial<Record<Reason, (flag: string, pages: number) => string>> = {
  scope: (flag) => `on the same site but outside the scope; ${flag} would take them`,
  depth: (flag) => `beyond the depth limit; a higher ${flag} would take them`,
  'host-limit': (flag) => `over a host's limit; a higher ${flag} would take them`,
  'too-large': (flag) => `over the size limit; a higher ${flag} would take them`,
  type: (flag) => `of other types; see ${flag}`,
  excluded: (flag) => `matching ${flag}`,
  removed: (flag) => `to pages that were removed; ${flag} '' would let them back in`,
  'not-included': (flag) => `not matching ${flag}`,
  'not-kept': (flag) => `to pages that do not match ${flag}, and were read for their links`,
  'not-followed': (flag) => `outside the region that ${flag} names`,
  action: (flag) => `that might change the site; ${flag} GLOB would take them`,
  trap: (flag, pages) => `${cutAsTraps(pages)}; ${flag} or ${flag}-for GLOB would take them`,
  'url-pattern': (flag) => `like others that were all noindex or copies; ${flag} would fetch them`,
  duplicate: (flag) => `to copies of other pages; ${flag} would store them`,
  wall: (flag) =>
    `behind a bot check, a consent form or a notice; a refresh tries again, and ${flag} takes them as they come`,
  login: (flag) => `behind a login; see ${flag} and --cookies`,
  'off-topic': (flag) => `to pages less relevant than ${flag}`,
  tunnel: (flag) => `behind a long run of off-topic pages; a higher ${flag} would take them`,
  robots: () => 'closed by robots.txt',
  nofollow: (flag) => `linked only from nofollow pages; ${flag} would take them`,
  noindex: (flag) => `marked noindex; ${flag} would store them`,
  'private-address': (flag) => `at private addresses; ${flag} would reach them`,
};

const leftOutLine = ({ reason, count, flag, pages = count }: LeftOut) =>
  `Left out: ${counted(count, 'link')} ${LEFT_OUT_BECAUSE[reason]?.(flag, pages) ?? `for the reason "${reason}"; see ${flag}`}.`;

export const countList = (counts: Partial<Record<string, number>>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${number(count ?? 0)} ${name}`)
    .join(', ');

const ENDINGS: Partial<Record<Summary['ending'], string>> = {
  finished: 'Finished in',
  stopped: 'Stopped after',
  outage: 'Left what is down for later, after',
};

export const recrawlCounts = ({ added, changed, unchanged, gone, failed }: RefreshCounts): string =>
  countList({ added, changed, unchanged, gone, failed });

function headline(summary: Summary): string {
  const { ending, alreadyFinished, finishedAt, seconds, added, pagesPerSecond, requests, refresh } = summary;
  if (alreadyFinished) return `This crawl finished at ${finishedAt}. Nothing was fetched.`;
  if (ending === 'detached') return 'The crawl is set up, and waits for workers.';
  const how = ENDINGS[ending] ?? `Reached --${ending} after`;
  if (refresh) return `${how} ${elapsed(seconds)}: ${recrawlCounts(refresh)}, with ${counted(requests, 'request')}.`;
  const rate = `${pagesPerSecond.toFixed(1)} a second`;
  return `${how} ${elapsed(seconds)}: ${counted(added, 'page')} stored (${rate}), with ${counted(requests, 'request')}.`;
}

function resumeHint({ ending, store, refresh }: Summary): string[] {
  if (ending === 'finished') return [];
  if (ending === 'detached') return [`On each machine: ${commandLine('worker', store)}`];
  if (refresh && ending !== 'max-pages') return [`To go on: ${commandLine('refresh', store)}`];
  return [`To go on: ${commandLine(ending === 'max-pages' ? 'crawl --max-pages none' : 'crawl', store)}`];
}

const FEW_PAGES = 3;
const LIMITS: Reason[] = ['depth', 'host-limit'];

/** What lifts each rule whole. The others need a choice, such as a pattern or a password. */
const LIFTED_BY: Partial<Record<Reason, (flag: string) => string>> = {
  depth: (flag) => `${flag} none`,
  'host-limit': (flag) => `${flag} none`,
  scope: (flag) => flag,
  nofollow: (flag) => flag,
  noindex: (flag) => flag,
  robots: (flag) => flag,
  'private-address': (flag) => flag,
};

/** For a crawl that finished at a limit, or with next to nothing. */
function wideningHint({ ending, store, stored, leftOut }: Summary): string[] {
  if (ending !== 'finished') return [];
  const isFew = stored <= FEW_PAGES;
  const causes = leftOut.filter(({ reason }) => (isFew ? reason in LIFTED_BY : LIMITS.includes(reason)));
  // The nearer scope comes first, and a site's wish is overridden only if nothing else would help.
  const own = causes.filter(({ reason }) => reason !== 'robots' && reason !== 'private-address');
  const flags = new Set((own.length > 0 ? own : causes).map(({ reason, flag }) => LIFTED_BY[reason]?.(flag)));
  if (flags.has('--scope host')) flags.delete('--scope domain');
  const lead = flags.has('--ignore-robots') || own.length === 0 ? 'To go on, if the site is yours' : 'To go on';
  if (flags.size > 0) return [`${lead}: ${commandLine(`crawl ${[...flags].join(' ')}`, store)}`];
  if (stored > 1 || leftOut.length > 0) return [];
  return [
    `No link led to another page of this site. To see what the page holds: ${commandLine('get URL --verbose')}`,
    `To follow its links to other sites: ${commandLine('crawl --scope any --depth 1', store)}`,
  ];
}

function archiveLines({ archive }: Summary): string[] {
  if (!archive) return [];
  const missing = Object.values(archive.missing).reduce((sum, count) => sum + count, 0);
  const lack = missing > 0 ? `; ${number(missing)} could not be had (${countList(archive.missing)})` : '';
  return [`The archive has ${counted(archive.kept, 'resource')}${lack}.`];
}

export function refreshLines(summary: Summary): string[] {
  const { store, ending } = summary;
  const { added, changed, unchanged, gone, failed } = countsOf(summary);
  const { walls = 0, held = 0 } = summary.refresh ?? {};
  const isIdle = added + changed + unchanged + gone + failed === 0 && (ending === 'finished' || ending === 'max-pages');
  return [
    isIdle ? `Nothing was due. To visit all: ${commandLine('refresh --all', store)}` : headline(summary),
    ...(walls > 0
      ? [`${counted(walls, 'page')} met a wall, such as a bot check or a login; none was overwritten.`]
      : []),
    ...(held > 0
      ? [`${counted(held, 'page')} went or changed past recognition at once; the next refresh takes that if it agrees.`]
      : []),
    ...(isIdle ? [] : archiveLines(summary)),
    ...(added + changed + gone > 0 ? [`To see what changed: ${commandLine('changes', store)}`] : []),
    ...resumeHint(summary),
  ];
}

export function summaryLines(summary: Summary): string[] {
  if (summary.refresh) return refreshLines(summary);
  const { store, stored, pending, failed, warnings, leftOut } = summary;
  return [
    headline(summary),
    `${store && describeLocation(store)} holds ${counted(stored, 'page')}; ${number(pending)} pending, ${number(failed)} failed.`,
    ...(Object.keys(warnings).length > 0
      ? [`Pages that may be incomplete (see their warnings): ${countList(warnings)}.`]
      : []),
    ...archiveLines(summary),
    ...leftOut.map(leftOutLine),
    ...focusLines(summary.focus, HUBS_SHOWN),
    ...resumeHint(summary),
    ...wideningHint(summary),
    ...nextSteps(store),
  ];
}
