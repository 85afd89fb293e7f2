// The tools that read the web, and store nothing.
import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import { CallError } from '../../service/remote/errors.ts';
import { answer, cut, fitting, MAX_CHARACTERS, NOTICE, progressOf, TIMEOUT_MS, untrusted } from '../answer.ts';
import { defineTool, READS_THE_WEB, url } from './tool.ts';

/** The rest is for the URL, the title, warnings and the markings. */
const PART = MAX_CHARACTERS - 4000;
/** A later part comes from the same copy as the first, so that the parts fit together. */
const PARTS_WITHIN_MS = 30 * 60_000;

/** At a paragraph's end or a line's, if one is near. */
function endOfPart(text: string, offset: number): number {
  const most = offset + PART;
  if (text.length <= most) return text.length;
  const ends = ['\n\n', '\n', ' '].map((mark) => text.lastIndexOf(mark, most - mark.length) + mark.length);
  return ends.find((end) => end > offset + PART * 0.8) ?? most - Number(/[\ud800-\udbff]/.test(text.charAt(most - 1)));
}

export const getPage = defineTool({
  name: 'get_page',
  title: 'Read a web page',
  description:
    "Fetches one URL now and returns its main content as Markdown. It runs the page's scripts, and also reads PDF and " +
    'office files. Use it when you know the URL. To find URLs on a site use map_site, and for questions about a site ' +
    'that has been crawled use search. A long page comes in parts: call again with the nextOffset of the last part.',
  annotations: READS_THE_WEB,
  input: {
    url: url.describe('The address of the page or file'),
    offset: z.int().min(0).default(0).describe('Where to go on: the nextOffset of the last part'),
  },
  output: {
    url: z.string().describe('The address after redirects. Cite this one.'),
    markdown: z.string().describe('This part, marked as untrusted'),
    length: z.int().describe('The characters in the whole page'),
    nextOffset: z.int().nullable().describe('null at the end'),
  },
  async run({ url: typed, offset }, remote, extra) {
    const report = progressOf(extra);
    let steps = 0;
    const order = { fetching: { explores: true }, reading: {}, caching: { maxAge: offset > 0 ? PARTS_WITHIN_MS : 0 } };
    const call = { signal: extra.signal, timeoutMs: TIMEOUT_MS, trace: () => report(++steps, 'Loading the page') };
    const page = await remote.scrape(typed, order, call);
    const { length } = page.markdown;
    const url = cut(page.url, 2000);
    if (page.error) throw new CallError('http-status', `could not fetch ${url}: ${page.error}`);
    if (offset > length) throw usageError(`the offset lies beyond the page's ${length} characters`);

    const end = endOfPart(page.markdown, offset);
    const nextOffset = end < length ? end : null;
    const title = offset === 0 && page.title ? `Title: ${cut(page.title, 200)}\n\n` : '';
    const markdown = untrusted(title + page.markdown.slice(offset, end));
    const warnings = [...new Set(page.warnings.map(({ code }) => code))];
    const lines = [
      `URL: ${url}`,
      warnings.length > 0 && `The page may be incomplete: ${warnings.join(', ')}.`,
      markdown,
      nextOffset !== null && `This is up to character ${end} of ${length}. For more, call get_page with offset ${end}.`,
    ];
    return answer(lines.filter(Boolean).join('\n'), { url, markdown, length, nextOffset });
  },
});

export const mapSite = defineTool({
  name: 'map_site',
  title: "List a site's pages",
  description:
    'Lists the URLs of a site, or of the folder that the URL names, from its sitemaps and links. It takes seconds, and ' +
    'returns no page text. Use it to find which pages to read with get_page. Its search looks only at URLs and titles; ' +
    'to search the text of a whole site, use crawl_site and then search.',
  annotations: READS_THE_WEB,
  input: {
    url: url.describe('The site, or a folder of it such as https://example.org/docs/'),
    search: z
      .string()
      .max(500)
      .optional()
      .describe('Only URLs with these words in their address or title, the best first'),
    limit: z.int().min(1).max(5000).default(200).describe('The most URLs to return'),
  },
  output: {
    urls: z.array(z.string()),
    isComplete: z.boolean().describe('false if the site has more than these'),
    notice: z.string(),
  },
  async run({ url, search, limit }, remote, extra) {
    const report = progressOf(extra);
    const map = await remote.map(
      url,
      { search, limit: limit + 1, onProgress: ({ pages, urls }) => report(pages, `${urls} URLs found`) },
      { signal: extra.signal, timeoutMs: TIMEOUT_MS },
    );
    const all = map.entries.map((entry) => ({
      url: entry.url,
      line: `${entry.url} ${cut(entry.title ?? '', 80)}`.trim(),
    }));
    const shown = fitting(all.slice(0, limit), ({ line }) => line.length);
    const isComplete = !map.isCutShort && shown.length === all.length;
    const head = `${shown.length} URLs${isComplete ? '.' : '. There are more: narrow the url, or give a search.'}`;
    const urls = shown.map((entry) => entry.url);
    return answer(`${head}\n${untrusted(shown.map(({ line }) => line).join('\n'))}`, {
      urls,
      isComplete,
      notice: NOTICE,
    });
  },
});
