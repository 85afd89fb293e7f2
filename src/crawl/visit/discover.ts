import { isWebUrl, toAddress } from '../../model/address.ts';
import type { SiteNote } from '../../model/notebook.ts';
import type { Link } from '../../model/record.ts';
import type { PostedForm } from '../../model/rendering.ts';
import type { Discovery, Task } from '../../model/visit.ts';
import type { PlainLink } from '../reader/read.ts';
import type { Stages } from '../stages/stages.ts';
import type { Content } from './content.ts';
import type { Errand } from './download.ts';

/** The target of a redirect, in the place of the address that led to it. */
export async function standIn(
  url: URL,
  { task, signal }: Pick<Errand, 'task' | 'signal'>,
  { scope, rules, plugins }: Stages,
): Promise<Discovery> {
  // Where a revisit is sent may be a notice of maintenance, which must not widen the scope.
  if (task.depth === 0 && !task.revisit) scope.addRoot(url);
  await scope.prepare([url]);
  const skip = rules({ url, depth: task.depth, from: task.parent ? new URL(task.parent) : undefined });
  const { depth, parent: from, anchor } = task;
  const judged = from ? await plugins.link?.({ url: url.href, text: anchor ?? '', from, depth }, signal) : undefined;
  return { ...toAddress(url), anchor: '', standsIn: true, skip, ...judged };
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
  page: { url: URL; task: Task; content: Content; nofollow: boolean; signal: AbortSignal },
  stages: Stages,
): Promise<{ links: Link[]; found: Discovery[] }> {
  const { url: from, task, content, nofollow, signal } = page;
  const { scope, rules, settings, plugins } = stages;
  const found = new Map<string, Discovery>();
  const forward = content.forwardsTo === undefined || nofollow ? undefined : webUrl(content.forwardsTo);
  if (forward) {
    const target = await standIn(forward, page, stages);
    found.set(target.key, target);
  }

  const withoutAnchor = await anchorStripper(from, content, stages);
  const followed = content.followed && new Set(content.followed);
  const leads: (PlainLink & Partial<PostedForm> & { isAstray?: boolean; isMedia?: boolean })[] = [
    ...content.links.map(({ url, text }) => ({ url, text, isAstray: followed && !followed.has(url) })),
    ...content.media.map((link) => ({ ...link, isMedia: true })),
    ...content.posts,
    // A source may name addresses that are no links.
    ...(content.followed ?? []).map((url) => ({ url, text: '' })),
  ];
  const targets = leads.map(({ url }) => withoutAnchor(webUrl(url)));
  await scope.prepare(targets.filter((url) => url !== undefined));
  // A route means something only to scripts.
  const routeMatters = (url: URL) =>
    url.pathname === from.pathname && url.host === from.host
      ? content.renderer !== 'none'
      : settings.at(url).render !== 'never';

  for (const [index, { text, post, isAstray, isMedia }] of leads.entries()) {
    const url = targets[index];
    if (!url) continue;
    const address = toAddress(url, { keepRoute: url.hash !== '' && routeMatters(url) });
    const known = found.get(address.key);
    const mayBeAdmitted = known?.skip?.reason === 'not-followed' || known?.skip?.reason === 'link-dropped';
    // A picture's alt text and caption say more than the link around it.
    if (known && (isAstray || !mayBeAdmitted))
      known.anchor = isMedia && text.includes(known.anchor) ? text : known.anchor || text;
    else {
      const depth = task.depth + 1;
      const skip = rules({ url, depth, from, anchor: text, nofollow, isAstray });
      const judged = plugins.link && (await plugins.link({ url: url.href, text, from: from.href, depth }, signal));
      found.set(address.key, Object.assign(address, { anchor: text, standsIn: false, skip, post }, judged));
    }
  }

  const links = content.links.map(({ url, text, via }, index) => {
    const target = targets[index];
    return { url, text, inScope: target !== undefined && scope.contains(target, from), via };
  });
  found.delete(toAddress(from).key);
  return { links, found: [...found.values()] };
}
