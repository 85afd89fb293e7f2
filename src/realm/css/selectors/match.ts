// Matches from the right, as browsers do.
import { getAttribute } from '../../dom/tree/attributes.ts';
import { attributeKey, classKey, presenceKey } from '../../dom/tree/lookup.ts';
import { type DomElement, type DomNode, ELEMENT, hostOf } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { elementBackFrom } from '../../dom/tree/walk.ts';

/** `scope` is what `:scope` means. */
export type Test = (element: DomElement, scope: DomNode | null) => boolean;

export interface Compound {
  tag: string | null;
  lowerTag: string | null;
  id: string | null;
  classes: string[];
  tests: Test[];
  /** An attribute that it must have, in lower case. */
  attribute: string | null;
  /** For an attribute that must have a certain value, which `tests` covers too. */
  attributeKey: string | null;
  /** What came of the last long search through the siblings before an element, for `~`. */
  searched: { before: DomElement; result: number; scope: DomNode | null; version: number } | null;
  /** The lists of its `:is()` and `:where()`, which `tests` covers too. */
  choices: Selector[][] | null;
  /** It is `:host`, so from inside a shadow tree it can match that tree's host. */
  isHost: boolean;
  /** One of ` `, `>`, `+` and `~`, which joins it to `left`. */
  combinator: string;
  left: Compound | null;
}

export interface Selector {
  subject: Compound;
  specificity: number;
  pseudoElement: string | null;
}

/** What `lookUp` can find its matches by. */
export function keyOf({ id, attributeKey: byValue, classes: [name], attribute, lowerTag }: Compound): string | null {
  if (id !== null) return attributeKey('id', id);
  if (byValue !== null) return byValue;
  return name === undefined ? (lowerTag ?? (attribute && presenceKey(attribute))) : classKey(name);
}

export function hasToken(list: string, token: string): boolean {
  if (list === token) return true;
  for (let at = list.indexOf(token); at >= 0; at = list.indexOf(token, at + 1)) {
    const end = at + token.length;
    if ((at === 0 || list.charCodeAt(at - 1) <= 32) && (end === list.length || list.charCodeAt(end) <= 32)) return true;
  }
  return false;
}

export function hasClasses(element: DomElement, classes: readonly string[]): boolean {
  const list = getAttribute(element, 'class');
  if (list === null) return false;
  const { quirks } = element.document;
  for (let index = 0; index < classes.length; index++) {
    const name = classes[index] as string;
    if (!(quirks ? hasToken(list.toLowerCase(), name.toLowerCase()) : hasToken(list, name))) return false;
  }
  return true;
}

function matchesCompound(element: DomElement, compound: Compound, scope: DomNode | null): boolean {
  const { tag, id, classes, tests } = compound;
  if (tag !== null && element.localName !== tag) {
    if (element.localName !== compound.lowerTag || !element.document.isHtml) return false;
  }
  if (id !== null) {
    const actual = getAttribute(element, 'id');
    if (actual !== id && !(element.document.quirks && actual?.toLowerCase() === id.toLowerCase())) return false;
  }
  if (classes.length > 0 && !hasClasses(element, classes)) return false;
  for (let index = 0; index < tests.length; index++) if (!(tests[index] as Test)(element, scope)) return false;
  return true;
}

// Knowing how widely a match failed is what keeps a chain of combinators from taking exponential time.
const MATCHED = 0;
const FAILED_HERE = 1;
const FAILED_FOR_SIBLINGS = 2;
const FAILED_FOR_ANCESTORS = 3;

const SHORT_SEARCH = 16;

/** The element whose `:has()` is being tried. */
export const relative = { anchor: null as DomElement | null };

/** Moves with anything that a selector could see in a tree that is connected. */
export const selectorVersion = (): number => versions.styles + versions.content;

/** A query meets siblings in order, so a search can end where an earlier one began. */
function matchAmongEarlier(element: DomElement, compound: Compound, left: Compound, scope: DomNode | null): number {
  const { searched } = compound;
  const mayKeep = element.connected && relative.anchor === null;
  const known = mayKeep && searched?.scope === scope && searched.version === selectorVersion() ? searched : null;
  let result = FAILED_HERE;
  let steps = 0;
  for (let at: DomElement | null = element; result === FAILED_HERE; steps++) {
    if (at === known?.before) result = known.result;
    else {
      at = elementBackFrom((at as DomElement).previous);
      result = at === null ? FAILED_FOR_SIBLINGS : matchChain(at, left, scope);
    }
  }
  if (mayKeep && (steps > SHORT_SEARCH || known?.before.parent === element.parent))
    compound.searched = { before: element, result, scope, version: selectorVersion() };
  return result;
}

function matchChain(element: DomElement, compound: Compound, scope: DomNode | null): number {
  if (!matchesCompound(element, compound, scope)) return FAILED_HERE;
  const { left, combinator } = compound;
  if (left === null) return MATCHED;
  if (combinator === '~') return matchAmongEarlier(element, compound, left, scope);
  if (combinator === '+') {
    const before = elementBackFrom(element.previous);
    return before === null ? FAILED_FOR_SIBLINGS : matchChain(before, left, scope);
  }
  let at = element.parent;
  for (; at !== null && at.type === ELEMENT; at = at.parent) {
    const result = matchChain(at as DomElement, left, scope);
    if (result === MATCHED || result === FAILED_FOR_ANCESTORS) return result;
    if (combinator === '>') return FAILED_FOR_SIBLINGS;
  }
  const host = left.isHost && left.left === null && at !== null ? hostOf(at) : null;
  return host !== null && matchesCompound(host, left, scope) ? MATCHED : FAILED_FOR_ANCESTORS;
}

export const matchesSelector = (element: DomElement, { subject }: Selector, scope: DomNode | null): boolean =>
  matchChain(element, subject, scope) === MATCHED;

export function matchesAny(element: DomElement, selectors: readonly Selector[], scope: DomNode | null): boolean {
  for (let index = 0; index < selectors.length; index++) {
    const { subject, pseudoElement } = selectors[index] as Selector;
    if (pseudoElement === null && matchChain(element, subject, scope) === MATCHED) return true;
  }
  return false;
}
