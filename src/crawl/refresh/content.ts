// A stored page has come again. Has its content changed?
import {
  type Comparison,
  compare,
  differs,
  mayAllBeNoise,
  type Snapshot,
  steadyEdits,
} from '../../freshness/compare.ts';
import { hasLostMost, newTrouble, standInFor } from '../../freshness/outage.ts';
import { differencesOf } from '../../freshness/passages.ts';
import type { Differences } from '../../model/change.ts';
import { kindOfContent } from '../../model/resource-type.ts';
import type { Earlier } from '../../model/revisit.ts';
import { rulesOf } from '../../model/source.ts';
import type { PageCopy, PageText, Task, Verdict, Visit } from '../../model/visit.ts';
import { unpack, unpackJson } from '../../store/packing.ts';
import type { Stages } from '../stages.ts';
import { withoutShifts } from './shifts.ts';

/** Data that has failed on so many visits, and for so long, is not coming back. */
const GIVEN_UP = { failures: 10, ms: 14 * 86_400_000 };
/** Scripts that run on a page for the first time may add this much without its having changed. */
const TRIFLE_CHARACTERS = 300;

export type Judgement =
  | { finding: 'same' | 'confirmed' | 'in-doubt' }
  | { finding: 'different'; differences: Differences }
  | { finding: 'failed'; detail: string };

export interface Case {
  task: Task;
  earlier: Earlier;
  stages: Stages;
  copyOf(): Promise<PageCopy | undefined>;
  /** Fetches and reads an address, and leaves no record. */
  peek(url: string): Promise<Verdict>;
}

export function snapshotOf({ content, response }: Verdict): Snapshot | undefined {
  if (!content?.packed || !response) return undefined;
  return { ...unpackJson<PageText>(content.packed.text), title: content.title, fetchedAt: response.fetchedAt };
}

export const earlierSnapshot = ({ text, title, fetchedAt }: Earlier): Snapshot | undefined =>
  text ? { ...unpackJson<PageText>(text), title, fetchedAt } : undefined;

/** The page before its scripts, for one whose scripts did not run the time before. */
async function servedSnapshot({ address, content, response }: Verdict, now: Snapshot, { reader, settings }: Stages) {
  if (!content?.packed || !response) return now;
  const { url } = address;
  const job = { url, body: new Uint8Array(unpack(content.packed.body)), headers: response.headers, types: [] };
  const rules = rulesOf(settings.at(new URL(url)));
  const { title, packedText } = await reader.read({ kind: 'served', ...job, rules, wantsSource: 'never' });
  return { ...now, ...unpackJson<PageText>(packedText), title, fields: now.fields, rows: now.rows };
}

async function isOtherFile({ content }: Verdict, { copyOf }: Case): Promise<boolean> {
  const body = (await copyOf())?.body;
  return !body || !content?.packed || Buffer.compare(body, unpack(content.packed.body)) !== 0;
}

const asJudgement = (comparison: Comparison): Judgement =>
  differs(comparison) ? { finding: 'different', differences: differencesOf(comparison) } : { finding: 'same' };

export async function judgeContent({ end, found }: Visit, known: Case): Promise<Judgement> {
  const { task, earlier, stages } = known;
  const [old, now] = [earlierSnapshot(earlier), snapshotOf(end)];
  if (!old || !now || !end.content) return { finding: 'same' };
  const url = new URL(end.address.url);
  const haveNewRules = task.revisit === 'reread';
  const comparison = compare(old, now, haveNewRules);
  const isLost = hasLostMost(old, now);

  const hasShrunk = isLost && now.text.length < old.text.length / 2;
  const trouble = newTrouble(earlier.warnings, end.content.warnings, hasShrunk);
  const isLasting = earlier.failures >= GIVEN_UP.failures && now.fetchedAt - earlier.fetchedAt > GIVEN_UP.ms;
  if (trouble && !isLasting) {
    const detail = `It came incomplete: ${trouble.detail}${trouble.url ? ` (${trouble.url})` : ''}`;
    return old.fullText === now.fullText || !(differs(comparison) || isLost)
      ? { finding: 'confirmed' }
      : { finding: 'failed', detail };
  }
  if (hasShrunk && earlier.renderer === 'browser' && end.content.renderer === 'light' && !haveNewRules && !isLasting)
    return { finding: 'failed', detail: 'It needed a browser before, and shows much less without one.' };
  const mayBeEmpty = haveNewRules || found.some(({ standsIn }) => standsIn);
  const standIn = mayBeEmpty && now.fullText === '' ? undefined : standInFor(old, now);
  if (standIn && !isLasting) return { finding: 'failed', detail: standIn };

  const kind = kindOfContent(end.response?.contentType || 'text/html', url.pathname);
  if (kind !== 'html') {
    const isWordless = kind !== 'document' || now.text === '';
    const differences = differencesOf(comparison);
    return isWordless && (await isOtherFile(end, known))
      ? { finding: 'different', differences }
      : asJudgement(comparison);
  }
  if (!differs(comparison)) return { finding: 'same' };

  if (earlier.renderer === 'none' && end.content.renderer !== 'none') {
    const served = await servedSnapshot(end, now, stages);
    const isTrifle = haveNewRules || now.text.length - served.text.length <= TRIFLE_CHARACTERS;
    if (isTrifle && !differs(compare(old, served, haveNewRules))) return { finding: 'same' };
  }
  const { edits, isInDoubt } = old.isChosen
    ? { ...comparison, isInDoubt: false }
    : await withoutShifts(url, comparison, stages.notebook);
  if (isInDoubt && comparison.fields.length === 0 && task.attempts === 0) return { finding: 'in-doubt' };
  const own = { ...comparison, edits };
  const again = mayAllBeNoise(own) ? await known.peek(task.url) : undefined;
  const second = again && snapshotOf(again);
  return asJudgement(
    second && !hasLostMost(now, second) && mayAllBeNoise(compare(old, second))
      ? { ...own, edits: steadyEdits(own, second) }
      : own,
  );
}
