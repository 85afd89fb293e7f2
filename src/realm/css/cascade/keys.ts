// Rules are filed by a name that their subject must have: `#id`, `.class`, a tag or `[attribute`. The rest are filed under ''.
// All are in lower case, since a page with no doctype ignores the case of ids and classes.
import { getAttribute } from '../../dom/tree/attributes.ts';
import { tokensOf } from '../../dom/tree/names.ts';
import type { DomElement } from '../../dom/tree/nodes.ts';
import type { Compound, Selector } from '../selectors/match.ts';
import { parseSelectors } from '../selectors/parse.ts';

/** Nested rules and utility frameworks put the subject's name inside `:is()`. */
function namesIn({ subject: { id, classes, lowerTag, choices, isHost, attribute } }: Selector): string[] {
  if (isHost) return [''];
  if (id !== null) return [`#${id}`.toLowerCase()];
  if (classes.length > 0) return [`.${classes[0]}`.toLowerCase()];
  const lists = choices?.map((selectors) => selectors.flatMap(namesIn));
  return lists?.find((names) => !names.includes('')) ?? [lowerTag ?? (attribute === null ? '' : `[${attribute}`)];
}

/** An element that it matches has one of these. Most are read off the text, which spares parsing thousands of selectors. */
export function keysOfSelector(selector: string): string[] {
  const plain = selector.replace(/\[[^\]]*\]|\([^()]*\)/g, '');
  const subject = /[^\s>+~]*$/.exec(plain)?.[0] ?? '';
  const key = /[#.][\w\x80-\uffff-]+/.exec(subject)?.[0] ?? /^[\w-]*/.exec(subject)?.[0] ?? '';
  const isLegible = !/[\\(]/.test(plain) && (key !== '' || !(/:(?:is|where)/.test(subject) || selector.includes('[')));
  return isLegible ? [key.toLowerCase()] : (parseSelectors(selector)?.flatMap(namesIn) ?? []);
}

export function keysOfElement(element: DomElement): string[] {
  const classes = tokensOf(getAttribute(element, 'class')).map((name) => `.${name.toLowerCase()}`);
  const attributes = element.attributes.map(({ name }) => `[${name.toLowerCase()}`);
  return [
    '',
    element.localName.toLowerCase(),
    `#${getAttribute(element, 'id')?.toLowerCase()}`,
    ...classes,
    ...attributes,
  ];
}

/** The subjects of its `:is()` and `:where()` that leave no choice. */
const certainIn = ({ choices }: Compound) => (choices ?? []).flatMap((list) => (list.length === 1 ? list : []));

const classOf = (compound: Compound): string | undefined =>
  compound.isHost
    ? undefined
    : (compound.classes[0] ??
      certainIn(compound)
        .map(({ subject }) => classOf(subject))
        .find(Boolean));

/** A class that one of the subject's ancestors must have, or ''. Looking for it among theirs spares most walks. */
export function classNeededAbove({ subject }: Selector): string {
  for (let at = subject; at.left !== null; at = at.left) {
    const name = classOf(at.left);
    if (name !== undefined && (at.combinator === ' ' || at.combinator === '>')) return name.toLowerCase();
  }
  return certainIn(subject).map(classNeededAbove).find(Boolean) ?? '';
}
