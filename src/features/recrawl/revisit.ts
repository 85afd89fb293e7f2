// One visit to a URL that the store knows, and what is to come of it. An outage changes nothing.

import { REDACTED } from '../../core/secrets/mask.ts';
import { canonicalizePage, urlOf } from '../../core/url.ts';
import type { Loss, Recheck, Task, UrlOutcome, Visit } from '../../core/visit.ts';
import { endedAs } from '../../core/visit.ts';
import { failureAt } from '../../core/wall.ts';
import type { VisitContext, Visitor } from '../../pipeline/context.ts';
import { judgeContent, type Revisited, replacementIn, snapshotOf } from './content.ts';
import { readsAsOutage } from './outage.ts';
import { detourIn, isMissing, isSetback, noticeIn, type Setback } from './setbacks.ts';
import { commitRecrawl } from './sql/commit.ts';
import type { RecrawlJob } from './types.ts';
import { cachedOf, isAnonymous304 } from './validators.ts';
import type { Replacement } from './walls.ts';

/** A page whose edit may be the boilerplate's waits this long for other pages to show it too. */
const DOUBT_MS = 1000;

function rechecked(seen: Visit, finding: Recheck['finding'], { settings }: RecrawlJob, more?: Partial<Recheck>): Visit {
  return { ...seen, recheck: { finding, every: settings.at(new URL(seen.task.url)).every, ...more } };
}

/** A revisit that leaves the URL as it is. */
export function untouched(
  task: Task,
  finding: Recheck['finding'],
  job: RecrawlJob,
  end?: Partial<UrlOutcome>,
  more?: Partial<Recheck>,
): Visit {
  const { detail, response } = end ?? {};
  return rechecked(endedAs(task, { outcome: 'skipped', detail, response }), finding, job, more);
}

/** A seed's new place is visited in its own right, as it brings a scope of its own. */
function asMove(seen: Visit): Visit {
  const { task, redirects, end } = seen;
  const last = redirects.at(-1);
  if (task.depth > 0 || !last || end.outcome === 'redirect') return seen;
  return {
    task,
    redirects: redirects.slice(0, -1),
    end: last,
    found: [{ ...urlOf(end), anchor: '', isRedirectTarget: true }],
  };
}

/** The page stays as it is, and due. One that has moved behind a login, or may have, becomes `restricted`. */
function kept({ task, job }: Revisited, { detail, reason, wall, response, mayBeLogin }: Setback): Visit {
  job.notify(`Kept as it was: ${task.url}: ${detail}`, { code: 'kept', values: { url: task.url } });
  const isRefused = response?.status === 401 || (response?.status === 403 && !wall);
  const isRestricted = isRefused || mayBeLogin || reason === 'login' || wall === 'login' || wall === 'paywall';
  return untouched(
    task,
    'failed',
    job,
    { detail },
    { isWalled: wall !== undefined, isRestricted, setback: { detail, reason, response } },
  );
}

/** Two recrawls agree if they find the same text, unless nothing is amiss with the second. */
const agrees = (before: Loss | null, now: Loss, by?: Replacement) =>
  before === now || (by?.isSound === true && before?.split(' ')[0] === now.split(' ')[0]);

/** A loss is taken the second time that it is seen: later in this recrawl, or in another if it is doubtful or much of the site is lost. */
async function unlessHeld(taken: Visit, held: Loss, known: Revisited, by?: Replacement): Promise<Visit> {
  const { task, earlier, job, pagesOnHost } = known;
  if (job.settings.at(new URL(task.url)).ignoreWalls) return taken;
  const hold = (finding: 'held' | 'failed') =>
    untouched(task, finding, job, {}, { held, isRestricted: by?.hasCollapsed });
  if (!earlier.isReleased && agrees(earlier.held, held, by)) return taken;
  if (!earlier.isReleased && (held === 'gone' || (await pagesOnHost()) > 1)) return hold('held');
  const isDoubtful = by && (by.isDoubtful || held.startsWith('noindex'));
  return isDoubtful ? hold('failed') : taken;
}

async function ofStoredPage(seen: Visit, known: Revisited): Promise<Visit> {
  const { task, redirects, end } = seen;
  const { job } = known;
  if (isSetback(end) && !(end.outcome === 'blocked' && redirects.length > 0)) return kept(known, end);
  if (isMissing(end)) {
    const { reason, detail, response } = end;
    const gone = endedAs(task, { outcome: 'gone', reason, detail, response });
    return unlessHeld(rechecked(gone, 'different', job), 'gone', known);
  }
  if (end.reason === 'type' && !end.content)
    return kept(known, { detail: `It came as ${end.response?.contentType}. ${end.detail}` });
  if (redirects.length > 0 || end.outcome === 'redirect') {
    const detour = await detourIn(seen, known);
    return detour ? kept(known, detour) : unlessHeld(rechecked(asMove(seen), 'different', job), 'redirect', known);
  }
  if (end.outcome === 'noindex') {
    // A wall often asks not to be indexed, and is not meant to take the page with it.
    const shown = await known.peek(task.url);
    const notice = await noticeIn(shown, known);
    if (notice) return kept(known, notice);
    const by = await replacementIn(shown, known);
    return unlessHeld(rechecked(seen, 'different', job), by ? `noindex ${by.key}` : 'noindex', known, by);
  }
  if (end.outcome !== 'stored') return rechecked(seen, 'different', job);

  const judged = await judgeContent(seen, known);
  if (judged.finding === 'failed') return kept(known, judged);
  if (judged.finding === 'wall') return kept(known, { ...failureAt(judged.wall), mayBeLogin: judged.hasCollapsed });
  if (judged.finding === 'confirmed') return untouched(task, 'confirmed', job);
  if (judged.finding === 'same') return rechecked(seen, 'same', job);
  if (judged.finding === 'different') {
    const { differences, replacement } = judged;
    const taken = rechecked(seen, 'different', job, { differences });
    return replacement ? unlessHeld(taken, `rewritten ${replacement.key}`, known, replacement) : taken;
  }
  return endedAs(task, { outcome: 'pending', retryAt: Date.now() + DOUBT_MS });
}

function ofOtherUrl(seen: Visit, { earlier: { outcome, reason }, job }: Revisited): Visit {
  const { task, end } = seen;
  const wasWalled = reason === 'wall' || reason === 'login';
  const hadFailed = outcome === 'failed' || outcome === 'blocked';
  // A login is asked for again when its time comes, and any other wall in each recrawl.
  if (end.reason === 'login' && outcome === 'redirect') return rechecked(seen, 'different', job);
  if (end.reason === 'wall' && outcome !== 'gone') return untouched(task, 'failed', job, {}, { isWalled: true });
  if (isSetback(end) && !hadFailed) return untouched(task, outcome === 'gone' ? 'confirmed' : 'failed', job);
  if (isMissing(end) && outcome === 'gone') return untouched(task, 'confirmed', job);
  const page = end.outcome === 'stored' ? snapshotOf(end) : undefined;
  const { maxPages, maxPagesPerHost, ignoreWalls } = job.settings.at(new URL(end.url));
  const isNotice =
    page && !ignoreWalls && (readsAsOutage(page) || (wasWalled && end.content?.wall?.textKey !== undefined));
  if (isNotice) return untouched(task, 'failed', job);
  // Only the frontier keeps to a limit of pages.
  if (page && Math.min(maxPages, maxPagesPerHost) < Infinity) return untouched(task, 'needs-room', job);
  return rechecked(asMove(seen), 'different', job);
}

export async function revisit(context: VisitContext, visit: Visitor, job: RecrawlJob): Promise<Visit> {
  const { task, signal, wants } = context;
  const { store, revisits } = job;
  const earlier = await revisits.earlier(task.id);
  if (!earlier || earlier.outcome === 'pending') return untouched(task, 'passed', job);
  const rawContentOf = () => store.repository.rawContentOf(task.id);
  // Only the body of an anonymous response says that a member's copy is public.
  const mayBePublic = earlier.restricted && !job.access.isLoggedIn(new URL(task.url));
  // After a 304, scripts would run on the stored markup, and miss the tokens that were taken out of it.
  const stored = earlier.restricted && earlier.renderer !== 'none' ? await rawContentOf() : undefined;
  const needsBody = mayBePublic || (stored !== undefined && Buffer.from(stored.body).includes(REDACTED));
  const whole = { isScripted: earlier.renderer !== 'none' };
  const first = await visit({ ...context, cached: needsBody ? whole : cachedOf(task, earlier, rawContentOf) });
  const answered = isAnonymous304(first.end, earlier) ? await visit({ ...context, cached: whole }) : first;
  const { end } = answered;
  if (end.outcome === 'pending') return answered;
  if (end.isUnchanged) {
    const response = end.response && { ...end.response, status: 200, contentType: earlier.contentType };
    return untouched(task, 'confirmed', job, { response });
  }

  async function peek(url: string): Promise<UrlOutcome> {
    const own = url === task.url ? task : { ...task, ...canonicalizePage(new URL(url)), post: undefined };
    const follows = async (target: URL) =>
      !job.rules({ url: target, depth: Math.max(task.depth, 1), isEntry: task.isEntry });
    return (await job.probe({ task: own, signal, wants, follows, cached: whole })).end;
  }
  // A detour to set a cookie ends where it began.
  const seen = end.key === task.key ? { ...answered, redirects: [] } : answered;
  const known = { task, earlier, job, rawContentOf, peek, pagesOnHost: () => store.frontier.storedOn(task.host) };
  return earlier.outcome === 'stored' ? ofStoredPage(seen, known) : ofOtherUrl(seen, known);
}

/** Ends the revisits of hosts that are down. Their pages stay due. */
export async function giveUp(hosts: Iterable<string>, job: RecrawlJob): Promise<void> {
  const { store, revisits } = job;
  for (const host of hosts) {
    for (let tasks = await revisits.waitingOn(host); tasks.length > 0; tasks = await revisits.waitingOn(host))
      await store.commit(
        tasks.map((task) => untouched(task, 'failed', job)),
        [],
        [commitRecrawl],
      );
  }
}
