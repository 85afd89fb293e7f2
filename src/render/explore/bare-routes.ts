// A fragment such as `#tea/5` may be a route or a place in the page. Only what the page does with it can tell.
import { LRUCache } from 'lru-cache';
import { bareFragmentOf, withoutFragment } from '../../core/url.ts';
import { REMEMBERED_WIDGETS } from './limits.ts';
import { isLink, UNSEEN, type View } from './protocol.ts';
import { digestOf, lengthOf } from './trial.ts';

export type Shown = Pick<View, 'content' | 'linkTexts'>;

/** The share of a page's text that a route takes away, and that going back restores. */
const MOST = 0.5;

/** `#tea/5` and `#tea/sencha` have one shape, and so have `#item-5` and `#item-6`. */
const shapeOf = (fragment: string) => fragment.replace(/\d+/g, '0').replace(/([/:=?])[^/&;?]+/g, '$1');

/** Links are left out if there is other text, since an app's menus stay from route to route. */
function textsOf({ content = [], linkTexts = [] }: Shown): Set<string> {
  const inLinks = new Set(linkTexts);
  const isText = (item: string) => item !== '' && !isLink(item) && !item.startsWith(UNSEEN);
  const prose = content.filter((item, at) => isText(item) && !inLinks.has(at));
  return new Set(prose.length > 0 ? prose : content.filter(isText));
}

/** What is merely styled away is still in the page, as slides and the panels of tabs are. */
function lacking(texts: Set<string>, { content = [] }: Shown): Set<string> {
  const present = new Set(content);
  return new Set([...texts].filter((text) => !present.has(text) && !present.has(UNSEEN + text)));
}

/** The texts that have gone, if they were most of the page and others have been drawn instead. */
export function replacedTexts(before: Shown, after: Shown): Set<string> | undefined {
  const texts = textsOf(before);
  const gone = lacking(texts, after);
  const isReplaced = gone.size > 0 && lengthOf(gone) >= MOST * lengthOf(texts);
  return isReplaced && lacking(textsOf(after), before).size > 0 ? gone : undefined;
}

export const showsAgain = (gone: Set<string>, shown: Shown): boolean =>
  lengthOf(lacking(gone, shown)) < MOST * lengthOf(gone);

/** The shapes of fragment that each document has been seen to route by. */
export class BareRoutes {
  readonly #known = new LRUCache<string, true>({ max: REMEMBERED_WIDGETS });

  learn(url: string): void {
    this.#known.set(digestOf(withoutFragment(url)), true);
    this.#known.set(digestOf(withoutFragment(url), shapeOf(bareFragmentOf(url))), true);
  }

  has(url: string): boolean {
    const fragment = bareFragmentOf(url);
    return fragment !== '' && this.#known.get(digestOf(withoutFragment(url), shapeOf(fragment))) === true;
  }

  /** Whether the document has any. */
  areUsedBy(url: string): boolean {
    return this.#known.get(digestOf(withoutFragment(url))) === true;
  }
}
