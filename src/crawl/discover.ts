import { isWebUrl, toAddress } from '../model/address.ts';
import type { SiteNote } from '../model/notebook.ts';
import type { Link } from '../model/record.ts';
import type { PostedForm } from '../model/rendering.ts';
import type { Discovery, Task } from '../model/visit.ts';
import type { Content } from './content.ts';
import type { PlainLink } from './reader/read.ts';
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

/** Returns a function that takes out of the site's routes the parameter that only names a place in a page. */
async function anchorStripper({ origin }: URL, { anchorParameter, renderer }: Content, { notebook }: Stages) {
  const note = renderer === 'none' ? {} : await notebook.open<SiteNote>('site', origin, {});
  if (anchorParameter && !note.anchorParameter) notebook.save('site', origin, Object.assign(note, { anchorParameter }));
  return (url: URL | undefined) => {
    const [route, query] = (note.anchorParameter && url?.origin === origin && url.hash.split(/\?(.*)/s)) || [];
    if (!url || query === undefined) return url;
    const rest = query.split('&').filter((pair) => !pair.startsWith(`${note.anchorParameter}=`));
    return Object.assign(url, { hash: rest.length > 0 ? `${route}?${rest.join('&')}` : route });
  };
}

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

  const withoutAnchor = await anchorStripper(from, content, stages);
  const followed = content.followed && new Set(content.followed);
  const leads: (PlainLink & Partial<PostedForm> & { isAstray?: boolean })[] = [
    ...content.links.map((link) => ({ ...link, isAstray: followed && !followed.has(link.url) })),
    ...content.media,
    ...content.posts,
    // A source may name addresses that are no links.
    ...(content.followed ?? []).map((url) => ({ url, text: '' })),
  ];
  const targets = leads.map(({ url, text, post, isAstray }) => ({
    url: withoutAnchor(webUrl(url)),
    text,
    post,
    isAstray,
  }));
  await scope.prepare(targets.flatMap(({ url }) => url ?? []));
  // A route means something only to scripts.
  const routeMatters = (url: URL) =>
    url.pathname === from.pathname && url.host === from.host
      ? content.renderer !== 'none'
      : settings.at(url).render !== 'never';

  for (const { url, text, post, isAstray } of targets) {
    if (!url) continue;
    const address = toAddress(url, { keepRoute: url.hash !== '' && routeMatters(url) });
    const known = found.get(address.key);
    if (known && (isAstray || known.skip?.reason !== 'not-followed')) known.anchor ||= text;
    else {
      const skip = rules({ url, depth: task.depth + 1, from, anchor: text, nofollow, isAstray });
      found.set(address.key, { ...address, anchor: text, standsIn: false, skip, post });
    }
  }

  const links = content.links.map(({ url, text, via }, index) => {
    const target = targets[index]?.url;
    return { url, text, inScope: target !== undefined && scope.contains(target, from), via };
  });
  found.delete(toAddress(from).key);
  return { links, found: [...found.values()] };
}
