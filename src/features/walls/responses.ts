// Walls in responses that are not read as pages: error responses, and the data that a page's scripts ask for.

import { domainOf } from '../../base/domain.ts';
import { parseContentType } from '../../base/encoding/index.ts';
import type { FetchResponse } from '../../core/fetch.ts';
import type { Warning } from '../../core/outcome.ts';
import type { PageRequest, PageResponse } from '../../core/rendering.ts';
import { announcesChallenge, nameOfWall, type Wall, type WallKind } from '../../core/wall.ts';
import type { Content } from '../../pipeline/content.ts';
import type { ScriptWatcher } from '../../pipeline/hooks.ts';
import type { Parser } from '../../pipeline/parser/pool.ts';

const MAX_BYTES = 500_000;
const MAX_READ_FOR_A_PAGE = 4;
/** The statuses under which walls come, besides 200. A 404 may say anything, and a 401 says enough. */
const WALL_STATUS = /^(?:40[2356]|418|429|451|503)$/;

type Suspect = Pick<FetchResponse, 'url' | 'status' | 'headers' | 'body'>;

const openingOf = (body: Uint8Array) => Buffer.from(body.subarray(0, 1000)).toString('latin1');

async function wallInBody({ url, headers, body }: Suspect, parser: Parser): Promise<Wall | undefined> {
  const isHtml = /html|^$/.test(parseContentType(headers['content-type']).type);
  if (!isHtml || body.length === 0 || body.length > MAX_BYTES) return undefined;
  const job = { kind: 'served', url, headers, body, mayRun: 'never' } as const;
  // A body that cannot be read is no wall, and its status stands.
  const wall = (await parser.parse({ ...job, types: [] }).catch(() => undefined))?.wall;
  return wall?.isFaint ? undefined : wall;
}

export async function wallInError(response: Suspect, parser: Parser): Promise<WallKind | undefined> {
  if (announcesChallenge(response.headers)) return 'challenge';
  if (!WALL_STATUS.test(`${response.status}`)) return undefined;
  const kind = (await wallInBody(response, parser))?.kind;
  // The status has said that already.
  return kind === 'error' ? undefined : kind;
}

/** Hears the responses to one page's scripts, and then says which were walls. */
export function watchData(page: URL, parser: Parser): ScriptWatcher {
  const suspects: Suspect[] = [];
  return {
    hear({ url, destination }: PageRequest, response: PageResponse | undefined): void {
      if (!response || suspects.length >= MAX_READ_FOR_A_PAGE || (destination !== 'data' && destination !== 'script'))
        return;
      const { status, headers, body } = response;
      const isDocument = () => /^\s*<(?:!doctype html|html|head|title)/i.test(openingOf(body));
      const isSuspect = status === 401 || WALL_STATUS.test(`${status}`) || (status < 300 && isDocument());
      // The page does without what other sites refuse it.
      if (isSuspect && domainOf(URL.parse(url, page.href)?.hostname ?? '') === domainOf(page.hostname))
        suspects.push({ url, status, headers, body: new Uint8Array(body.length > MAX_BYTES ? [] : body) });
    },

    async report() {
      const warnings: Warning[] = [];
      let first: WallKind | undefined;
      let isRefused = false;
      for (const response of suspects) {
        const { url, status, headers } = response;
        const wall = status < 300 ? await wallInBody(response, parser) : undefined;
        const shown =
          status < 300 && !announcesChallenge(headers)
            ? wall?.isSure && wall.kind
            : await wallInError(response, parser);
        if (shown && shown !== 'login') {
          first ??= shown;
          warnings.push({ code: 'wall', url, detail: `Its data was answered with ${nameOfWall(shown)}.` });
        } else isRefused ||= shown === 'login' || status === 401 || status === 403;
      }
      const kind = first ?? (isRefused ? 'login' : undefined);
      const amend = (content: Content, isEmpty: boolean) => {
        const isSure = kind !== 'login' && isEmpty && content.links.length === 0;
        content.wall ??= kind && { kind, isSure, isInData: true };
      };
      return { warnings, amend };
    },
  };
}
