import { join } from 'node:path';
import { reconsider } from '../../frontier/reconsider.ts';
import type { CrawlRequest } from '../../input/request.ts';
import { wrongCall } from '../../model/errors.ts';
import { readChoices } from '../../model/options/read.ts';
import { overlay, toSettings } from '../../model/options/settings.ts';
import type { PageRecord } from '../../model/record.ts';
import type { RoundOrder } from '../../model/revisit.ts';
import type { Start } from '../../model/start.ts';
import type { CrawlState, Store } from '../../store/store.ts';
import { checkFocus, openFocus } from '../focus/open.ts';
import { pluginsFor, withoutWaiver } from '../plugins/continuity.ts';
import { areWaiting } from '../refresh/waiting.ts';
import { openStages, type Stages } from '../stages/stages.ts';
import { lostSecrets, secretIsLost, withoutSecrets } from './secrets.ts';

const SESSION_FILE = 'session.json';

/** The start addresses' failures, if not one of them could be fetched. */
export async function failedStarts({ archive, backlog }: Store): Promise<PageRecord[] | undefined> {
  const { stored, noindex, gone, pending } = await archive.counts();
  if (stored + noindex + gone + pending > 0) return undefined;
  const failures: PageRecord[] = [];
  for (const { key } of await backlog.roots()) {
    const record = await archive.recordByKey(key);
    if (record?.outcome === 'skipped') return undefined;
    if (record && record.outcome !== 'redirect') failures.push(record);
  }
  return failures.length > 0 ? failures : undefined;
}

/** Enters the start addresses. Returns whether the store gained any. */
async function seed(store: Store, { starts, add }: CrawlRequest, borrowed: Start[]): Promise<boolean> {
  const { backlog, location } = store;
  const failures = await failedStarts(store);
  // A store that never got a page holds nothing worth guarding, and its address was most likely a slip.
  if (failures && starts.length > 0 && !add) await store.clear();
  else if (failures) await backlog.requeue(failures.map((record) => record.id));

  const roots = await backlog.roots();
  const [firstRoot] = roots;
  if (!firstRoot && starts.length + borrowed.length === 0)
    throw wrongCall(`${location} has no start address yet; give one, or a --seeds file`);
  const known = new Set(roots.map((root) => root.key));
  const stranger = starts.find((start) => !known.has(start.key));
  if (stranger && firstRoot && !add) {
    throw wrongCall(
      `${location} holds a crawl of ${firstRoot.url}; pass --add to crawl ${stranger.url} into it too, or name another --store`,
    );
  }
  const more = borrowed.filter(({ key }) => !known.has(key));
  await backlog.addStarts([...more, ...starts]);
  return stranger !== undefined || more.length > 0;
}

/** Makes a store ready for a new or resumed crawl. Returns its stages, and the store's state as it now is, with any round that it began. */
export async function begin(
  store: Store,
  request: CrawlRequest,
  notify: Stages['notify'],
): Promise<{ stages: Stages; state: CrawlState; round?: RoundOrder }> {
  const earlier = await store.readState();
  const remembered = readChoices(earlier.options ?? {});
  const choices = withoutWaiver(overlay(remembered, request.choices));
  const settings = toSettings(choices);
  checkFocus(settings.overall);
  const { kept: options, secrets } = withoutSecrets(choices);
  secrets.push(...Object.keys(request.passwords));
  const startsAfresh = request.starts.length > 0 && (await failedStarts(store)) !== undefined;
  const lost = startsAfresh ? [] : lostSecrets(earlier.secrets ?? [], request);
  const round = earlier.startedAt && !startsAfresh ? request.round : undefined;
  const needed = lost.find((name) => round || name !== 'webhook');
  const {
    plugins,
    versions,
    areNew: newPlugins,
  } = await pluginsFor(request, remembered, startsAfresh ? {} : earlier.plugins);
  const surroundings = { recall: store.archive.recall, notify, plugins, passwords: request.passwords };
  if (request.territory) {
    // A worker changes nothing: it takes the crawl as it finds it.
    if (needed) throw secretIsLost(needed, 'worker');
    const focus = await openFocus(store, settings.overall);
    const stages = await openStages(settings, await store.backlog.roots(), surroundings);
    return { stages: Object.assign(stages, { focus }), state: earlier };
  }
  const directories = settings.overall.seedsFrom.filter((url) => startsAfresh || !remembered.seedsFrom?.includes(url));
  const borrowed =
    directories.length > 0
      ? await (await import('../focus/directory.ts')).borrowStarts(directories, settings, request)
      : [];
  const gainedStarts = await seed(store, request, borrowed);
  await store.setStrategy(settings.overall.strategy);

  const stages = await openStages(settings, await store.backlog.roots(), {
    ...surroundings,
    sessionFile: store.cluster ? undefined : join(store.location, SESSION_FILE),
  });
  try {
    stages.focus = await openFocus(store, settings.overall);
    const newLogin =
      stages.session.isNew ||
      secrets.some((name) => name !== 'webhook' && (!earlier.finishedAt || !earlier.secrets?.includes(name)));
    // A crawl that was cut off may not have got to what its last change of scope admitted.
    if (
      gainedStarts ||
      newLogin ||
      newPlugins ||
      !earlier.finishedAt ||
      JSON.stringify(options) !== JSON.stringify(remembered)
    ) {
      await reconsider(store.backlog, {
        ...stages,
        before: toSettings(remembered),
        now: settings,
        newLogin,
        newPlugins,
        hasReader: stages.plugins.mayRead,
      });
    }
    const { stored, pending } = await store.archive.counts();
    const hasWork = round || (pending > 0 && stored < settings.overall.maxPages) || (await areWaiting(store));
    if (hasWork && needed) throw secretIsLost(needed);
    if (round) {
      const { beginRound, readsOtherwise } = await import('../refresh/round.ts');
      await beginRound(store, round, choices, newPlugins || readsOtherwise(remembered, choices));
    }
    const startedAt = earlier.startedAt ?? new Date().toISOString();
    const state = {
      options,
      secrets: [...secrets, ...lost],
      plugins: versions,
      startedAt,
      finishedAt: hasWork ? undefined : earlier.finishedAt,
    };
    await store.writeState(state);
    return { stages, state, round };
  } catch (error) {
    await stages.close();
    throw error;
  }
}
