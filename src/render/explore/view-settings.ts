// Actions that write to the query, and yet lead to no other page.
import { LRUCache } from 'lru-cache';
import { canonicalize } from '../../core/url.ts';
import { changesTo, type ViewSetting, withoutSettings } from '../../core/url-settings.ts';
import type { Choice } from './choices.ts';
import { RECHECK_EVERY, REMEMBERED_WIDGETS } from './limits.ts';
import { isLink, LINK, UNSEEN, type View } from './protocol.ts';
import { isPager, wordsOf } from './roles.ts';

/** A toolbar may name the setting that is now in force. */
const MAX_LABELS_LENGTH = 100;

const SORTS = /^_?(?:sort(?:_?(?:by|field|key|column|order|dir\w*))?|order(?:_?by|ing)?)$/i;

/** The same for links that differ only in settings and in empty parameters. */
function targetOf(link: string, page: string, settings: ViewSetting[]): string {
  const url = URL.parse(withoutSettings(link.slice(LINK.length), settings), page);
  if (!url) return link;
  url.search = String(new URLSearchParams([...url.searchParams].filter(([, value]) => value !== '')));
  return canonicalize(url).key;
}

/** Whether the page still shows what it had loaded with, and no more than a label that is new. */
export function showsTheSame(loaded: View, before: View, after: View, settings: ViewSetting[]): boolean {
  if (!after.content) return true;
  const [first, had, has] = [new Set(loaded.content), new Set(before.content), new Set(after.content)];
  const isText = (item: string) => !isLink(item) && !item.startsWith(UNSEEN);
  if ([...had].some((item) => isText(item) && first.has(item) && !has.has(item))) return false;
  const pictures = new Set(before.pictures);
  if (after.pictures?.some((picture) => !pictures.has(picture))) return false;
  const fresh = [...has].filter((item) => !had.has(item));
  if (fresh.filter(isText).join('').length > MAX_LABELS_LENGTH) return false;
  const targets = new Set([...first, ...had].filter(isLink).map((link) => targetOf(link, loaded.url, settings)));
  return fresh.filter(isLink).every((link) => targets.has(targetOf(link, loaded.url, settings)));
}

/** Of what a setting has added, the texts that are no control's label. */
export function textsBesideControls(added: string[], { actions = [] }: View): string[] {
  const labels = new Set(actions.map(({ label }) => label));
  return added.filter((item) => !isLink(item) && !item.startsWith(UNSEEN) && !labels.has(item));
}

/** The controls that have made the same setting, and shown the same, on two of a site's pages. */
export class SettingControls {
  readonly #known = new LRUCache<string, { page: string; gave: string; skips?: number }>({ max: REMEMBERED_WIDGETS });

  learn(id: string, page: string, texts: string[] | undefined): void {
    if (!texts) return void this.#known.delete(id);
    const [last, gave] = [this.#known.get(id), texts.join('\n')];
    const isConfirmed = last?.gave === gave && (last.page !== page || last.skips !== undefined);
    this.#known.set(id, { page, gave, skips: isConfirmed ? 0 : undefined });
  }

  skips(id: string): boolean {
    const known = this.#known.get(id);
    return known?.skips !== undefined && ++known.skips % RECHECK_EVERY !== 0;
  }
}

/** A list in another order has other rows on each page, and none that its pager does not come to. */
export function onlyReorders(
  { label, hint, role, isInRecord }: Choice,
  choices: Choice[],
  page: string,
  url: string,
): boolean {
  // A column's heading counts as a guess.
  const maySort = (role === 'guess' && !isInRecord) || /\bsort|排序/.test(`${wordsOf(`${label} ${hint}`)} ${label}`);
  if (!maySort || isPager(role) || !choices.some((each) => isPager(each.role))) return false;
  const changes = changesTo(page, url);
  const [own, other] = [page, withoutSettings(url, [changes])].map((each) => canonicalize(new URL(each)).key);
  return own === other && changes.some(({ name }) => SORTS.test(name));
}
