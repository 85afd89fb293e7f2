// The words with which a page's author named an element.

import { anyTag } from '../tags.ts';
import { attribute, type Element } from '../tree.ts';

/** A pattern for whole words among an element's names. */
export const anyWord = (words: string): RegExp => new RegExp(` (?:${words.trim().split(/\s+/).join('|')}) `);

/** Their ids are there to be linked to, and are made of a heading's words. */
const isLinkedTo = anyTag('section h1 h2 h3 h4 h5 h6 dt a span');
const MAX_LENGTH = 300;

/** Such a class tells of a state, a subject or a style, as `has-sidebar`, `tag-social` and `md:hidden` do. */
const QUALIFIER = /^(?:tag|category|has|with|no|is|format|status|comment-author)[-_]|[-_](?:with|has|no|by)[-_]|[:[]/;

/** A library calls each of its components a widget, after a prefix of its own: `ui-widget`, `elementor-widget-text`. */
const COMPONENT = /^([a-z]+[-_]+(?:\w+[-_])?)widget/i;

/** A UUID, or a hash in which letters and figures take turns. Any word in it is there by chance. `300x250` is a size. */
const GENERATED =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])(?=[a-z\d]{6})[a-z]*\d+(?!x\d)[a-z]+\d[a-z\d]*/gi;

const isTarget = (element: Element) => isLinkedTo(element) || /^(ref)?sect/.test(attribute(element, 'class') ?? '');

/** An element's class, id and microdata. */
export function labelOf(element: Element): string {
  let label = '';
  for (let at = 0; at < element.attrs.length; at++) {
    const { name, value } = element.attrs[at] as Element['attrs'][number];
    const isName = name === 'class' || name === 'itemprop' || (name === 'id' && !isTarget(element));
    if (isName) label += (label && ' ') + value.slice(0, MAX_LENGTH);
  }
  return label;
}

/** In lower case, with a space on either side of each word. */
export function wordsOf(label: string): string {
  const kept = label
    .split(/\s+/)
    .filter((name) => !QUALIFIER.test(name))
    .map((name) => name.replace(COMPONENT, '$1').replace(GENERATED, ''));
  const words = kept.join(' ').match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g);
  return words ? ` ${words.join(' ').toLowerCase()} ` : '';
}
