import { MAX_ANCHOR_LENGTH } from '../core/record.ts';
import type { LinkSigns } from '../core/safety/risk.ts';
import type { Unshown } from './display.ts';
import { signsOf } from './link-signs.ts';
import { parseRefresh } from './refresh.ts';
import type { Resolve } from './resolve.ts';
import { oneLine, plainText } from './text.ts';
import { TRAIT, walkTo } from './traits.ts';
import { attribute, type Element, find, type Parent } from './tree.ts';

export const MAX_LINKS = 50_000;

export interface FoundLink {
  url: string;
  text: string;
  /** It took a visitor's action to show it. */
  byAction?: boolean;
  signs?: LinkSigns;
}

function targetOf(element: Element): string | undefined {
  switch (element.tagName) {
    case 'a':
    case 'area':
      return attribute(element, 'href');
    case 'iframe':
    case 'frame':
      return attribute(element, 'src') || undefined;
    case 'meta':
      return refreshOf(element)?.href;
    default:
      return undefined;
  }
}

export const refreshOf = (element: Element): ReturnType<typeof parseRefresh> =>
  element.tagName === 'meta' && attribute(element, 'http-equiv')?.toLowerCase() === 'refresh'
    ? parseRefresh(attribute(element, 'content') ?? '')
    : undefined;

const label = (described: Element | undefined) =>
  described && (attribute(described, 'alt') || attribute(described, 'aria-label') || attribute(described, 'title'));

/** A link's words, or failing those whatever describes it. */
export function anchorOf(element: Element, isUnshown: Unshown): string {
  const words = element.tagName === 'a' ? plainText(element, isUnshown) : '';
  const text = words || label(find(element, (child) => child.tagName === 'img')) || label(element);
  return oneLine(text ?? '', MAX_ANCHOR_LENGTH);
}

/** In document order, hidden ones included: a closed menu still leads somewhere. It does not look inside `skipped`. */
export function linksOf(
  document: Parent,
  resolve: Resolve,
  isUnshown: Unshown,
  skipped?: ReadonlySet<Element>,
): FoundLink[] {
  const links: FoundLink[] = [];
  walkTo(TRAIT.link, document, (element) => {
    const href = links.length < MAX_LINKS ? targetOf(element) : undefined;
    const url = href === undefined ? undefined : resolve.href(href);
    if (url) {
      const text = anchorOf(element, isUnshown);
      const signs = signsOf(element, text);
      links.push(signs ? { url, text, signs } : { url, text });
    }
    return !skipped?.has(element);
  });
  return links;
}
