import type { FetchResponse } from '../../core/fetch.ts';
import type { Loaded } from '../../core/resource.ts';
import type { FetchRequest } from '../request.ts';
import { ACCEPT } from './page-fetch.ts';

/** A request of a page's scripts as an archive takes it. A socket, a preflight and a 304 are nothing to replay. */
export function asLoaded(request: FetchRequest, isCode: boolean, response: FetchResponse): Loaded | undefined {
  const { url, method, headers, body } = request;
  if (request.exchange || method === 'OPTIONS' || response.status === 304) return undefined;
  const code = headers.accept === ACCEPT.style ? 'style' : 'script';
  // A script is not given the body of a picture or a font.
  const isUnread = request.skipBody?.(response.status, response.headers);
  const post = body?.length ? { type: headers['content-type'] ?? '', body } : undefined;
  return { url, method, post, response, destination: isUnread ? 'media' : isCode ? code : 'data' };
}
