import { compileUrlGlobs } from '../base/glob.ts';
import type { CrawlSettings, Settings } from '../config/options/core.ts';
import type { Frontier, SetAside } from '../core/frontier.ts';
import { kindOfContent } from '../core/resource-type.ts';
import { isJsonSource } from '../core/source.ts';
import { notKept, type Rules } from './rules.ts';
import type { Scope } from './scope.ts';

const BATCH = 2000;

interface SettingsChange {
  before: CrawlSettings;
  now: CrawlSettings;
  scope: Scope;
  rules: Rules;
  /** This run brings a login that the one before did not have. */
  hasNewLogin?: boolean;
  /** A further reason to take a URL up again. */
  readmits?(row: SetAside, url: URL): boolean;
}

const followsJson = ({ follow }: Pick<Settings, 'follow'>) => follow.some(isJsonSource);

/** Whether the option that once stood in a URL's way has been loosened. */
function isLifted({ reason, contentType, parent, status }: SetAside, url: URL, change: SettingsChange): boolean {
  const before = change.before.at(url);
  const now = change.now.at(url);
  switch (reason) {
    case 'scope':
    case 'excluded':
    case 'not-included':
    case 'removed':
    case 'depth':
      return true;
    case 'not-kept':
      return !notKept(now, url);
    case 'type':
      if (/[/+]json$/.test(contentType ?? '') && followsJson(now) && !followsJson(before)) return true;
      return contentType === null || now.types.some((type) => type === kindOfContent(contentType, url.pathname));
    case 'nofollow':
      return change.now.at(parent ? new URL(parent) : url).ignoreRobots;
    case 'not-followed':
      return change.now.at(parent ? new URL(parent) : url).follow.length === 0;
    case 'host-limit':
      return now.maxPagesPerHost > before.maxPagesPerHost;
    case 'robots':
    case 'robots-unreachable':
      return now.ignoreRobots;
    case 'noindex':
      return now.ignoreRobots || now.ignoreNoindex;
    case 'private-address':
      return now.allowPrivate;
    case 'too-large':
      return now.maxSize > before.maxSize;
    case 'timeout':
      return now.timeout > before.timeout;
    case 'tls':
      return now.insecure && !before.insecure;
    case 'action':
      return compileUrlGlobs(now.allowAction)(url);
    case 'proxy':
      return true;
    case 'wall':
      return now.ignoreWalls || change.hasNewLogin === true;
    case 'login':
      return change.hasNewLogin === true || (now.ignoreWalls && !before.ignoreWalls);
    case 'http-status':
      return change.hasNewLogin === true && (status === 401 || status === 403);
    default:
      return false;
  }
}

/** Takes up the URLs that were set aside and that a wider scope or limit now admits. */
export async function reconsider(frontier: Frontier, change: SettingsChange): Promise<void> {
  for (let afterId = 0; ; ) {
    const rows = (await frontier.setAside(afterId, BATCH)).map((row) => ({ row, url: new URL(row.url) }));
    const last = rows.at(-1);
    if (!last) return;
    afterId = last.row.id;
    await change.scope.prepare(rows.map(({ url }) => url));
    const admitted = rows.filter(({ row, url }) => {
      const from = row.parent ? new URL(row.parent) : undefined;
      const isFree = isLifted(row, url, change) || change.readmits?.(row, url);
      return isFree && !change.rules({ url, depth: row.depth, from, isEntry: Boolean(row.isEntry), risk: null });
    });
    await frontier.requeue(admitted.map(({ row }) => row.id));
  }
}
