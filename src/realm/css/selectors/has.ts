// `:has()` tries only the elements that its combinators can reach.
import { lookUp } from '../../dom/tree/lookup.ts';
import type { DomElement, DomNode } from '../../dom/tree/nodes.ts';
import { elementBackFrom, elementFrom, firstDescendant } from '../../dom/tree/walk.ts';
import { keyOf, matchesSelector, relative, type Selector, selectorVersion, type Test } from './match.ts';

/** Stands to the left of a relative selector. */
export const isAnchor: Test = (element) => element === relative.anchor;

/** From the anchor to the subject. */
function combinatorsOf({ subject }: Selector): string {
  let combinators = '';
  for (let at = subject; at.left !== null; at = at.left) combinators = at.combinator + combinators;
  return combinators;
}

function reachOf(selector: Selector): Test {
  const combinators = combinatorsOf(selector);
  const sideways = /^[+~]*/.exec(combinators)?.[0] ?? '';
  const levels = combinators.includes(' ') ? Infinity : combinators.split('>').length - 1;
  const siblings = sideways.includes('~') ? Infinity : sideways.length;
  const key = keyOf(selector.subject);

  function isWithin(element: DomElement, depth: number, scope: DomNode | null): boolean {
    if (depth === 0) return matchesSelector(element, selector, scope);
    if (depth === Infinity) {
      const test = (each: DomElement) => matchesSelector(each, selector, scope);
      return key === null ? firstDescendant(element, test) !== null : lookUp(element, key, test, 1).length > 0;
    }
    for (let at = elementFrom(element.first); at !== null; at = elementFrom(at.next))
      if (isWithin(at, depth - 1, scope)) return true;
    return false;
  }

  /** A query asks of one ancestor for each of its descendants, and of siblings in order. */
  let last = {
    element: null as DomElement | null,
    found: null as DomElement | null,
    scope: null as DomNode | null,
    version: -1,
  };

  /** The element, or its later sibling, that is or holds a match. */
  function find(element: DomElement, scope: DomNode | null): DomElement | null {
    if (last.scope === scope && last.version === selectorVersion()) {
      const isNext = sideways === '~' && last.element === elementBackFrom(element.previous) && last.found !== element;
      if (last.element === element || isNext) return last.found;
    }
    if (siblings === 0) return isWithin(element, levels, scope) ? element : null;
    for (let at = elementFrom(element.next), n = 0; at !== null && n < siblings; at = elementFrom(at.next), n++)
      if (isWithin(at, levels, scope)) return at;
    return null;
  }

  return (element, scope) => {
    const found = find(element, scope);
    if (element.connected) last = { element, found, scope, version: selectorVersion() };
    return found !== null;
  };
}

export function hasTest(selectors: Selector[]): Test {
  const reaches = selectors.map(reachOf);
  return (element, scope) => {
    const outer = relative.anchor;
    relative.anchor = element;
    const found = reaches.some((reach) => reach(element, scope));
    relative.anchor = outer;
    return found;
  };
}
