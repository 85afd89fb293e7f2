// The store's crawls, and the progress of the one that the views show.
import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { CrawlList, CrawlListing, LiveProgress } from '../../src/http/types.ts';
import { type Query, withQuery } from './api.ts';
import { type Loaded, useLoad, useTick } from './loading.ts';

const RETRY_MS = 3000;
const TICK_MS = 2000;
const LIST_EVERY_MS = 3000;

export interface Live {
  list: Loaded<CrawlList>;
  crawls: CrawlListing[];
  /** The one that the address names, or else the first. */
  crawl?: CrawlListing;
  progress?: LiveProgress;
  isLost: boolean;
}

export const LiveContext = createContext<Live>({
  list: { isLoading: true, async reload() {} },
  crawls: [],
  isLost: false,
});

export const useLive = (): Live => useContext(LiveContext);

/** Changes whenever the store may have. A running crawl does more than its counts show. */
export function useCrawlStamp(): string {
  const { progress, crawl } = useLive();
  return JSON.stringify([progress, crawl?.finishedAt, useTick(progress?.state === 'running', TICK_MS)]);
}

/** A route's path, for the crawl that is shown. */
export function useCrawlPath(): (route: string, query?: Query) => string {
  const name = useLive().crawl?.name;
  return (route, query) => withQuery(route, { ...query, name });
}

/** Loads a route of the crawl that is shown, and follows that crawl. */
export const useFollowed = <T>(route: string, query?: Query): Loaded<T> =>
  useLoad<T>(useCrawlPath()(route, query), useCrawlStamp());

/** A hidden tab lets its stream go, as a browser opens only six connections to a server. */
function useProgressOf(name: string | undefined): LiveProgress | undefined {
  const [heard, setHeard] = useState<{ name: string; progress: LiveProgress }>();
  useEffect(() => {
    if (name === undefined) return;
    let source: EventSource | undefined;
    let timer: number | undefined;
    const close = () => {
      source?.close();
      clearTimeout(timer);
    };
    const open = () => {
      close();
      if (document.hidden) return;
      source = new EventSource(withQuery('api/events', { name }));
      source.addEventListener('progress', (event) => setHeard({ name, progress: JSON.parse(event.data) }));
      source.addEventListener('error', () => {
        close();
        timer = window.setTimeout(open, RETRY_MS);
      });
    };
    open();
    document.addEventListener('visibilitychange', open);
    return () => {
      close();
      document.removeEventListener('visibilitychange', open);
      setHeard(undefined);
    };
  }, [name]);
  return heard?.name === name ? heard?.progress : undefined;
}

/** Other processes may add and remove crawls at any time, so the list is asked for again and again. */
export function useWatch(isWanted: boolean, name: string | undefined): Live {
  const list = useLoad<CrawlList>(isWanted ? 'crawls' : undefined, useTick(isWanted, LIST_EVERY_MS));
  const crawls = list.data?.crawls ?? [];
  const crawl = crawls.find((each) => each.name === (name || each.name));
  const progress = useProgressOf(crawl?.name);
  useEffect(() => {
    if (progress && progress.state !== crawl?.state) void list.reload();
  }, [progress?.state]);
  return { list, crawls, crawl, progress, isLost: list.error?.code === 'no-answer' };
}
