// The words with which a page's author named an element.
import { attribute, type Element, tagSet } from '../tree.ts';

/** A pattern for whole words among an element's names. */
export const anyWord = (words: string): RegExp => new RegExp(` (?:${words.trim().split(/\s+/).join('|')}) `);

/** Their ids are there to be linked to, and are made of a heading's words. */
const LINK_TARGETS = tagSet('section h1 h2 h3 h4 h5 h6 dt a span');
const MAX_LENGTH = 300;

/** Such a class tells of a state, a subject or a style, as `has-sidebar`, `tag-social` and `md:hidden` do. */
const QUALIFIER = /^(?:tag|category|has|with|no|is|format|status|comment-author)[-_]|[-_](?:with|has|no|by)[-_]|[:[]/;

const isTarget = (element: Element) =>
  LINK_TARGETS.has(element.tagName) || /^(ref)?sect/.test(attribute(element, 'class') ?? '');

/** An element's class, id and microdata. */
export function labelOf(element: Element): string {
  let label = '';
  for (const { name, value } of element.attrs) {
    const isName = name === 'class' || name === 'itemprop' || (name === 'id' && !isTarget(element));
    if (isName) label += ` ${value.slice(0, MAX_LENGTH)}`;
  }
  return label;
}

/** In lower case, with a space on either side of each word. */
export function wordsOf(label: string): string {
  const kept = label.split(/\s+/).filter((name) => !QUALIFIER.test(name));
  const words = kept.join(' ').match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g);
  return words ? ` ${words.join(' ').toLowerCase()} ` : '';
}
