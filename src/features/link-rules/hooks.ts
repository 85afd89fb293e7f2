import { setTimeout as sleep } from 'node:timers/promises';
import { compilePathPatterns } from '../../config/path-patterns.ts';
import type { LinkRules } from '../../core/link-rules.ts';
import { siteOf } from '../../core/url.ts';
import type { Outlink, Skip, Visit } from '../../core/visit.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';

const DETAILS = {
  excluded: "It matches one of the job's excludePaths.",
  'not-included': "It matches none of the job's includePaths.",
};
const OUTSIDE_FOLDER: Skip = { reason: 'scope', detail: "It lies outside the crawl's scope." };
const OTHER_QUERY: Skip = { reason: 'excluded', detail: 'It differs from another URL only in its query.' };

const withoutQuery = (key: string) => key.replace(/\?[^#]*/, '');

async function firstOfEachPath({ store }: CrawlJob): Promise<FeatureHooks['filterTask']> {
  const stored = await store.db.all<{ key: string }>(`SELECT key FROM addresses WHERE outcome = 'stored'`);
  const firsts = new Map(stored.map(({ key }) => [withoutQuery(key), key]));
  return (_, { key }) => {
    const first = firsts.get(withoutQuery(key)) ?? key;
    firsts.set(withoutQuery(key), first);
    return first === key ? undefined : OTHER_QUERY;
  };
}

function pausing(pauseMs: number): FeatureHooks['request'] {
  let freeAt = 0;
  return async (_, signal) => {
    const wait = Math.max(freeAt - performance.now(), 0);
    freeAt = performance.now() + wait + pauseMs;
    await sleep(wait, undefined, { signal });
    return undefined;
  };
}

/** An entry is in scope by itself, and widens the scope for nothing else. */
function withOutsideLinks({ task, end, found }: Visit, { scope, rules }: CrawlJob): Outlink[] {
  const from = new URL(end.url);
  if (!scope.contains(from)) return found.filter(({ isRedirectTarget }) => isRedirectTarget);
  return found.map((link) => {
    if (link.skip?.reason !== 'scope' || siteOf(link.host) === siteOf(from.host)) return link;
    const skip = rules({ url: new URL(link.url), depth: task.depth + 1, from, anchor: link.anchor, isEntry: true });
    return { ...link, isEntry: true, skip };
  });
}

export async function hooksOf(job: CrawlJob, rules: LinkRules): Promise<FeatureHooks> {
  const { folder, ignoresQuery, followsNoLinks, followsOutsideLinks, pauseMs } = rules;
  const reasonAgainst = compilePathPatterns(rules);
  return {
    filter(url) {
      if (folder && siteOf(url.host) === siteOf(folder.host) && !`${url.pathname}/`.startsWith(folder.path))
        return OUTSIDE_FOLDER;
      const reason = reasonAgainst(url);
      return reason && { reason, detail: DETAILS[reason] };
    },
    filterTask: ignoresQuery ? await firstOfEachPath(job) : undefined,
    request: pauseMs ? pausing(pauseMs) : undefined,
    async around(context, next) {
      const visit = await next(context);
      if (followsNoLinks) return { ...visit, found: visit.found.filter(({ isRedirectTarget }) => isRedirectTarget) };
      return followsOutsideLinks ? { ...visit, found: withOutsideLinks(visit, job) } : visit;
    },
  };
}
