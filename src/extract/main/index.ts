// Finds a page's main content.

import type { PageKind } from '../../core/record.ts';
import type { Unshown } from '../display.ts';
import { plainText } from '../text.ts';
import type { Element } from '../tree.ts';
import { authorsParts } from './authored.ts';
import { choose, isMain, type PageClues } from './choose.ts';
import { commentsOf, furnitureIn } from './furniture.ts';
import { findHeadline } from './headline.ts';
import { kindOf } from './kind.ts';
import { mastheadIn } from './masthead.ts';
import { misnamed } from './misnamed.ts';
import { isNamedPost } from './posts.ts';
import type { Region } from './regions.ts';
import { addUp, regionsOf } from './weigh.ts';

export interface MainContent {
  kind: PageKind;
  /** The page is one article or thread, so a byline or a date that it shows is its own. */
  isOneText: boolean;
  /** In document order. */
  roots: Element[];
  /** What to leave out of them. */
  isUnshown: Unshown;
  /** What belongs in the Markdown, and not in the text. */
  isAside?: (element: Element) => boolean;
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
  for (const region of misnamed(regions)) region.clutter = undefined;
  addUp(regions);

  const choice = choose(regions, headline, clues);
  const { shape } = choice;
  const apart = shape === 'article' && headline?.isTitle ? headline.region.element : undefined;
  const own = authorsParts(regions, choice, headline);
  const comments =
    clues.keepsComments && shape !== 'thread' ? commentsOf(regions, choice.roots) : { roots: [], unwanted: [] };
  const furniture = shape === 'thread' ? [] : furnitureIn(regions, choice, clues.keepsComments === true);
  const isKept = (region: Region) => clues.keepsComments && region.remarks > 0 && region.clutter !== 'chrome';
  const unwanted = [
    ...choice.unwanted.filter((region) => !own.kept.has(region) && !isKept(region)),
    ...furniture,
    // A post may begin with a picture and a menu too.
    ...(shape === 'thread' && choice.roots[0]?.parent
      ? []
      : mastheadIn(regions, choice.roots[0] as Region, headline?.region)),
    ...comments.unwanted,
  ];
  const omitted = new Set([apart, ...unwanted.map((region) => region.element)]);
  const roots = [...new Set([...choice.roots, ...own.roots, ...comments.roots])].sort((a, b) => a.first - b.first);
  const elements = roots.map((root) => root.element);
  for (const element of elements) omitted.delete(element);
  const isOmitted = (element: Element) => omitted.has(element) || isUnshown(element);
  const asides = new Set([...own.kept].flatMap(([{ element }, standing]) => (standing === 'aside' ? element : [])));
  return {
    kind: kindOf(regions, choice, clues, headline),
    isOneText: shape === 'article' || shape === 'thread',
    roots: shape === 'thread' && elements.length > 1 ? withoutRepeats(elements, isOmitted) : elements,
    isUnshown: isOmitted,
    isAside: asides.size > 0 ? (element) => asides.has(element) : undefined,
    headline: apart,
  };
}
