import type { Unshown } from './display.ts';
import { attribute, type Element, type Parent, tagSet, walk } from './tree.ts';

const CHROME_TAGS = tagSet('nav aside footer dialog select button');
const CHROME_ROLES = tagSet('navigation banner contentinfo complementary search dialog');

export interface MainContent {
  root: Parent;
  isUnshown: Unshown;
}

/** The part of the body that the page itself marks as its content, less navigation and controls. */
export function mainContent(body: Parent, isUnshown: Unshown): MainContent {
  const mains: Element[] = [];
  const articles: Element[] = [];
  walk(body, (element) => {
    if (isUnshown(element)) return false;
    if (element.tagName === 'main' || attribute(element, 'role') === 'main') mains.push(element);
    if (element.tagName === 'article') articles.push(element);
    return element.tagName !== 'article';
  });
  const root = mains[0] ?? (articles.length === 1 ? articles[0] : undefined) ?? body;
  const isChrome = (element: Element) =>
    CHROME_TAGS.has(element.tagName) ||
    CHROME_ROLES.has(attribute(element, 'role') ?? '') ||
    (element.tagName === 'header' && element.parentNode === body);
  return { root, isUnshown: (element) => isUnshown(element) || isChrome(element) };
}
