// Takes a running app to another of its routes, as the browser's own buttons would.
import { listensFor } from './platform.ts';

/** A page's clock jumps ahead to its timers and stands still between them. Past this, the dates that it shows would be off. */
const MAX_CLOCK_ERROR_MS = 300_000;

export const hasRouter = (): boolean => listensFor(window, /^(?:popstate|hashchange)$/);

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
