import { isWebUrl, toAddress } from '../model/address.ts';
import type { Link } from '../model/record.ts';
import type { Discovery, Task } from '../model/visit.ts';
import type { Content } from './content.ts';
import type { Stages } from './stages.ts';

/** The target of a redirect, in the place of the address that led to it. */
export async function standIn(url: URL, task: Task, { scope, rules }: Stages): Promise<Discovery> {
  if (task.depth === 0) scope.addRoot(url);
  await scope.prepare([url]);
  const skip = rules({ url, depth: task.depth, from: task.parent ? new URL(task.parent) : undefined });
  return { ...toAddress(url), anchor: '', standsIn: true, skip };
}

const webUrl = (href: string) => {
  const url = URL.parse(href);
  return url && isWebUrl(url) ? url : undefined;
};

/** Judges a page's links: which are in scope, and what becomes of each address that they lead to. */
export async function discover(
  page: { url: URL; task: Task; content: Content; nofollow: boolean },
  stages: Stages,
): Promise<{ links: Link[]; found: Discovery[] }> {
  const { url: from, task, content, nofollow } = page;
  const { scope, rules, settings } = stages;
  const found = new Map<string, Discovery>();
  const forward = content.forwardsTo === undefined || nofollow ? undefined : webUrl(content.forwardsTo);
  if (forward) {
    const target = await standIn(forward, task, stages);
    found.set(target.key, target);
  }

  const targets = [...content.links, ...content.media].map(({ url, text }) => ({ url: webUrl(url), text }));
  await scope.prepare(targets.flatMap(({ url }) => url ?? []));
  // A route means something only to scripts.
  const routeMatters = (url: URL) =>
    url.pathname === from.pathname && url.host === from.host
      ? content.renderer !== 'none'
      : settings.at(url).render !== 'never';

  for (const { url, text } of targets) {
    if (!url) continue;
    const address = toAddress(url, { keepRoute: url.hash !== '' && routeMatters(url) });
    const known = found.get(address.key);
    if (known) known.anchor ||= text;
    else {
      const skip = rules({ url, depth: task.depth + 1, from, anchor: text, nofollow });
      found.set(address.key, { ...address, anchor: text, standsIn: false, skip });
    }
  }

  const links = content.links.map(({ url, text, via }, index) => {
    const target = targets[index]?.url;
    return { url, text, inScope: target !== undefined && scope.contains(target, from), via };
  });
  found.delete(toAddress(from).key);
  return { links, found: [...found.values()] };
}
