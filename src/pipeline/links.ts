import type { CrawlSettings } from '../config/options/core.ts';
import type { FormBody } from '../core/fetch.ts';
import type { Safety } from '../core/safety/index.ts';
import type { LinkSigns, Risk } from '../core/safety/risk.ts';
import type { SiteNote, SiteState } from '../core/site-state.ts';
import { bareFragmentOf, type CanonicalUrl, canonicalize, canonicalizeFor, isRoute } from '../core/url.ts';
import type { Outlink, Task } from '../core/visit.ts';
import type { Rules } from '../frontier/rules.ts';
import type { Scope } from '../frontier/scope.ts';
import type { Content, Outlinks } from './content.ts';
import type { VisitContext } from './context.ts';
import type { Hooks } from './hooks.ts';
import type { StoredPosts } from './stored-posts.ts';
import { routeAt, type Target, targetAt, targetOf } from './targets.ts';

interface LinkDependencies {
  settings: CrawlSettings;
  scope: Scope;
  rules: Rules;
  safety: Safety;
  posts: StoredPosts;
  siteState: SiteState;
  hooks: Hooks;
}

/** The target of a redirect, in the place of the URL that led to it. `page` is one that sends its visitor on. */
export async function redirectOutlink(
  url: URL,
  { task, signal }: Pick<VisitContext, 'task' | 'signal'>,
  { scope, rules, hooks, safety }: LinkDependencies,
  page?: URL,
): Promise<Outlink> {
  const risk = safety.ofLink({ url, from: page, ignoresTokens: !page }) ?? null;
  // Where a revisit is sent may be a notice of maintenance, which must not widen the scope.
  if (task.depth === 0 && !task.revisit && !risk) scope.addRoot(url);
  await scope.prepare([url]);
  const skip = rules({
    url,
    depth: task.depth,
    from: task.parent ? new URL(task.parent) : undefined,
    isEntry: task.isEntry,
    risk,
  });
  const { depth, parent: from, anchor } = task;
  const judged = from
    ? await hooks.first('link', { url: url.href, text: anchor ?? '', from, depth }, signal)
    : undefined;
  return { ...canonicalizeFor(url, task), anchor: '', isRedirectTarget: true, skip, ...judged };
}

/** Takes out of a site's route the parameter that only names a place in a page. */
function withoutAnchor(target: Target | undefined, { origin }: URL, parameter: string): Target | undefined {
  const [route, query] = (target?.url.origin === origin && target.url.hash.split(/\?(.*)/s)) || [];
  if (!target || query === undefined) return target;
  const rest = query.split('&').filter((pair) => !pair.startsWith(`${parameter}=`));
  return targetAt(Object.assign(new URL(target.url), { hash: rest.length > 0 ? `${route}?${rest.join('&')}` : route }));
}

/** Routers write a place in a page after the route, as in `#/guide#setup`. */
function withoutSecondFragment(target: Target | undefined): Target | undefined {
  const route = target?.hasFragment && /^(#[/!][^#]*)#/.exec(target.url.hash)?.[1];
  return route ? targetAt(Object.assign(new URL(target.url), { hash: route })) : target;
}

async function anchorParameterAt({ origin }: URL, { anchorParameter }: Content, { siteState }: LinkDependencies) {
  const note = await siteState.open<SiteNote>('site', origin, {});
  if (anchorParameter && !note.anchorParameter)
    siteState.save('site', origin, Object.assign(note, { anchorParameter }));
  return note.anchorParameter;
}

interface LinkingPage {
  url: URL;
  task: Task;
  content: Content;
  nofollow: boolean;
  signal: AbortSignal;
}

interface PageLink {
  href: string;
  target: Target | undefined;
  text: string;
  isAstray: boolean;
  isMedia: boolean;
  post: FormBody | undefined;
  signs: LinkSigns | undefined;
}

/** The page's links come first, in their order. */
function linksOf({ url: from, content }: LinkingPage, anchorParameter: string | undefined): PageLink[] {
  const followed = content.followed && new Set(content.followed);
  const plainLinks = new Map(content.plainLinks);
  const routes = new Set(content.routes);
  const candidates: PageLink[] = [];
  const add = (url: string, text: string, isAstray = false, isMedia = false, post?: FormBody, signs?: LinkSigns) => {
    const plain = plainLinks.get(url) ?? url;
    const whole = routes.has(url) ? routeAt(new URL(url)) : withoutSecondFragment(targetOf(plain));
    const target = anchorParameter && !routes.has(url) ? withoutAnchor(whole, from, anchorParameter) : whole;
    candidates.push({ href: url, target, text, isAstray, isMedia, post, signs });
  };
  for (const { url, text, signs } of content.links)
    add(url, text, followed && !followed.has(url), false, undefined, signs);
  for (const { url, text } of content.media) add(url, text, false, true);
  for (const { url, text, post } of content.posts) add(url, text, false, false, post);
  // A source may name URLs that are no links.
  for (const url of followed ?? []) add(url, '');
  if (content.nextPage) add(content.nextPage, '');
  return candidates;
}

/** A route means something only to scripts. */
function canonicalOf(
  { url, canonical, hasFragment }: Target,
  page: LinkingPage,
  { settings }: LinkDependencies,
): CanonicalUrl {
  if (!hasFragment || !isRoute(url.hash)) return canonical;
  const isOwn = url.pathname === page.url.pathname && url.host === page.url.host;
  return (isOwn ? page.content.renderer !== 'none' : settings.at(url).render !== 'never')
    ? canonicalize(url)
    : canonical;
}

/** A bare route may name an action, as any route may. */
function asJudged({ url, canonical }: Target): { url: URL; key?: string } {
  const route = bareFragmentOf(canonical.key);
  return route ? { url: new URL(`#/${route.slice(1)}`, url), key: canonical.key } : { url };
}

function risksOf(candidates: PageLink[], { url: from }: LinkingPage, { safety }: LinkDependencies): Map<string, Risk> {
  // A form's result is posted because the user named the form.
  const links = candidates
    .filter(({ target, post }) => target && !post)
    .map(({ target, text, signs }) => ({ ...asJudged(target as Target), from, label: text, signs }));
  return safety.ofPage(links);
}

/** A seed's entries are in scope. So are theirs, where the seed is an index of sitemaps or a list of feeds. */
function entriesOf({ url, task, content: { entries = [], nextPage } }: LinkingPage): string[] {
  const listed = task.depth === 0 || (task.isEntry && task.depth === 1) ? entries : [];
  // An API's further pages count too, however many they are and wherever on its host they lie.
  const goesOn = nextPage && (task.depth === 0 || task.isEntry) && new URL(nextPage).host === url.host;
  return goesOn ? [...listed, nextPage] : listed;
}

/** What a click would have sent is on record too. */
function refusedIn({ content }: LinkingPage): Outlink[] {
  return (content.refused ?? []).flatMap(({ url, detail }) => {
    const canonical = targetOf(url)?.canonical;
    return canonical ? { ...canonical, anchor: '', isRedirectTarget: false, skip: { reason: 'action', detail } } : [];
  });
}

/** Adds a link to what is `found`. Returns its outlink, unless an earlier link has settled that. */
function admit(
  candidate: PageLink,
  found: Map<string, Outlink>,
  page: LinkingPage & { risks: Map<string, Risk>; entries: Set<string | undefined> },
  parts: LinkDependencies,
): Outlink | undefined {
  const { target, text, post, isAstray, isMedia } = candidate;
  if (!target) return undefined;
  if (post) parts.posts.noteAction(target.url);
  const { url, key, host } = canonicalOf(target, page, parts);
  const known = found.get(key);
  const mayBeAdmitted = known?.skip?.reason === 'not-followed' || known?.skip?.reason === 'link-dropped';
  if (known && (isAstray || !mayBeAdmitted)) {
    // A picture's alt text and caption say more than the link around it.
    known.anchor = isMedia && text.includes(known.anchor) ? text : known.anchor || text;
    return undefined;
  }
  const { url: from, task, nofollow } = page;
  const risk = page.risks.get(key) ?? null;
  const isEntry = page.entries.has(key);
  const depth = task.depth + 1;
  const skip = parts.rules({ url: target.url, depth, from, anchor: text, nofollow, isAstray, isEntry, risk });
  const isUnsafe = risk?.isLasting;
  const outlink = { url, key, host, anchor: text, isRedirectTarget: false, skip, post, isEntry, isUnsafe };
  found.set(key, outlink);
  return outlink;
}

/** Judges a page's links: which are in scope, and what becomes of each URL that they lead to. */
export async function judgeLinks(page: LinkingPage, parts: LinkDependencies): Promise<Outlinks> {
  const { url: from, task, content, nofollow, signal } = page;
  const { scope, hooks } = parts;
  const found = new Map<string, Outlink>();
  const forward = content.forwardsTo === undefined || nofollow ? undefined : targetOf(content.forwardsTo);
  if (forward) {
    const target = await redirectOutlink(forward.url, page, parts, from);
    found.set(target.key, target);
  }

  const anchorParameter = content.renderer === 'none' ? undefined : await anchorParameterAt(from, content, parts);
  const candidates = linksOf(page, anchorParameter);
  if (scope.needsPreparing) await scope.prepare(candidates.flatMap(({ target }) => target?.url ?? []));
  const entries = new Set(entriesOf(page).map((url) => targetOf(url)?.canonical.key));
  const judged = { ...page, entries, risks: risksOf(candidates, page, parts) };
  if (hooks.of('link').length === 0) candidates.forEach((candidate) => void admit(candidate, found, judged, parts));
  else {
    for (const candidate of candidates) {
      const outlink = admit(candidate, found, judged, parts);
      if (!outlink || !candidate.target) continue;
      const { url, hasFragment } = candidate.target;
      const link = {
        url: hasFragment ? url.href : candidate.href,
        text: candidate.text,
        from: from.href,
        depth: task.depth + 1,
      };
      Object.assign(outlink, await hooks.first('link', link, signal));
    }
  }

  const inScopeByTarget = new Map<Target | undefined, boolean>();
  const links = content.links.map(({ url, text, via }, index) => {
    const target = candidates[index]?.target;
    let inScope = inScopeByTarget.get(target);
    if (inScope === undefined) {
      inScope = target !== undefined && scope.contains(target.url, from, entries.has(target.canonical.key));
      inScopeByTarget.set(target, inScope);
    }
    return { url, text, inScope, via };
  });
  for (const refused of refusedIn(page)) if (!found.has(refused.key)) found.set(refused.key, refused);
  found.delete(canonicalizeFor(from, task).key);
  return { links, found: [...found.values()] };
}
