// Finds a page's main content.
import type { Unshown } from '../display.ts';
import { plainText } from '../text.ts';
import type { Element } from '../tree.ts';
import { choose, isMain, type PageClues, type PageKind } from './choose.ts';
import { findHeadline } from './headline.ts';
import { isNamedPost } from './posts.ts';
import { addUp, regionsOf } from './weigh.ts';

export interface MainContent {
  kind: PageKind;
  /** In document order. */
  roots: Element[];
  /** What to leave out of them. */
  isUnshown: Unshown;
  /** An article's heading, which stands apart from its text. */
  headline?: Element;
}

/** A post that repeats another word for word is a second copy for another screen, or a notice such as "deleted". */
function withoutRepeats(posts: Element[], isUnshown: Unshown): Element[] {
  const seen = new Set<string>();
  return posts.filter((post) => seen.size < seen.add(plainText(post, isUnshown)).size);
}

export function mainContent(body: Element, clues: PageClues, isUnshown: Unshown): MainContent {
  const regions = regionsOf(body, isUnshown);
  const headline = findHeadline(regions, clues.title, isUnshown);
  // What holds the content is no clutter, though it be called `sidebar-layout`.
  for (const inner of [headline?.region, regions.find(isMain)])
    for (let outer = inner; outer; outer = outer.parent) outer.clutter = undefined;
  // Forums mark the posts of a thread's author, which makes them look like a box about the author.
  for (const post of regions.filter((region) => region.clutter !== 'aside' && isNamedPost(region)))
    for (let outer = post.parent; outer; outer = outer.parent)
      if (outer.clutter === 'aside' && outer.names.includes(' author ')) outer.clutter = undefined;
  addUp(regions);

  const { kind, roots, unwanted } = choose(regions, headline, clues);
  const apart = kind === 'article' && headline?.isTitle ? headline.region.element : undefined;
  const omitted = new Set([apart, ...unwanted.map((region) => region.element)]);
  const elements = roots.map((root) => root.element);
  for (const element of elements) omitted.delete(element);
  const isOmitted = (element: Element) => omitted.has(element) || isUnshown(element);
  return {
    kind,
    roots: elements.length > 1 ? withoutRepeats(elements, isOmitted) : elements,
    isUnshown: isOmitted,
    headline: apart,
  };
}
