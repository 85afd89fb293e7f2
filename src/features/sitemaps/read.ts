// Sitemaps are read once links have led as far as they go, so a page that links reach keeps its true depth and parent.

import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sniffType } from '../../base/encoding/index.ts';
import type { FetchResponse, HeaderMap } from '../../core/fetch.ts';
import { PageFault } from '../../core/page-fault.ts';
import type { SiteNote } from '../../core/site-state.ts';
import { type CanonicalUrl, canonicalize } from '../../core/url.ts';
import type { Skip } from '../../core/visit.ts';
import { validatorsOf } from '../../fetch/index.ts';
import { MAX_SITEMAP_BYTES } from '../../fetch/sitemaps/limits.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { Store } from '../../store/store.ts';
import { getWhole } from './download.ts';
import type { SitemapsSettings } from './options.ts';

const MAX_SITEMAPS_PER_SITE = 10_000;
const MAX_LOSSES_IN_A_RECRAWL = 3;

type SitemapJob = CrawlJob<SitemapsSettings>;

interface SitemapSite {
  origin: string;
  store: Store;
  job: SitemapJob;
  signal: AbortSignal;
  /** A file did not arrive, for a cause that may pass. */
  hasLoss?: boolean;
  hasSitemap?: boolean;
  hasSitemapPage?: boolean;
  /** They have been read under this scope before, and now tell what has changed. */
  isAgain?: boolean;
}

/** The note of the kind `sitemap`, by its URL. */
interface FileNote {
  validators?: HeaderMap;
  /** The sitemaps that it names. */
  parts?: string[];
}

const isHtml = ({ body, headers }: FetchResponse) => sniffType(body, headers['content-type']) === 'text/html';

/** There is no page here for a plug-in's failure to fail, so it is told and the URL is left out. */
async function isKeptByPlugins(url: URL, { origin, job, signal }: SitemapSite): Promise<boolean> {
  try {
    return !(await job.hooks.first('link', { url: url.href, text: '', from: `${origin}/`, depth: 1 }, signal))?.skip;
  } catch (error) {
    if (!(error instanceof PageFault)) throw error;
    job.notify(`Left out ${url.href}, from a sitemap: ${error.message}`);
    return false;
  }
}

async function enter(entries: { url: string; lastmod?: number }[], site: SitemapSite): Promise<void> {
  const { store, job, signal } = site;
  const listed = entries.map(({ url, lastmod }) => ({ url: new URL(url), lastmod }));
  await job.scope.prepare(listed.map(({ url }) => url));
  const wanted: (CanonicalUrl & { lastmod?: number; skip?: Skip })[] = [];
  for (const { url, lastmod } of listed) {
    const skip = job.rules({ url, depth: 1 });
    if (skip ? skip.reason !== 'action' : !(await isKeptByPlugins(url, site))) continue;
    wanted.push({ ...canonicalize(url, { keepRoute: job.settings.at(url).render !== 'never' }), lastmod, skip });
  }
  site.hasSitemap ||= entries.length > 0;
  await store.frontier.addListed(wanted);
  const dated = wanted.flatMap(({ key, lastmod }) => (lastmod ? { key, lastmod } : []));
  if (dated.length > 0) await job.hooks.each('dated', dated, site.isAgain === true);
  await nextTurn(undefined, { signal });
}

/** Returns whether the site answered for its sitemap with a page, as one that answers 200 to everything does. */
async function readFiles(site: SitemapSite): Promise<boolean> {
  const { origin, store, job, signal } = site;
  const guess = `${origin}/sitemap.xml`;
  const files = new Set([...(await job.fetcher.sitemapsOf(new URL(origin), signal)), guess]);
  let [answersAll, losses] = [false, 0];
  const onLost = () => {
    site.hasLoss = true;
  };
  for (const file of files) {
    const note = site.isAgain ? ((await store.repository.recall('sitemap', file)) as FileNote | undefined) : undefined;
    const how = { signal, maxSize: MAX_SITEMAP_BYTES, headers: note?.validators, triesOnce: site.isAgain, onLost };
    const response = await getWhole(new URL(file), job, how);
    if (!response && site.isAgain && site.hasLoss && ++losses >= MAX_LOSSES_IN_A_RECRAWL) break;
    if (!response) continue;
    const parts: string[] = [];
    const addPart = (url: string) => files.size < MAX_SITEMAPS_PER_SITE && files.add(url) && parts.push(url);
    if (response.status === 304) {
      site.hasSitemap = true;
      note?.parts?.forEach(addPart);
      continue;
    }
    const { readSitemap } = await import('../../fetch/sitemaps/read.ts');
    let found = 0;
    for await (const entries of readSitemap(response.body, response.url)) {
      found += entries.length;
      for (const { url, isSitemap } of entries) if (isSitemap) addPart(url);
      await enter(
        entries.filter(({ isSitemap }) => !isSitemap),
        site,
      );
    }
    if (found > 0) job.siteState.save('sitemap', file, { validators: validatorsOf(response.headers), parts });
    if (found > 0 || !isHtml(response)) continue;
    if (file === guess) answersAll = true;
    else await enterLinks(response, site);
  }
  return answersAll;
}

async function enterLinks({ url, body, headers }: FetchResponse, site: SitemapSite): Promise<void> {
  const served = {
    kind: 'served',
    url,
    body,
    headers,
    mayRun: 'never',
  } as const;
  const parsed = await site.job.parser.parse({ ...served, types: [] }).catch(() => undefined);
  if (parsed?.wall && !parsed.wall.isFaint) return;
  await enter(parsed?.links.filter((link) => link.url.startsWith('http')) ?? [], site);
}

async function readPages(site: SitemapSite): Promise<void> {
  const { origin, store, job, signal } = site;
  for (const url of ['htm', 'html'].map((ending) => new URL(`/sitemap.${ending}`, origin))) {
    const outcome = await store.frontier.outcomeOf(canonicalize(url).key);
    const response = outcome === undefined || outcome === 'skipped' ? await getWhole(url, job, { signal }) : undefined;
    if (!response || !isHtml(response)) continue;
    if (await getWhole(new URL(`/no-such-page-${randomUUID().slice(0, 8)}.html`, origin), job, { signal })) return;
    site.hasSitemapPage = true;
    await enterLinks(response, site);
  }
}

/** The sites whose sitemaps could add to the crawl. */
async function originsOf({ repository, frontier }: Store, { settings }: SitemapJob): Promise<string[]> {
  const roots = (await frontier.roots()).map(({ url }) => new URL(url));
  const [live, cutByDepth] = [new Set<string>(), new Set<string>()];
  const isRootHost = (host: string) => roots.some((root) => root.host === host);
  for await (const { host, outcome, reason } of repository.urlCounts()) {
    if (settings.overall.scope === 'any' && !isRootHost(host)) continue;
    if (outcome === 'stored' || outcome === 'noindex') live.add(host);
    // Past a depth limit, a page that no link reaches cannot be told from one that lies too deep.
    if (reason === 'depth') cutByDepth.add(host);
  }
  const origins: string[] = [];
  for (const host of live) {
    const url = cutByDepth.has(host) ? undefined : await frontier.readOn(host);
    if (!url?.startsWith('http')) continue;
    const { sitemaps, depth, follow } = settings.at(new URL(url));
    if (sitemaps && depth > 0 && follow.length === 0) origins.push(new URL(url).origin);
  }
  return origins;
}

function termsAt(origin: string, { settings, scope }: SitemapJob): string {
  const { include, exclude, types } = settings.at(new URL(origin));
  return JSON.stringify([scope.describe(), include, exclude, types]);
}

/** As a recrawl begins. A site that had none is asked only when its pages are, and one that does not response, next time. */
export async function rereadSitemaps(job: SitemapJob): Promise<void> {
  const { store, siteState, hooks } = job;
  const signal = job.control.stopping;
  for (const origin of await originsOf(store, job)) {
    const note = await siteState.open<SiteNote>('site', origin, {});
    const isAsked =
      note.hasSitemap || (await hooks.revisits?.next(new URL(origin).host, [], Date.now(), 1)) !== undefined;
    if (!isAsked || note.sitemapsReadFor !== termsAt(origin, job)) continue;
    const site: SitemapSite = { origin, store, job, signal, isAgain: true };
    if (!(await readFiles(site)) && !site.hasLoss && note.hasSitemapPage) await readPages(site);
    if (site.hasSitemap) siteState.save('site', origin, Object.assign(note, { hasSitemap: true }));
    await store.commit([], siteState.takeChanged());
  }
}

/** Enters the pages that sitemaps list and no link has led to. Returns whether any site had not been looked at yet. */
export async function readSitemaps(job: SitemapJob): Promise<boolean> {
  const { store, siteState, hooks, control } = job;
  const signal = control.stopping;
  let lookedAtAny = false;
  for (const origin of await originsOf(store, job)) {
    const readFor = termsAt(origin, job);
    const note = await siteState.open<SiteNote>('site', origin, {});
    if (note.sitemapsReadFor === readFor || control.abandoned.has(new URL(origin).host)) continue;
    const site: SitemapSite = { origin, store, job, signal };
    if (!(await readFiles(site))) await readPages(site);
    lookedAtAny = true;
    if (site.hasLoss && (await hooks.first('waitOut', new URL(origin)))) continue;
    const { hasSitemap, hasSitemapPage, hasLoss } = site;
    Object.assign(note, { sitemapsReadFor: readFor, hasSitemap: hasSitemap || hasLoss, hasSitemapPage });
    siteState.save('site', origin, note);
    await store.commit([], siteState.takeChanged());
  }
  return lookedAtAny;
}
