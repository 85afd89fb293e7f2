// Rules are filed by a name that their subject must have: `#id`, `.class`, a tag or `[attribute`. Those for the
// root and for a host are filed apart, and the rest under ''.
// All are in lower case, since a page with no doctype ignores the case of ids and classes.
import { getAttribute } from '../../dom/tree/attributes.ts';
import { tokensOf } from '../../dom/tree/names.ts';
import { DOCUMENT, type DomElement } from '../../dom/tree/nodes.ts';
import type { Compound, Selector } from '../selectors/match.ts';
import { parseSelectors } from '../selectors/parse.ts';
import { unescapeCss } from '../syntax/identifiers.ts';

export const HOST = '@host';
const ROOT = '@root';

/** Nested rules and utility frameworks put the subject's name inside `:is()`. */
function namesIn({ subject: { id, classes, lowerTag, choices, isHost, attribute } }: Selector): string[] {
  if (isHost) return [HOST];
  if (id !== null) return [`#${id}`.toLowerCase()];
  if (classes.length > 0) return [`.${classes[0]}`.toLowerCase()];
  const lists = choices?.map((selectors) => selectors.flatMap(namesIn));
  return lists?.find((names) => !names.includes('')) ?? [lowerTag ?? (attribute === null ? '' : `[${attribute}`)];
}

const ESCAPE_OR_STRING = /\\(?:[\da-f]{1,6}[ \t\n\f\r]?|.)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gis;
const BRACKETS = /\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\)/g;
const LAST_COMPOUND = /(?:^|[ \t\n\f\r>+~])([^ \t\n\f\r>+~]*)$/;

/** The same length, with escapes as letters and without what brackets hold. */
const outlineOf = (selector: string) =>
  selector
    .replace(ESCAPE_OR_STRING, (found) => '_'.repeat(found.length))
    .replace(BRACKETS, (found) => ':'.repeat(found.length));

/** An element that it matches has one of these. Most are read off the text, which spares parsing thousands of selectors. */
export function keysOfSelector(selector: string): string[] {
  const outline = outlineOf(selector);
  const subject = LAST_COMPOUND.exec(outline)?.[1] ?? '';
  const name = /[#.][\w\x80-\uffff-]+/.exec(subject) ?? /^[\w\x80-\uffff-]+/.exec(subject);
  const written = selector.slice(selector.length - subject.length);
  if (/[\\([]/.test(outline) || (name === null && /:(?:is|where)|\[/i.test(written)))
    return parseSelectors(selector)?.flatMap(namesIn) ?? [];
  if (name !== null) return [unescapeCss(written.slice(name.index, name.index + name[0].length)).toLowerCase()];
  return [/^:host/i.test(subject) ? HOST : /^:root/i.test(subject) ? ROOT : ''];
}

export function keysOfElement(element: DomElement): string[] {
  const classes = tokensOf(getAttribute(element, 'class')).map((name) => `.${name.toLowerCase()}`);
  const attributes = element.attributes.map(({ name }) => `[${name.toLowerCase()}`);
  return [
    '',
    ...(element.parent?.type === DOCUMENT ? [ROOT] : []),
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
