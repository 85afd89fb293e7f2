// Teaches the judge from what the store holds, and judges the store's pages again. Any process comes to the same result.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sample } from '../../focus/interests.ts';
import type { Judge } from '../../focus/judge.ts';
import { NO_LEAD, standingOf } from '../../focus/leads.ts';
import type { JudgedPage, Judgement, Standing, Traits } from '../../model/focus.ts';
import type { Settings } from '../../model/options/schema.ts';
import type { PageText } from '../../model/visit.ts';
import type { Store } from '../../store/store.ts';
import { barOf, examplesOf } from './aim.ts';

const MOST = { marks: 500, withData: 50, background: 300 };
const BATCH = 200;

export interface Schooling {
  store: Store;
  settings: Settings;
  judge: Judge;
}

const isFilled = (value: unknown) => value !== null && value !== '' && !(Array.isArray(value) && value.length === 0);

export function traitsOf(title: string, page: PageText, { judge, settings }: Schooling): Traits {
  const { text, fields = {}, rows = [] } = page;
  const hasData = settings.learnFromFields && (rows.length > 0 || Object.values(fields).some(isFilled));
  return { ...judge.traitsOf({ title, text }), ...(hasData && { hasData }) };
}

/** `isUseful` is the user's own word on the page, which goes before all else. */
export function judgementOf(
  traits: Traits,
  before: Omit<Standing, 'relevance'>,
  { judge, settings }: Schooling,
  isUseful = traits.hasData,
): Judgement {
  const bar = barOf(settings);
  const { relevance, topics } = judge.judge(traits, bar);
  const standing = standingOf(isUseful === undefined ? relevance : Number(isUseful), bar, before);
  return { ...standing, ...(isUseful === false && { warmth: 0 }), topics: isUseful === false ? [] : topics, traits };
}

/** Returns the user's marks, by page. */
export async function train({ store, settings, judge }: Schooling): Promise<Map<number, boolean>> {
  const { focus: ledger, archive } = store;
  const marks = new Map((await ledger.marks()).map(({ id, useful }) => [id, useful]));
  const marked = await ledger.judgedAmong([...marks.keys()].slice(0, MOST.marks));
  const withData = settings.learnFromFields ? await ledger.sample('data', MOST.withData) : [];
  const asSamples = (pages: JudgedPage[]) => pages.map(({ traits }) => ({ traits, names: [] }));
  const useful: Sample[] = [];
  for (const { url, names } of examplesOf(settings)) {
    const traits = (await archive.recall('example', url)) as Traits | undefined;
    if (traits) useful.push({ traits, names });
  }
  useful.push(
    ...asSamples([...marked.filter(({ id }) => marks.get(id)), ...withData.filter(({ id }) => !marks.has(id))]),
  );
  const useless = asSamples(marked.filter(({ id }) => !marks.get(id)));
  const offTopic = useful.length + useless.length > 0 ? await ledger.sample('off-topic', MOST.background) : [];
  // A page that was off the topic until just now must not count against the mark that brings it in.
  judge.learn({ useful, useless, background: [] });
  const isStillOff = ({ id, traits }: JudgedPage) => !marks.has(id) && judge.judge(traits, 1).relevance < 0.5;
  judge.learn({ useful, useless, background: offTopic.filter(isStillOff).map(({ traits }) => traits) });
  return marks;
}

/** For a new topic: reads the text of every stored page again. */
export async function readAgain(schooling: Schooling, signal?: AbortSignal): Promise<void> {
  const { focus: ledger, source } = schooling.store;
  for (
    let ids = await ledger.storedIds(0, BATCH);
    ids.length > 0;
    ids = await ledger.storedIds(ids.at(-1) ?? 0, BATCH)
  ) {
    const pages = await source.pages(ids);
    await ledger.rejudge(
      pages.map((page) => ({ id: page.id, ...judgementOf(traitsOf(page.title, page, schooling), NO_LEAD, schooling) })),
    );
    await pause(signal);
  }
}

/** A folder store never waits, so nothing else would be heard without a turn of the event loop. */
export const pause = (signal?: AbortSignal): Promise<void> => nextTurn(undefined, { signal });

/** After the judge has learnt more. Pages that were left out and now pass are fetched again. */
export async function judgeAgain(
  schooling: Schooling,
  marks: Map<number, boolean>,
  signal?: AbortSignal,
): Promise<void> {
  const { focus: ledger, backlog } = schooling.store;
  for (
    let pages = await ledger.judged(0, BATCH);
    pages.length > 0;
    pages = await ledger.judged(pages.at(-1)?.id ?? 0, BATCH)
  ) {
    const revised = pages.flatMap((page) => {
      // An off-topic page keeps what it had from the pages before it.
      const before = { warmth: page.warmth > page.relevance ? 2 * page.warmth : 0, run: Math.max(page.run - 1, 0) };
      const now = judgementOf(page.traits, before, schooling, marks.get(page.id));
      const isSame = now.relevance === page.relevance && now.run === page.run && `${now.topics}` === `${page.topics}`;
      return isSame ? [] : { ...page, ...now };
    });
    await ledger.rejudge(revised);
    await backlog.requeue(revised.filter(({ isLeftOut, run }) => isLeftOut && run === 0).map(({ id }) => id));
    await pause(signal);
  }
}
