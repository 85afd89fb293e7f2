import { robotsDirectives } from '../fetch/index.ts';
import { unwantedType } from '../frontier/rules.ts';
import { toAddress } from '../model/address.ts';
import { kindOfContent } from '../model/resource-type.ts';
import type { Verdict, Visit } from '../model/visit.ts';
import { readContent } from './content.ts';
import { discover, standIn } from './discover.ts';
import { type Download, download, type Errand } from './download.ts';
import { watchFields } from './field-watch.ts';
import { UnreadableError } from './reader/pool.ts';
import type { Stages } from './stages.ts';

const NOINDEX = { outcome: 'noindex', reason: 'noindex', detail: 'The page asks not to be indexed.' } as const;

const SOFT_404 = {
  outcome: 'failed',
  reason: 'soft-404',
  detail: 'The site says that there is no such page, though with status 200.',
} as const;

type Arrival = Extract<Download, { kind: 'content' }>;

async function digest(
  { url, answer, response }: Arrival,
  errand: Errand,
  stages: Stages,
): Promise<Pick<Visit, 'end' | 'found'>> {
  const arrived = { address: toAddress(url), response };
  const kind = kindOfContent(response.contentType || 'text/html', url.pathname);
  const unwanted = errand.wants(kind, url) ? undefined : ({ outcome: 'skipped', ...unwantedType(kind) } as const);
  if (unwanted && kind !== 'html') return { end: { ...arrived, ...unwanted }, found: [] };

  const content = await readContent(
    { url, answer, contentType: response.contentType, isHtml: kind === 'html' },
    errand,
    stages,
  );
  const { ignoreRobots, ignoreNoindex, ignoreTraps, userAgent } = stages.settings.at(url);
  const asked = ignoreRobots ? undefined : robotsDirectives(content.metas, answer.headers['x-robots-tag'], userAgent);
  const { links, found } = await discover(
    { url, task: errand.task, content, nofollow: asked?.nofollow ?? false },
    stages,
  );

  const { fingerprint, readsAsMissing } = content;
  const isSuspect = readsAsMissing && fingerprint && !ignoreTraps && !errand.isProbe && errand.task.depth > 0;
  if (isSuspect && (await stages.softErrors.confirm(url, fingerprint, errand, (probe) => visit(probe, stages)))) {
    return { end: { ...arrived, ...SOFT_404, content: { ...content, links, packed: undefined } }, found };
  }

  const refusal = unwanted ?? (asked?.noindex && !ignoreNoindex ? NOINDEX : undefined);
  if (!refusal && !errand.isProbe && content.unmatched) {
    content.warnings.push(...(await watchFields(url, content.unmatched, stages.settings.at(url), stages.notebook)));
  }
  const end: Verdict = refusal
    ? { ...arrived, ...refusal, content: { ...content, title: '', links, packed: undefined } }
    : { ...arrived, outcome: 'stored', content: { ...content, links } };
  return { end, found };
}

/** One address, from its request to what the store will hold. Rejects only when the errand is called off. */
export async function visit(errand: Errand, stages: Stages): Promise<Visit> {
  const { task } = errand;
  const result = await download(errand, stages).finally(errand.fetched);
  const { redirects } = result;
  if (result.kind === 'nothing') {
    return {
      task,
      redirects,
      end: result.end,
      found: result.unfollowed ? [await standIn(result.unfollowed, task, stages)] : [],
    };
  }
  try {
    return { task, redirects, ...(await digest(result, errand, stages)) };
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    const failure = {
      outcome: 'failed',
      reason: 'unreadable',
      detail: `It could not be read: ${error.message}.`,
    } as const;
    return {
      task,
      redirects,
      end: { address: toAddress(result.url), response: result.response, ...failure },
      found: [],
    };
  }
}
