import { followRedirects } from '../../fetch/index.ts';
import { MAX_SITEMAP_BYTES } from '../../fetch/sitemaps/limits.ts';
import type { Job } from '../../pipeline/feature.ts';

const MAX_SITEMAPS = 10_000;

/** The URLs that a site's sitemaps list, some at a time. */
export async function* listedAt(site: URL, { fetcher }: Job, signal: AbortSignal): AsyncGenerator<string[]> {
  const { readSitemap } = await import('../../fetch/sitemaps/read.ts');
  const files = new Set([...(await fetcher.sitemapsOf(site, signal)), `${site.origin}/sitemap.xml`]);
  const how = { signal, maxSize: MAX_SITEMAP_BYTES, skipBody: (status: number) => status >= 300 };
  for (const file of files) {
    const { result } = await followRedirects(new URL(file), { send: ({ url }) => fetcher.fetchPage(url, how) });
    if (result.kind !== 'response' || result.status >= 300) continue;
    for await (const entries of readSitemap(result.body, result.url)) {
      for (const { url, isSitemap } of entries) if (isSitemap && files.size < MAX_SITEMAPS) files.add(url);
      yield entries.flatMap(({ url, isSitemap }) => (isSitemap ? [] : url));
    }
  }
}
