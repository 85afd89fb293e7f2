// Compares a page with what the same call gave the time before. Those texts lie in a crawl of their own, which has no URL.
import { structuredPatch } from 'diff';
import { keyedHash } from '../../../core/secrets/user-key.ts';
import { parseSeed } from '../../../core/seed.ts';
import { pack, unpack } from '../../../store/packing.ts';
import { replace, type Sql } from '../../../store/sql/sql.ts';
import type { Store } from '../../../store/store.ts';
import { write } from '../writes.ts';
import type { Hunk, ScrapedPage, ScrapeOrder, Tracking } from './types.ts';

export const TRACKING_CRAWL = 'change-tracking';

const MAX_PAGES = 100_000;
const DIFF_LIMITS = { maxEditLength: 2000, timeout: 500 };

function hunksOf(before: string, after: string): Hunk[] {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 3, ...DIFF_LIMITS });
  if (patch) return patch.hunks;
  const [old, now] = [before.split('\n'), after.split('\n')];
  const lines = [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)];
  return [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: now.length, lines }];
}

async function swap(sql: Sql, key: string, markdown: string | undefined) {
  const query = 'SELECT seen_at AS seenAt, markdown FROM tracked_pages WHERE key = ?';
  const earlier = await sql.get<{ seenAt: number; markdown: Uint8Array }>(query, key);
  if (markdown === undefined) return earlier;
  await replace(sql, 'tracked_pages', ['key'], [{ key, seen_at: Date.now(), markdown: pack(markdown) }]);
  if (!earlier) {
    const oldest = `SELECT seen_at FROM tracked_pages ORDER BY seen_at DESC LIMIT 1 OFFSET ${MAX_PAGES}`;
    await sql.run(`DELETE FROM tracked_pages WHERE seen_at <= (${oldest})`);
  }
  return earlier;
}

/** A call with other headers or other content has a history of its own, so a member's text reaches nobody else. */
export async function track(store: Store, page: ScrapedPage, { fetching, reading }: ScrapeOrder): Promise<Tracking> {
  const { tracking, only, without } = reading;
  const { headers, locale, actions } = fetching;
  // The URL as it was given, since it may hold a session's id, or log in and then redirect.
  const { url, account } = parseSeed(page.sourceUrl);
  const terms = [url, account, tracking?.tag, only, without, headers, locale, actions];
  const isGone = page.status === 404 || page.status === 410;
  const markdown = page.error === undefined ? page.markdown : undefined;
  const earlier = await write(store, (sql) => swap(sql, keyedHash('tracking', JSON.stringify(terms)), markdown));
  if (!earlier) return { status: 'new', previousAt: null };
  const previousAt = new Date(earlier.seenAt).toISOString();
  if (isGone) return { status: 'removed', previousAt };
  const before = unpack(earlier.markdown).toString();
  if (before === page.markdown) return { status: 'same', previousAt };
  return { status: 'changed', previousAt, hunks: tracking?.wantsDiff ? hunksOf(before, page.markdown) : undefined };
}
