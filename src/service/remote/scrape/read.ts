// A page that has been fetched, read as its caller wants it.
import { decodeText } from '../../../base/encoding/index.ts';
import type { Parser } from '../../../pipeline/parser/pool.ts';
import { unpackText } from '../../../store/packing.ts';
import type { Fetched, Reading, ScrapedPage } from './types.ts';

/** The common call needs no second parse. */
async function readAgain({ record, copy }: Fetched, reading: Reading, parser: Parser): Promise<Partial<ScrapedPage>> {
  const { only = [], without = [], html, images, attributes, rawHtml, keepsPdf } = reading;
  const hasRules = only.length + without.length > 0;
  const isPdf = keepsPdf && record.contentType === 'application/pdf';
  const raw = hasRules || html || images || attributes || rawHtml || isPdf ? await copy() : undefined;
  if (!raw) return {};
  if (isPdf) return { markdown: Buffer.from(raw.body).toString('base64') };
  const { url, headers, encoding, contentType } = record;
  const markup = rawHtml && encoding ? (raw.rendered ?? decodeText(raw.body, { fallback: encoding }).text) : undefined;
  if (!/html/.test(contentType ?? 'html') || !(hasRules || html || images || attributes)) return { rawHtml: markup };

  const { packedText, renditions } = await parser.parse({
    kind: 'kept',
    ...raw,
    url,
    headers,
    encoding: raw.rendered === undefined ? undefined : (encoding ?? undefined),
    types: [],
    rules: { main: only.join(', ') || undefined, remove: without },
    renditions: { html, images, attributes },
  });
  const { isEmpty, ...rest } = renditions ?? {};
  const markdown = isEmpty ? '' : hasRules ? unpackText(packedText).markdown : record.markdown;
  return { ...rest, rawHtml: markup, markdown };
}

export async function readPage(
  fetched: Fetched,
  sourceUrl: string,
  reading: Reading,
  parser: Parser,
): Promise<ScrapedPage> {
  const { record, results, screenshot } = fetched;
  const { url, status, outcome, detail, contentType, title, meta, markdown, links, warnings, fetchedAt } = record;
  return {
    url: fetched.urlAfterActions ?? url,
    sourceUrl,
    status: status ?? 200,
    error: outcome === 'stored' ? undefined : (detail ?? undefined),
    contentType,
    title,
    meta,
    markdown,
    links: [...new Set(links.map((link) => link.url))],
    warnings,
    fetchedAt,
    results,
    screenshot,
    ...(await readAgain(fetched, reading, parser)),
  };
}
