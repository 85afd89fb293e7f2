// `:nth-child()` and its kin.
import { type DomElement, type DomNode, isElement } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { matchesAny, type Selector, type Test } from './match.ts';

/** A position this near the edge is not worth forgetting a farther one for. */
const SHORT_COUNT = 16;

const isSameType = (a: DomElement, b: DomElement) => a.localName === b.localName && a.namespace === b.namespace;

export function isOutermostOfType(element: DomElement, side: 'previous' | 'next'): boolean {
  for (let at = element[side]; at !== null; at = at[side]) if (isElement(at) && isSameType(at, element)) return false;
  return true;
}

/** https://drafts.csswg.org/css-syntax/#anb-microsyntax */
export function parseFormula(text: string): { step: number; start: number } | null {
  const formula = text === 'odd' ? '2n+1' : text === 'even' ? '2n' : text;
  if (/^[+-]?\d+$/.test(formula)) return { step: 0, start: +formula };
  const match = /^([+-]?)(\d*)n(?:\s*([+-])\s*(\d+))?$/.exec(formula);
  return match && { step: +`${match[1]}${match[2] || 1}`, start: match[4] ? +`${match[3]}${match[4]}` : 0 };
}

export function positionTest(name: string, step: number, start: number, among: Selector[] | null): Test {
  const [outward, inward] = name.includes('last') ? (['next', 'previous'] as const) : (['previous', 'next'] as const);
  const ofType = name.endsWith('type');
  // A query meets siblings in order, so counting can stop at the last that took long, on whichever side it is.
  let known: DomElement | null = null;
  let knownPosition = 0;
  let knownAt = -1;

  // `among` may ask whether a sibling is empty, and only connected text moves a counter.
  const version = () => (among ? versions.matching + versions.content : versions.elements);
  const counts = (node: DomNode, element: DomElement, scope: DomNode | null) =>
    isElement(node) && (ofType ? isSameType(node, element) : !among || matchesAny(node, among, scope));

  function positionOf(element: DomElement, scope: DomNode | null): number {
    const landmark = knownAt === version() && known?.parent === element.parent ? known : null;
    if (element === landmark) return knownPosition;
    let inner = landmark && element[inward];
    let toInner = 0;
    let toOuter = 0;
    for (let outer = element[outward]; outer !== null; outer = outer[outward]) {
      if (counts(outer, element, scope)) {
        toOuter++;
        if (outer === landmark) return knownPosition + toOuter;
      }
      if (inner !== null && counts(inner, element, scope)) {
        toInner++;
        if (inner === landmark) return knownPosition - toInner;
      }
      inner &&= inner[inward];
    }
    return toOuter + 1;
  }

  return (element, scope) => {
    if (among && !matchesAny(element, among, scope)) return false;
    const position = positionOf(element, scope);
    if (position > SHORT_COUNT && (!among || element.connected)) {
      known = element;
      knownPosition = position;
      knownAt = version();
    }
    return step === 0 ? position === start : (position - start) % step === 0 && (position - start) / step >= 0;
  };
}
