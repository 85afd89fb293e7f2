// All of a view's state is in its URL, so any view can be shared.
import { useEffect, useState } from 'preact/hooks';
import { type Query, withQuery } from './api.ts';
import { leaveScroll, saveScroll } from './scroll.ts';

const NAVIGATED = 'nephila-navigated';
const LAST_PAGE = 1_000_000;

export interface Place {
  view: string;
  query: Record<string, string | undefined>;
  /** Another at each navigation, also to the same address. */
  visit: number;
}

const here = (): Place => ({
  view: location.pathname.split('/').at(-1) ?? '',
  query: Object.fromEntries(new URLSearchParams(location.search)),
  visit: performance.now(),
});

/** A link stays within the crawl that the address names, unless it has a `name` of its own. */
export const hrefOf = (view: string, query?: Query): string =>
  withQuery(`./${view}`, { name: here().query.name, ...query });

/** This view's URL, with some of its query changed. Any change leads back to the first page. */
export const changed = (changes: Query): string =>
  hrefOf(here().view, { ...here().query, page: undefined, ...changes });

export function go(href: string, { replace = false } = {}): void {
  saveScroll();
  leaveScroll();
  const isSame = new URL(href, location.href).href === location.href;
  history[replace || isSame ? 'replaceState' : 'pushState'](null, '', href);
  dispatchEvent(new Event(NAVIGATED));
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  const href = link?.getAttribute('href');
  const isPlain = event.button === 0 && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!href?.startsWith('./') || !isPlain || event.defaultPrevented) return;
  event.preventDefault();
  go(href);
  if (link?.closest('[data-stay]')) saveScroll();
  else scrollTo(0, 0);
}

export function usePlace(): Place {
  const [place, setPlace] = useState(here);
  useEffect(() => {
    const controller = new AbortController();
    for (const event of ['popstate', NAVIGATED])
      addEventListener(event, () => setPlace(here()), { signal: controller.signal });
    addEventListener('click', followLink, { signal: controller.signal });
    return () => controller.abort();
  }, []);
  return place;
}

export const pageOf = ({ query }: Pick<Place, 'query'>): number =>
  Math.min(Math.max(1, Number.parseInt(query.page ?? '', 10) || 1), LAST_PAGE);
