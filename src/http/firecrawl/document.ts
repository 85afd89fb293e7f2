// A page in the shape of Firecrawl's `Document`.
import type { JobEvent } from '../../service/remote/jobs/types.ts';
import type { Hunk, ScrapedPage, Tracking } from '../../service/remote/scrape/types.ts';

const WARNINGS_SHOWN = 5;

const headOf = (hunk: Hunk) => `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`;

/** As the package parse-diff gives it. */
function chunkOf(hunk: Hunk) {
  const { lines, ...range } = hunk;
  let [old, now] = [hunk.oldStart, hunk.newStart];
  const changes = lines.map((content) => {
    if (content.startsWith('-')) return { type: 'del', del: true, ln: old++, content };
    if (content.startsWith('+')) return { type: 'add', add: true, ln: now++, content };
    return { type: 'normal', normal: true, ln1: old++, ln2: now++, content };
  });
  return { content: headOf(hunk), changes, ...range };
}

const changeTrackingOf = ({ status, previousAt, hunks }: Tracking) => ({
  previousScrapeAt: previousAt,
  changeStatus: status,
  visibility: 'visible',
  diff: hunks && {
    text: hunks.flatMap((hunk) => [headOf(hunk), ...hunk.lines]).join('\n'),
    json: { files: [{ from: 'previous', to: 'current', chunks: hunks.map(chunkOf) }] },
  },
});

function metadataOf({ meta, ...page }: ScrapedPage) {
  const openGraph = Object.entries(meta.openGraph ?? {}).flatMap(([name, value]) => [
    [`og:${name}`, value],
    ...(/^(title|description|url|image|audio|video|determiner|locale|site_name)$/.test(name)
      ? [[`og_${name}`.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), value]]
      : []),
  ]);
  return {
    ...Object.fromEntries(openGraph),
    title: page.title || undefined,
    description: meta.description,
    language: meta.language,
    keywords: meta.keywords?.join(', '),
    author: meta.author,
    articleTag: meta.tags?.join(', '),
    publishedTime: meta.published,
    modifiedTime: meta.modified,
    numPages: meta.pages,
    sourceURL: page.sourceUrl,
    url: page.url,
    statusCode: page.status,
    error: page.error,
    contentType: page.contentType ?? undefined,
    cacheState: page.isCached ? 'hit' : 'miss',
    cachedAt: page.isCached ? page.fetchedAt : undefined,
  };
}

/** `formats` are the names that were asked for. */
export function documentOf(page: ScrapedPage, formats: string[]) {
  const { markdown, links, html, rawHtml, images, attributes, screenshot, results, tracking } = page;
  const given: Record<string, unknown> = { html, rawHtml, images, attributes, screenshot };
  const lacking = formats.filter((name) => name in given && given[name] === undefined);
  const warnings = [
    ...page.warnings.slice(0, WARNINGS_SHOWN).map(({ detail, url }) => (url ? `${detail} (${url})` : detail)),
    ...(lacking.length > 0 ? [`This response has no ${lacking.join(', ')}.`] : []),
  ];
  return {
    markdown: formats.includes('markdown') ? markdown : undefined,
    links: formats.includes('links') ? links : undefined,
    ...given,
    actions: results,
    changeTracking: tracking && changeTrackingOf(tracking),
    warning: warnings.join(' ') || undefined,
    metadata: metadataOf(page),
  };
}

export const webhookMessageOf = ({ id, eventId, name, order, page, error }: JobEvent) => ({
  success: name !== 'failed',
  type: `${order.kind === 'batch' ? 'batch_scrape' : 'crawl'}.${name}`,
  id,
  webhookId: eventId,
  data: page ? [documentOf(page, order.presentation as string[])] : [],
  error,
  metadata: order.webhook?.metadata ?? {},
});
