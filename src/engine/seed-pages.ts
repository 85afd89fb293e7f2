// `--seeds-from`: the outside links of a directory or a results page become seeds.

import { isIP } from 'node:net';
import { domainOf } from '../base/domain.ts';
import { messageOf, NephilaError } from '../core/errors.ts';
import type { Seed } from '../core/seed.ts';
import { canonicalize, isLoopback, isWebUrl, siteOf } from '../core/url.ts';
import { isPrivateAddress } from '../fetch/index.ts';
import type { Job, Plan } from '../pipeline/feature.ts';
import { openJob } from './job.ts';

const LINK_LOCAL = /^169\.254\.|^\[f[de]/;

/** On a machine with no domain, each port is a site of its own. */
const ownerOf = ({ hostname, host }: URL) =>
  isLoopback(hostname) || isIP(hostname) || !hostname.includes('.') ? siteOf(host) : domainOf(hostname);

/** A results page often links through a counter of its own, as in `/url?q=https://…`. */
function destinationOf(link: URL, page: URL): URL | undefined {
  const wrapped = [...link.searchParams.values()].filter((value) => /^https?:\/\//i.test(value));
  const candidates = [link, ...wrapped.flatMap((value) => URL.parse(value) ?? [])];
  return candidates.find((url) => isWebUrl(url) && ownerOf(url) !== ownerOf(page));
}

async function seedsListedAt(directory: string, signal: AbortSignal, job: Job): Promise<Seed[]> {
  const { url: end, content, detail } = await job.readApart(directory, signal);
  if (!content)
    throw new NephilaError('unreachable', `could not fetch ${directory}, for --seeds-from: ${detail}`, {
      code: 'page-unreachable',
      values: { url: directory },
    });
  const page = new URL(end);
  const isPrivate = (await job.fetcher.resolveHost(page.hostname)).some(isPrivateAddress);
  const urls = content.links.flatMap(({ url }) => destinationOf(new URL(url), page) ?? []);
  for (const url of urls) job.scope.addRoot(url);
  await job.scope.prepare(urls);
  const wanted = urls.filter((url) => !/^(scope|excluded|type)$/.test(job.rules({ url, depth: 1 })?.reason ?? ''));
  if (wanted.length === 0)
    throw new NephilaError('unreachable', `${directory} has no link to another site to start from`);
  return wanted.map((url) => ({
    ...canonicalize(url),
    schemeGuessed: false,
    borrowed: isPrivate && !LINK_LOCAL.test(url.hostname) ? 'private' : 'public',
  }));
}

/** A directory is left `unread` if `signal` stops it, or if it fails and this run did not name it. */
export async function borrowSeeds(
  plan: Plan,
  { signal, notify }: Pick<Job, 'signal' | 'notify'>,
): Promise<{ seeds: Seed[]; unread: string[] }> {
  const { request, remembered, earlier, isAfresh } = plan;
  const { relay } = request;
  if (relay?.borrowed) return { seeds: relay.borrowed, unread: [] };
  const isRead = (url: string) =>
    !isAfresh && remembered.seedsFrom?.includes(url) && !earlier.unreadSeedPages?.includes(url);
  const directories = plan.settings.overall.seedsFrom.filter((url) => !isRead(url));
  if (directories.length === 0) return { seeds: [], unread: [] };
  const job = await openJob({ ...plan, purpose: 'seeds' }, { signal });
  const unread: string[] = [];
  const lists = directories.map((directory) =>
    seedsListedAt(directory, signal, job).catch((error) => {
      if (!signal.aborted) {
        if (request.choices.seedsFrom) throw error;
        notify(`Going on without a page of --seeds-from: ${messageOf(error)}`);
      }
      unread.push(directory);
      return [];
    }),
  );
  const seeds = (await Promise.all(lists).finally(job.close)).flat();
  if (relay && unread.length === 0) relay.borrowed = seeds;
  return { seeds, unread };
}
