// One visit to an address that the store knows, and what is to come of it. An outage changes nothing.
import { readsAsOutage } from '../../freshness/outage.ts';
import { toAddress } from '../../model/address.ts';
import type { Differences } from '../../model/change.ts';
import type { Recheck, Task, Verdict, Visit } from '../../model/visit.ts';
import type { Store } from '../../store/store.ts';
import { visitWithLogin } from '../login/index.ts';
import { wallAhead } from '../login/wall.ts';
import type { Outages } from '../loop/outages.ts';
import type { Stages } from '../stages/stages.ts';
import type { Errand } from '../visit/download.ts';
import { visit } from '../visit/visit.ts';
import { type Case, judgeContent, snapshotOf } from './content.ts';
import { heldOf } from './held.ts';

/** A page whose edit may be the template's waits this long for other pages to show it too. */
const DOUBT_MS = 1000;

const isMissing = ({ reason, response }: Verdict) =>
  reason === 'soft-404' || (reason === 'http-status' && (response?.status === 404 || response?.status === 410));

const isSetback = (end: Verdict) => (end.outcome === 'failed' || end.outcome === 'blocked') && !isMissing(end);

function rechecked(seen: Visit, finding: Recheck['finding'], { settings }: Stages, differences?: Differences): Visit {
  return { ...seen, recheck: { finding, every: settings.at(new URL(seen.task.url)).every, differences } };
}

/** A revisit that leaves the address as it is. */
export function untouched(task: Task, finding: Recheck['finding'], stages: Stages, end?: Partial<Verdict>): Visit {
  const { detail, response } = end ?? {};
  const verdict: Verdict = { address: task, outcome: 'skipped', detail, response };
  return rechecked({ task, redirects: [], end: verdict, found: [] }, finding, stages);
}

/** Why a redirect is no move: it leads to a login, a notice or an error. */
async function detourIn({ task, redirects, end, found }: Visit, { peek }: Case): Promise<string | undefined> {
  const hops = end.outcome === 'redirect' ? [...redirects, end] : redirects;
  const wall = hops.find(({ redirectTo = task.url }) => wallAhead(new URL(task.url), new URL(redirectTo), undefined));
  if (wall) return `It redirects to a login, at ${wall.redirectTo}`;
  const isForGood = hops.every(({ response }) => response?.status === 301 || response?.status === 308);
  // What lies outside the crawl is not asked for, so it cannot be told from a notice.
  if (!isForGood && (end.outcome === 'blocked' || (end.outcome === 'redirect' && found[0]?.skip)))
    return `It redirects for now to ${hops.at(-1)?.redirectTo}, where the crawl does not go.`;
  const last = end.outcome === 'redirect' ? (isForGood ? undefined : await peek(end.redirectTo ?? task.url)) : end;
  const page = last && snapshotOf(last);
  const isDown = last && (last.outcome === 'pending' || (last.outcome === 'failed' && isSetback(last)));
  return isDown || (page && readsAsOutage(page)) ? `It redirects to ${last.address.url}, which is down.` : undefined;
}

/** A start address's new place is visited in its own right, as it brings a scope of its own. */
function asMove(seen: Visit): Visit {
  const { task, redirects, end } = seen;
  const last = redirects.at(-1);
  if (task.depth > 0 || !last || end.outcome === 'redirect') return seen;
  return {
    task,
    redirects: redirects.slice(0, -1),
    end: last,
    found: [{ ...end.address, anchor: '', standsIn: true }],
  };
}

async function ofStoredPage(seen: Visit, known: Case): Promise<Visit> {
  const { task, redirects, end } = seen;
  const { stages } = known;
  const kept = (detail?: string) => {
    stages.notify(`Kept as it was: ${task.url}: ${detail}`);
    return untouched(task, 'failed', stages, { detail });
  };
  if (isSetback(end) && !(end.outcome === 'blocked' && redirects.length > 0)) return kept(end.detail);
  if (isMissing(end)) {
    const { reason, detail, response } = end;
    const gone: Verdict = { address: task, outcome: 'gone', reason, detail, response };
    return rechecked({ task, redirects: [], end: gone, found: [] }, 'different', stages);
  }
  if (end.reason === 'type' && !end.content) return kept(`It came as ${end.response?.contentType}. ${end.detail}`);
  if (redirects.length > 0 || end.outcome === 'redirect') {
    const detour = await detourIn(seen, known);
    return detour ? kept(detour) : rechecked(asMove(seen), 'different', stages);
  }
  if (end.outcome !== 'stored') {
    // A notice of maintenance often asks not to be indexed, and is not meant to take the page with it.
    const page = end.outcome === 'noindex' ? snapshotOf(await known.peek(task.url)) : undefined;
    if (page && readsAsOutage(page)) return kept('It shows a notice of maintenance or of an error.');
    return rechecked(seen, 'different', stages);
  }

  const judged = await judgeContent(seen, known);
  if (judged.finding === 'failed') return kept(judged.detail);
  if (judged.finding === 'confirmed') return untouched(task, 'confirmed', stages);
  if (judged.finding === 'different') return rechecked(seen, 'different', stages, judged.differences);
  if (judged.finding === 'same') return rechecked(seen, 'same', stages);
  return { task, redirects: [], end: { address: task, outcome: 'pending', retryAt: Date.now() + DOUBT_MS }, found: [] };
}

function ofOtherAddress(seen: Visit, { earlier: { outcome }, stages }: Case): Visit {
  const { task, end } = seen;
  const hadFailed = outcome === 'failed' || outcome === 'blocked';
  if (isSetback(end) && !hadFailed) return untouched(task, outcome === 'gone' ? 'confirmed' : 'failed', stages);
  if (isMissing(end) && outcome === 'gone') return untouched(task, 'confirmed', stages);
  const page = end.outcome === 'stored' ? snapshotOf(end) : undefined;
  if (page && readsAsOutage(page)) return untouched(task, 'failed', stages);
  // Only the frontier keeps to a limit of pages.
  const { maxPages, maxPagesPerHost } = stages.settings.at(new URL(end.address.url));
  if (page && Math.min(maxPages, maxPagesPerHost) < Infinity) return untouched(task, 'needs-room', stages);
  return rechecked(asMove(seen), 'different', stages);
}

export async function revisit(errand: Errand, store: Store, stages: Stages, outages: Outages): Promise<Visit> {
  const { task, signal } = errand;
  const earlier = await store.revisits.earlier(task.id);
  if (!earlier || earlier.outcome === 'pending') {
    errand.fetched?.();
    return untouched(task, 'passed', stages);
  }
  const copyOf = () => store.archive.copyOf(task.id);
  const held = heldOf(task, earlier, copyOf);
  const answered = await outages.review(await visitWithLogin({ ...errand, held }, stages));
  const { end } = answered;
  if (end.outcome === 'pending') return answered;
  if (end.isUnchanged) {
    const response = end.response && { ...end.response, status: 200, contentType: earlier.contentType };
    return untouched(task, 'confirmed', stages, { response });
  }

  async function peek(url: string): Promise<Verdict> {
    const own = url === task.url ? task : { ...task, ...toAddress(new URL(url)), post: undefined };
    const at = (address: URL) => ({ ...stages.settings.at(address), ignoreNoindex: true });
    const probe: Errand = {
      ...{ task: own, signal, isProbe: true, wants: errand.wants },
      held: { isScripted: earlier?.renderer !== 'none' },
      follows: async (target) => !stages.rules({ url: target, depth: Math.max(task.depth, 1) }),
    };
    return (await visit(probe, { ...stages, settings: { ...stages.settings, at } })).end;
  }
  // A detour to set a cookie ends where it began.
  const seen = end.address.key === task.key ? { ...answered, redirects: [] } : answered;
  const known = { task, earlier, stages, copyOf, peek };
  return earlier.outcome === 'stored' ? ofStoredPage(seen, known) : ofOtherAddress(seen, known);
}

/** Ends the revisits of hosts that are down. Their pages stay due. */
export async function giveUp(hosts: Iterable<string>, { revisits, commit }: Store, stages: Stages): Promise<void> {
  for (const host of hosts) {
    for (let tasks = await revisits.waitingOn(host); tasks.length > 0; tasks = await revisits.waitingOn(host))
      await commit(tasks.map((task) => untouched(task, 'failed', stages)));
  }
}
