// A running app's routes: how they differ from places in the page, and how the app is taken to one.
import { listensFor } from './platform.ts';

/** A page's clock jumps ahead to its timers and stands still between them. Past this, the dates that it shows would be off. */
const MAX_CLOCK_ERROR_MS = 300_000;

export const hasRouter = (): boolean => listensFor(window, /^(?:popstate|hashchange)$/);

/** The fragment that a link gives the page's own URL, unless it is written as a route. */
export function bareFragmentOf(link: Element): string | undefined {
  const { href } = link as HTMLAnchorElement;
  const [, page, fragment] = (typeof href === 'string' && /^([^#]*)(#[^/!].*)/.exec(href)) || [];
  return page === location.href.split('#')[0] ? fragment : undefined;
}

/** As a test of whether a fragment names an element. It holds while the page stays as it is. */
export function placesInPage(): (fragment: string) => boolean {
  let names: Set<string | null> | undefined;
  function has(name: string): boolean {
    if (document.getElementById(name)) return true;
    names ??= new Set([...document.querySelectorAll('a[name]')].map((each) => each.getAttribute('name')));
    return names.has(name);
  }
  return (fragment) => fragment.length > 1 && (has(fragment.slice(1)) || has(decoded(fragment.slice(1))));
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Scripts that scroll to a section may put a prefix of their own before its id. */
export function isAtPlace(): boolean {
  const { hash } = location;
  if (!/^#[^/!]/.test(hash) || !hasRouter()) return false;
  const name = decoded(hash.slice(1));
  const isPrefixed = (id: string) => id.endsWith(`/${name}`) || id.endsWith(`-${name}`);
  return placesInPage()(hash) || [...document.querySelectorAll('[id]')].some(({ id }) => isPrefixed(`${id}`));
}

/** The entry is replaced, since a page that has just loaded has none before it, and no state. */
export function goToRoute(url: string, time: number): boolean {
  const oldURL = location.href;
  if (Math.abs(Date.now() - time) > MAX_CLOCK_ERROR_MS) return false;
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  history.replaceState(null, '', url);
  dispatchEvent(new PopStateEvent('popstate', { state: null }));
  if (oldURL.split('#')[0] === url.split('#')[0])
    dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL: url }));
  return true;
}
