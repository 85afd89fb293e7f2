// Actions that write to the query, and yet lead to no other page.
import { LRUCache } from 'lru-cache';
import { canonicalize } from '../../core/url.ts';
import { changesTo, haveOnePath, type ViewSetting, withoutSettings } from '../../core/url-settings.ts';
import type { Choice } from './choices.ts';
import { RECHECK_EVERY, REMEMBERED_WIDGETS } from './limits.ts';
import { isLink, LINK, UNSEEN, type View } from './protocol.ts';
import { isPager, wordsOf } from './roles.ts';
import { withAbsoluteLinks } from './trial.ts';

/** A toolbar may name the setting that is now in force. */
const MAX_LABELS_LENGTH = 100;

const SORTS = /^_?(?:sort(?:_?(?:by|field|key|column|order|dir\w*))?|order(?:_?by|ing)?)$/i;
const DIRECTION =
  /^_?(?:\w*dir(?:ection)?=(?:a|de)sc(?:ending)?|(?:(?:a|de)sc(?:ending)?|reversed?)=(?:true|false|[01])?)$/i;
const FIRST_PAGE = /^_?(?:page_?(?:no|num|number|index)?=[01]|(?:offset|start|skip)=0)$/i;
const EDITIONS = /^_?(?:lang(?:uage)?|lng|hl|locale|region|country|currency|version|edition)$/i;

/** Though this page be the same in another language or version, the pages that it leads to are not. */
export const choosesEdition = (setting: ViewSetting): boolean => setting.some(({ name }) => EDITIONS.test(name));

/** The same for links that differ only in settings and in empty parameters. */
function targetOf(link: string, page: string, settings: ViewSetting[]): string {
  const url = URL.parse(withoutSettings(link.slice(LINK.length), settings), page);
  if (!url) return link;
  url.search = String(new URLSearchParams([...url.searchParams].filter(([, value]) => value !== '')));
  return canonicalize(url).key;
}

/** The settings that have been made on one page, and the URLs that only carry them along. */
export class PageSettings {
  readonly made: ViewSetting[] = [];
  /** For each parameter, the links that the page had before a setting first wrote it. */
  readonly #earlier = new Map<string, Set<string>>();
  readonly #seen: Set<string>;
  #home = '';

  /** `seen` has all that the page has shown so far. */
  constructor(seen: Set<string>) {
    this.#seen = seen;
  }

  #links = () => [...this.#seen].filter(isLink);
  #targets = () => new Set(this.#links().map((link) => targetOf(link, this.#home, [])));

  /** What the setting has shown must not have been seen yet. */
  add(setting: ViewSetting, home: string): void {
    this.#home = home;
    this.made.push(setting);
    for (const { name } of setting) if (!this.#earlier.has(name)) this.#earlier.set(name, this.#targets());
  }

  /** At another path a parameter may mean something else, so there it must have been added to one of the page's links. */
  undo(url: string, targets = this.#targets): string {
    if (withoutSettings(url, this.made) === url || !url.startsWith(`${new URL(this.#home).origin}/`)) return url;
    const target = targetOf(LINK + url, this.#home, []);
    const carried = this.made.filter((each) => !each.some(({ name }) => this.#earlier.get(name)?.has(target)));
    const plain = withoutSettings(url, carried);
    return haveOnePath(url, this.#home) || targets().has(targetOf(LINK + plain, this.#home, [])) ? plain : url;
  }

  plainLinks(): [link: string, plain: string][] {
    if (this.made.length === 0) return [];
    const targets = this.#targets();
    return withAbsoluteLinks(this.#links(), this.#home)
      .map((link): [string, string] => [link, this.undo(link, () => targets)])
      .filter(([link, plain]) => plain !== link);
  }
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
  const rest = changes.filter(({ name }) => !SORTS.test(name)).map(({ name, value }) => `${name}=${value}`);
  // A filter may write the whole state of its list, with the order that this has had all along.
  const isOnlySort =
    rest.length < changes.length && rest.every((pair) => DIRECTION.test(pair) || FIRST_PAGE.test(pair));
  return own === other && isOnlySort;
}
