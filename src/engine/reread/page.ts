// One stored page, through the same readers and hooks as when it was fetched.

import type { PageRecord } from '../../core/record.ts';
import { kindOfContent } from '../../core/resource-type.ts';
import { rulesOf } from '../../core/source.ts';
import { canonicalizeFor, canonicalizePage } from '../../core/url.ts';
import type { RawContent, Revision } from '../../core/visit.ts';
import { notKept } from '../../frontier/rules.ts';
import { type Content, staticContent } from '../../pipeline/content.ts';
import type { Job } from '../../pipeline/feature.ts';
import { pack } from '../../store/packing.ts';
import type { OpenCrawl } from '../job.ts';
import { isOfTheRules } from './warnings.ts';

async function readWebPage(record: PageRecord, copy: RawContent, { settings, parser, hooks }: Job): Promise<Content> {
  const { url, headers } = record;
  const own = settings.at(new URL(url));
  const how = { types: own.types, rules: rulesOf(own), wantsLines: await hooks.first('wantsLines', new URL(url)) };
  const content = staticContent(await parser.parse({ kind: 'kept', url, headers, ...copy, ...how }));
  const warnings = [...record.warnings.filter((warning) => !isOfTheRules(warning)), ...content.warnings];
  return {
    ...content,
    renderer: record.renderer ?? 'none',
    // Some were seen only as scripts ran, and are in no copy.
    links: record.links,
    warnings: [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()],
    packed: content.packed && {
      ...content.packed,
      rendered: copy.rendered === undefined ? undefined : pack(copy.rendered),
    },
  };
}

export async function revisionOf(
  record: PageRecord,
  copy: RawContent,
  job: OpenCrawl,
): Promise<Revision & Pick<Content, 'unmatched'>> {
  const { steps, parser, hooks, signal } = job;
  const { id, headers, restricted } = record;
  const url = new URL(record.url);
  const contentType = record.contentType ?? 'text/html';
  const fetched = { url: record.url, contentType, headers, body: copy.body, anchor: record.anchor ?? '', restricted };
  const file = kindOfContent(contentType, url.pathname) === 'html' ? undefined : await steps.readFile(fetched, signal);
  const rules = rulesOf(job.settings.at(url));
  const content = file
    ? staticContent(await parser.parse({ kind: 'file', ...fetched, content: file, rules }))
    : await readWebPage(record, copy, job);

  const task = {
    ...record,
    ...canonicalizeFor(url, canonicalizePage(new URL(record.url))),
    rank: 0,
    attempts: 0,
    schemeGuessed: false,
  };
  const context = { task, signal, wants: () => true, follows: async () => false };
  const { links, found } = await steps.links(url, { ...content, forwardsTo: undefined }, headers, context);
  const facts = { status: record.status ?? 200, headers, contentType, restricted, fetchedAt: 0, elapsedMs: 0 };
  const page = { url, facts, file, body: copy.body, content: { ...content, links } };
  const skip = notKept(job.settings.at(url), url) ?? (await hooks.first('process', page, context));
  found.push(...(await steps.addedLinks(url, page.content, context)));
  return { id, url: record.url, content: page.content, skip, found, unmatched: content.unmatched };
}
