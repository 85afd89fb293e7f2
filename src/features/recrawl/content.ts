// A stored page has come again. Has its content changed?

import { boilerplateAt } from '../../core/boilerplate.ts';
import type { Differences } from '../../core/change.ts';
import { kindOfContent } from '../../core/resource-type.ts';
import { rulesOf } from '../../core/source.ts';
import type { UrlOutcome, Visit } from '../../core/visit.ts';
import { isWallInData, type WallKind } from '../../core/wall.ts';
import { type Comparison, compare, differs, mayAllBeNoise, steadyEdits } from '../../extract/changes/compare.ts';
import { comparisonOf, movedTargets, reindented } from '../../extract/changes/details.ts';
import { type Edit, textAt } from '../../extract/changes/diff.ts';
import type { Snapshot } from '../../extract/changes/own-text.ts';
import { differencesOf } from '../../extract/changes/passages.ts';
import { unpack, unpackText } from '../../store/packing.ts';
import { earlierSnapshot, type StoredPage } from './earlier.ts';
import { hasShrunk, newTrouble, placeholderIn } from './outage.ts';
import { withoutShifts } from './shifts.ts';
import type { Earlier, RecrawlJob } from './types.ts';
import { type Replacement, replacementOf } from './walls.ts';

/** Data that has failed on so many visits, and for so long, is not coming back. */
const GIVEN_UP = { failures: 10, ms: 14 * 86_400_000 };
/** Scripts that run on a page for the first time may add this much without its having changed. */
const TRIFLE_CHARACTERS = 300;

export type Finding =
  | { finding: 'same' | 'confirmed' | 'in-doubt' }
  | { finding: 'different'; differences: Differences; replacement?: Replacement }
  | { finding: 'failed'; detail: string }
  | { finding: 'wall'; wall: WallKind; hasCollapsed: boolean };

export interface Revisited extends StoredPage {
  pagesOnHost(): Promise<number>;
  /** Fetches and reads a URL, and leaves no record. */
  peek(url: string): Promise<UrlOutcome>;
}

export function snapshotOf({ content, response }: UrlOutcome): Snapshot | undefined {
  if (!content?.packed || !response) return undefined;
  return {
    ...unpackText(content.packed.text),
    title: content.title,
    links: content.links,
    fetchedAt: response.fetchedAt,
  };
}

/** The page before its scripts, for one whose scripts did not run the time before. */
async function servedSnapshot({ url, content, response }: UrlOutcome, now: Snapshot, { parser, settings }: RecrawlJob) {
  if (!content?.packed || !response) return now;
  const served = { url, body: new Uint8Array(unpack(content.packed.body)), headers: response.headers, types: [] };
  const rules = rulesOf(settings.at(new URL(url)));
  const { title, packedText } = await parser.parse({ kind: 'served', ...served, rules, mayRun: 'never' });
  return { ...now, asides: undefined, ...unpackText(packedText), title, fields: now.fields, rows: now.rows };
}

async function isOtherFile({ content }: UrlOutcome, { rawContentOf }: Revisited): Promise<boolean> {
  const body = (await rawContentOf())?.body;
  return !body || !content?.packed || Buffer.compare(body, unpack(content.packed.body)) !== 0;
}

const asFinding = (comparison: Comparison): Finding =>
  differs(comparison) ? { finding: 'different', differences: differencesOf(comparison) } : { finding: 'same' };

interface Pair {
  old: Snapshot;
  now: Snapshot;
  comparison: Comparison;
  haveNewRules: boolean;
}

const isGivenUp = ({ failures, fetchedAt }: Earlier) =>
  failures >= GIVEN_UP.failures && Date.now() - fetchedAt > GIVEN_UP.ms;

/** Whether what a URL shows now, itself or by a redirect, has taken the place of its stored page. */
export async function replacementIn(shown: UrlOutcome, known: Revisited): Promise<Replacement | undefined> {
  const { task, earlier, job, rawContentOf } = known;
  const url = new URL(task.url);
  const [old, now] = [await earlierSnapshot(known), snapshotOf(shown)];
  const wasIncomplete = earlier.warnings.some(isWallInData);
  if (!old || !now || wasIncomplete || isGivenUp(earlier) || job.settings.at(url).ignoreWalls) return undefined;
  async function oldShape() {
    const copy = earlier.contentType.includes('html') ? await rawContentOf() : undefined;
    const kept = copy && {
      kind: 'kept' as const,
      url: task.url,
      headers: earlier.headers,
      ...copy,
      types: [],
      rules: {},
    };
    return kept && (await job.parser.parse(kept).catch(() => undefined))?.wall;
  }
  async function hadPasswordField() {
    const copy = await rawContentOf();
    return /type=["']?password/i.test(copy?.rendered ?? Buffer.from(copy?.body ?? []).toString('latin1'));
  }
  const { siteState } = job;
  return replacementOf({ url, old, now, shape: shown.content?.wall, siteState, oldShape, hadPasswordField });
}

/** Gives a finding unless what came is the page's true self. */
function judgeOutage({ end, found }: Visit, pair: Pair, { task, earlier, job }: Revisited): Finding | undefined {
  const { old, now, comparison, haveNewRules } = pair;
  if (isGivenUp(earlier)) return undefined;
  const failed = (detail: string) => ({ finding: 'failed', detail }) as const;
  const isShrunk = !haveNewRules && hasShrunk(old, now);
  const trouble = newTrouble(earlier.warnings, end.content?.warnings ?? [], isShrunk);
  if (trouble && !differs(comparison)) return { finding: 'confirmed' };
  if (trouble) return failed(`It came incomplete: ${trouble.detail}${trouble.url ? ` (${trouble.url})` : ''}`);
  if (isShrunk && earlier.renderer === 'browser' && end.content?.renderer === 'light')
    return failed('It needed a browser before, and shows much less without one.');

  if (now.fullText === '' && (haveNewRules || found.some(({ isRedirectTarget }) => isRedirectTarget))) return undefined;
  const placeholder = placeholderIn(old, now);
  const isTaken = now.fullText !== '' && job.settings.at(new URL(task.url)).ignoreWalls;
  return placeholder && !isTaken ? failed(placeholder) : undefined;
}

async function judgeText(
  end: UrlOutcome,
  { old, now, comparison, haveNewRules }: Pair,
  known: Revisited,
): Promise<Finding> {
  const { task, earlier, job } = known;
  if (!differs(comparison)) return { finding: 'same' };
  if (earlier.renderer === 'none' && end.content?.renderer !== 'none') {
    const served = await servedSnapshot(end, now, job);
    const isTrifle = haveNewRules || now.text.length - served.text.length <= TRIFLE_CHARACTERS;
    if (isTrifle && !differs(compare(old, served, haveNewRules))) return { finding: 'same' };
  }
  const sorted = old.isChosen ? undefined : await withoutShifts(new URL(task.url), comparison, job.siteState);
  if (sorted?.isInDoubt && comparison.fields.length === 0 && task.attempts === 0) return { finding: 'in-doubt' };

  const own = { ...comparison, edits: sorted?.edits ?? comparison.edits };
  const second = mayAllBeNoise(own) ? snapshotOf(await known.peek(task.url)) : undefined;
  if (!second || !mayAllBeNoise({ ...compare(now, second), fields: [] })) return asFinding(own);
  return asFinding({ ...own, edits: steadyEdits(own, second) });
}

/** The same words may lead somewhere else, as a link to the latest release does. */
async function judgeDetails({ old, now }: Pair, { task, job, peek }: Revisited): Promise<Finding> {
  const boilerplate = await boilerplateAt(new URL(task.url), job.siteState);
  const targets = movedTargets(old, now, boilerplate);
  // A picture or a link that is another at every request is no edit.
  const second = targets.added.length > 0 ? snapshotOf(await peek(task.url)) : undefined;
  const unsteady = second ? movedTargets(now, second, boilerplate).removed : [];
  const isSteady = unsteady.length === 0 || targets.added.some((url) => !unsteady.includes(url));
  return asFinding(comparisonOf([reindented(old, now), ...(isSteady ? [targets] : [])]));
}

/** A snapshot from an earlier release does not say which words are boxes of their own, or are struck out. */
async function withoutRestyling(comparison: Comparison, { earlier, rawContentOf }: Revisited): Promise<Comparison> {
  const { before, after, edits } = comparison;
  if (earlier.renderer === 'none' || edits.length === 0) return comparison;
  const bare = (text: string) => text.replace(/[\s~]/g, '');
  const isWorded = (edit: Edit) => bare(textAt(before, edit.old)) !== bare(textAt(after, edit.new));
  const worded = bare(before) === bare(after) ? [] : edits.filter(isWorded);
  const hadStyles = worded.length < edits.length && (await rawContentOf())?.rendered?.includes('<!--styles ');
  return hadStyles ? comparison : { ...comparison, edits: worded };
}

export async function judgeContent(seen: Visit, known: Revisited): Promise<Finding> {
  const { end } = seen;
  const { task } = known;
  const [old, now] = [await earlierSnapshot(known), snapshotOf(end)];
  if (!old || !now) return { finding: 'same' };
  const haveNewRules = task.revisit === 'reread';
  const pair = { old, now, haveNewRules, comparison: await withoutRestyling(compare(old, now, haveNewRules), known) };
  const replacement = differs(pair.comparison) ? await replacementIn(end, known) : undefined;
  // Data that is down leaves the same empty frame on every page, and says so itself.
  const outage = replacement?.wall && replacement.wall !== 'notice' ? undefined : judgeOutage(seen, pair, known);
  if (outage) return outage;
  if (replacement?.wall) return { finding: 'wall', wall: replacement.wall, hasCollapsed: replacement.hasCollapsed };
  if (replacement) return { finding: 'different', differences: differencesOf(pair.comparison), replacement };

  const url = new URL(task.url);
  const kind = kindOfContent(end.response?.contentType || 'text/html', url.pathname);
  if (kind === 'html') {
    const judged = await judgeText(end, pair, known);
    const hasSameWords = judged.finding === 'same' && !haveNewRules && pair.comparison.edits.length === 0;
    return hasSameWords ? judgeDetails(pair, known) : judged;
  }
  const isWordless = kind !== 'document' || now.text === '';
  if (!isWordless || !(await isOtherFile(end, known))) return asFinding(pair.comparison);
  return { finding: 'different', differences: differencesOf(pair.comparison) };
}
