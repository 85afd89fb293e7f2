// `:has()` tries only the elements that its combinators can reach.
import type { DomElement, DomNode } from '../../dom/tree/nodes.ts';
import { elementFrom, firstDescendant } from '../../dom/tree/walk.ts';
import { matchesSelector, type Selector, type Test } from './match.ts';

/** The element whose `:has()` is being tried. */
let anchor: DomElement | null = null;

/** Stands to the left of a relative selector. */
export const isAnchor: Test = (element) => element === anchor;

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

  function isWithin(element: DomElement, depth: number, scope: DomNode | null): boolean {
    if (depth === 0) return matchesSelector(element, selector, scope);
    if (depth === Infinity) return firstDescendant(element, (each) => matchesSelector(each, selector, scope)) !== null;
    for (let at = elementFrom(element.first); at !== null; at = elementFrom(at.next))
      if (isWithin(at, depth - 1, scope)) return true;
    return false;
  }

  return (element, scope) => {
    if (siblings === 0) return isWithin(element, levels, scope);
    for (let at = elementFrom(element.next), n = 0; at !== null && n < siblings; at = elementFrom(at.next), n++)
      if (isWithin(at, levels, scope)) return true;
    return false;
  };
}

export function hasTest(selectors: Selector[]): Test {
  const reaches = selectors.map(reachOf);
  return (element, scope) => {
    const outer = anchor;
    anchor = element;
    const found = reaches.some((reach) => reach(element, scope));
    anchor = outer;
    return found;
  };
}
