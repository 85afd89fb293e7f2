// The tools that read what crawls have stored.
import { z } from 'zod';
import { CHANGE_KINDS, type Change } from '../../core/change.ts';
import { masked } from '../../core/secrets/masking.ts';
import { answer, cut, fitting, MAX_CHARACTERS, NOTICE, untrusted } from '../answer.ts';
import { crawlName, defineTool, meantCrawl, READS_THE_STORE } from './tool.ts';

const MOST = { section: 4000, difference: 1500, changes: 100, crawlsNamed: 20 };

/** A section that is too long is shown from a little before the snippet's first words. */
function excerptOf(section: string, snippet: string, length: number): string {
  const words = snippet.match(/[\p{L}\p{N}]+( [\p{L}\p{N}]+){0,3}/gu) ?? [];
  const at = section.length > length ? section.indexOf(words.toSorted((a, b) => b.length - a.length)[0] ?? '') : 0;
  const start = Math.max(Math.min(at - length / 2, section.length - length), 0);
  return cut(start > 0 ? `…${section.slice(start).replace(/^\S{0,30}\s|^[\udc00-\udfff]/, '')}` : section, length);
}

export const search = defineTool({
  name: 'search',
  title: 'Search the crawled pages',
  description:
    'Searches the pages that have been crawled into the store, and not the web. Each hit has the text of the section ' +
    'that matches best and its URL to cite, which is often enough to answer from. If the site is not in the store, call ' +
    'crawl_site first. It matches words, so use the terms that the pages would use. It also takes "a phrase", OR, ' +
    '-word, title:word and site:example.org.',
  annotations: READS_THE_STORE,
  input: {
    query: z.string().min(1).max(4096).describe('A few keywords'),
    name: crawlName.optional().describe('Search only this crawl. By default, all.'),
    limit: z.int().min(1).max(50).default(8).describe('The most hits to return'),
  },
  output: {
    total: z.int(),
    hits: z.array(
      z.object({
        url: z.string(),
        title: z.string(),
        crawl: z.string(),
        section: z.object({ url: z.string(), heading: z.string() }).nullable(),
        text: z.string().describe("The section's Markdown"),
      }),
    ),
    notice: z.string(),
  },
  async run({ query, name, limit }, remote) {
    const { found, total, isIndexing, isCorrected, didYouMean } = await remote.search(query, { name, limit });
    const length = Math.min(MOST.section, Math.floor((MAX_CHARACTERS * 0.6) / Math.max(found.length, 1)));
    const all = [];
    for (const { hit, section: read } of found) {
      const { url, title, crawl, section, snippet } = hit;
      all.push({ url, title: cut(title, 200), crawl, section, text: excerptOf(await read(), snippet, length) });
    }
    const hits = fitting(masked(all));
    const crawls = hits.length > 0 ? [] : (await remote.manager.list()).slice(0, MOST.crawlsNamed);
    const named = crawls.map((crawl) => `${crawl.name} (${cut(masked(crawl.urls[0] ?? ''), 200)})`).join(', ');
    const lines = [
      hits.length > 0
        ? `${hits.length} of ${total} hits.`
        : `No stored page matches. ${named ? `The crawls: ${named}.` : 'Nothing has been crawled yet.'}`,
      isCorrected && `Nothing matched, so these are the hits of "${didYouMean}".`,
      isIndexing && 'The store is still being indexed, so pages may be missing.',
      hits.length > 0 &&
        untrusted(
          hits
            .map((hit, at) => `${at + 1}. ${hit.title}\nURL: ${hit.section?.url ?? hit.url}\n${hit.text}`)
            .join('\n\n'),
        ),
    ];
    return answer(lines.filter(Boolean).join('\n'), { total, hits, notice: NOTICE });
  },
});

function differenceOf({ text, fields, detail }: Change): string {
  const lines = [
    ...text.map(
      ({ before, removed, added, after }) =>
        `${before}${removed && `[-${removed}-]`}${added && `{+${added}+}`}${after}`,
    ),
    ...fields.map(({ name, before, after }) => `${name}: [-${JSON.stringify(before)}-]{+${JSON.stringify(after)}+}`),
  ];
  return cut(lines.join('\n') || (detail ?? ''), MOST.difference);
}

export const changes = defineTool({
  name: 'changes',
  title: 'List what has changed on a site',
  description:
    'Lists the pages of a crawl that were found added, changed, moved or gone when it was revisited, the newest first, ' +
    'with [-removed-] and {+added+} text. It fetches nothing. To look for new changes, call crawl_site again with the ' +
    'same url and name, and wait for it to finish.',
  annotations: READS_THE_STORE,
  input: {
    name: crawlName.optional().describe("The crawl. Without it, the store's only one."),
    since: z.string().max(100).optional().describe('A time such as 2030-01-31T08:00Z, or an age such as 7d'),
  },
  output: {
    total: z.int(),
    changes: z.array(
      z.object({
        kind: z.enum(CHANGE_KINDS),
        at: z.string(),
        url: z.string(),
        title: z.string(),
        difference: z.string(),
      }),
    ),
    notice: z.string(),
  },
  async run({ name, since }, remote) {
    const { total, changes: all } = await remote.manager.despiteRemovals(async () => {
      const store = await remote.manager.storeOf(await meantCrawl(name, remote));
      return store.changes({ since, limit: MOST.changes });
    });
    const changes = fitting(
      masked(all).map((change) => ({
        kind: change.kind,
        at: change.at,
        url: change.url,
        title: cut(change.title, 200),
        difference: differenceOf(change),
      })),
    );
    const list = changes.map(({ kind, at, url, title, difference }) =>
      `${kind} ${at} ${url} ${title}\n${difference}`.trim(),
    );
    const text =
      total > 0 ? `${changes.length} of ${total} changes.\n${untrusted(list.join('\n\n'))}` : 'No change is on record.';
    return answer(text, { total, changes, notice: NOTICE });
  },
});
