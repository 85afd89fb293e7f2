// A conditional request, and what its response means for the copy that the store holds.

import type { FetchResponse } from '../../core/fetch.ts';
import { nextPageIn } from '../../core/next-page.ts';
import type { RawContent, Task, UrlOutcome } from '../../core/visit.ts';
import { revalidated, validatorsOf } from '../../fetch/index.ts';
import type { Cached } from '../../pipeline/context.ts';
import type { Earlier } from './types.ts';
import { readsAsWall } from './walls.ts';

/** These change what is made of the same bytes. */
const TELLING_HEADERS = ['content-type', 'x-robots-tag', 'refresh'];

/** Whether a 304 came to a request without a login. It says nothing of a member's copy, nor of its shell. */
export const isAnonymous304 = ({ isUnchanged, response }: UrlOutcome, { restricted, renderer }: Earlier): boolean =>
  isUnchanged === true && restricted && (!response?.restricted || renderer !== 'none');

/** Only for a page whose outcome came of its content. */
export function cachedOf(task: Task, earlier: Earlier, rawContentOf: () => Promise<RawContent | undefined>): Cached {
  const { outcome, status, headers, renderer } = earlier;
  const isScripted = renderer !== 'none';
  const mayAsk =
    status === 200 && (outcome === 'stored' || (!isScripted && /^(duplicate|noindex|skipped)$/.test(outcome)));
  // A wall's validators say nothing of the page behind it, which may well be older.
  const mayBeWall =
    earlier.warnings.some(({ code, url }) => code === 'wall' && url === undefined) ||
    (earlier.failures > 0 && (outcome !== 'stored' || readsAsWall(earlier)));
  if (!mayAsk || mayBeWall || task.revisit === 'reread') return { isScripted };
  const readsAlike = (response: FetchResponse) =>
    TELLING_HEADERS.every((name) => response.headers[name] === headers[name]) &&
    nextPageIn(response.headers) === nextPageIn(headers);

  return {
    isScripted,
    validators: task.post ? {} : validatorsOf(headers),
    async recognise(given) {
      if (given.status === 304 && earlier.restricted && !given.restricted) return given;
      const response = given.status === 304 ? { ...given, headers: revalidated(headers, given.headers) } : given;
      const isSettled = !isScripted && readsAlike(response);
      if (response.status === 304) {
        // Its data may have changed, so its scripts run again on the shell that the store has.
        const body = isSettled ? undefined : (await rawContentOf())?.body;
        return body ? { ...response, status: 200, body: new Uint8Array(body) } : response;
      }
      const body = response.status === 200 && isSettled ? (await rawContentOf())?.body : undefined;
      return body && Buffer.compare(body, response.body) === 0 ? { ...response, status: 304 } : response;
    },
  };
}
