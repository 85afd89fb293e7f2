// A fragment such as `#tea/5` may be a route or a place in the page. Only what the page does with it can tell.
import { LRUCache } from 'lru-cache';
import { bareFragmentOf, withoutFragment } from '../../core/url.ts';
import { REMEMBERED_WIDGETS } from './limits.ts';
import { isLink, UNSEEN, type View } from './protocol.ts';
import { digestOf, lengthOf } from './trial.ts';

export type Shown = Pick<View, 'content' | 'linkTexts'>;

/** The share of a page's text that a route takes away, and that going back restores. */
const MOST = 0.5;
/** The share of a route's text that may differ from load to load, as a time does. */
const MAY_VARY = 0.1;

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
  return isReplaced && drawnTexts(before, after).size > 0 ? gone : undefined;
}

export const showsAgain = (gone: Set<string>, shown: Shown): boolean =>
  lengthOf(lacking(gone, shown)) < MOST * lengthOf(gone);

/** The texts that a route has drawn. */
export const drawnTexts = (before: Shown, after: Shown): Set<string> => lacking(textsOf(after), before);

export const showsNearlyAll = (texts: Set<string>, shown: Shown): boolean =>
  lengthOf(lacking(texts, shown)) <= MAY_VARY * lengthOf(texts);

const documentOf = (url: string) => digestOf(withoutFragment(url));
const kindOf = (url: string) => digestOf(withoutFragment(url), shapeOf(bareFragmentOf(url)));

/** For documents and their shapes of fragment, whether a fresh load has shown them to be routes. */
export class RouteVerdicts {
  readonly #known = new LRUCache<string, boolean>({ max: REMEMBERED_WIDGETS });

  note(url: string, isRoute: boolean): void {
    if (!bareFragmentOf(url)) return;
    this.#known.set(documentOf(url), isRoute || this.ofDocument(url) === true);
    this.#known.set(kindOf(url), isRoute);
  }

  ofShape(url: string): boolean | undefined {
    return this.#known.get(kindOf(url));
  }

  ofDocument(url: string): boolean | undefined {
    return this.#known.get(documentOf(url));
  }
}

/** What one exploration takes for routes: those that are confirmed, and those that it supposes until it has ended. */
export class BareRoutes {
  /** The URLs that are yet to be loaded afresh, and what each must then show. */
  readonly supposed = new Map<string, Set<string>>();
  readonly #keys = new Set<string>();
  readonly #verdicts: RouteVerdicts;
  readonly #supposes: boolean;

  constructor(verdicts: RouteVerdicts, supposes: boolean) {
    this.#verdicts = verdicts;
    this.#supposes = supposes;
  }

  maySuppose(url: string): boolean {
    return this.#supposes && this.#verdicts.ofDocument(url) !== false && this.#verdicts.ofShape(url) !== false;
  }

  suppose(url: string, texts: Set<string>): void {
    this.supposed.set(url, texts);
    if (bareFragmentOf(url)) this.#keys.add(documentOf(url)).add(kindOf(url));
  }

  has(url: string): boolean {
    return bareFragmentOf(url) !== '' && (this.#keys.has(kindOf(url)) || this.#verdicts.ofShape(url) === true);
  }

  /** Whether the document has any. */
  areUsedBy(url: string): boolean {
    return this.#keys.has(documentOf(url)) || this.#verdicts.ofDocument(url) === true;
  }
}
