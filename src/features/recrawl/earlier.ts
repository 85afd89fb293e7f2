// The stored reading of a page, fit to be compared with a new one.
import { kindOfContent } from '../../core/resource-type.ts';
import { mayReadAgain } from '../../core/secrets/files.ts';
import { rulesOf } from '../../core/source.ts';
import { EXTRACTION_VERSION, type RawContent, type Task } from '../../core/visit.ts';
import type { Snapshot } from '../../extract/changes/own-text.ts';
import { unpackJson, unpackText } from '../../store/packing.ts';
import type { Earlier, RecrawlJob } from './types.ts';

export interface StoredPage {
  task: Task;
  earlier: Earlier;
  job: RecrawlJob;
  rawContentOf(): Promise<RawContent | undefined>;
}

async function readAgain({ task, earlier, job }: StoredPage, copy: RawContent) {
  const { headers, contentType, restricted } = earlier;
  const url = new URL(task.url);
  if (kindOfContent(contentType || 'text/html', url.pathname) === 'html')
    return job.parser.parse({
      kind: 'kept',
      url: task.url,
      headers,
      ...copy,
      types: [],
      rules: rulesOf(job.settings.at(url)),
    });
  const file = { url: task.url, contentType, headers, body: copy.body, anchor: task.anchor ?? '', restricted };
  return job.parser.parse({ kind: 'file', ...file, content: await job.stepsWith({}).readFile(file, job.signal) });
}

/**
 * What an earlier release read, or other rules, differs from today's reading though the site is the same. So such a page is
 * first read again, from its raw content.
 */
export async function earlierSnapshot(page: StoredPage): Promise<Snapshot | undefined> {
  const { text, links, title, fetchedAt } = page.earlier;
  if (!text || !links) return undefined;
  const stored: Snapshot = { ...unpackText(text), links: unpackJson(links), title, fetchedAt };
  const haveNewRules = page.task.revisit === 'reread';
  const isCurrent = stored.version === EXTRACTION_VERSION && !haveNewRules;
  const copy = isCurrent || !mayReadAgain(page.earlier) ? undefined : await page.rawContentOf();
  const parsed = copy && (await readAgain(page, copy).catch(() => undefined));
  if (!parsed) return stored;
  const { fields, rows, ...read } = unpackText(parsed.packedText);
  // Plug-ins' fields are in the stored reading alone.
  const own = haveNewRules ? {} : { fields: { ...stored.fields, ...fields }, rows: rows?.length ? rows : stored.rows };
  return { ...stored, asides: undefined, ...read, ...own, title: parsed.title };
}
