// `:nth-child()` and its kin.
import type { DomElement, DomNode } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { childElements, elementBackFrom, elementFrom } from '../../dom/tree/walk.ts';
import { matchesAny, type Selector, type Test } from './match.ts';

const isSameType = (a: DomElement, b: DomElement) => a.localName === b.localName && a.namespace === b.namespace;

export const childrenOfType = (element: DomElement): DomElement[] =>
  element.parent === null ? [element] : childElements(element.parent).filter((each) => isSameType(each, element));

/** https://drafts.csswg.org/css-syntax/#anb-microsyntax */
export function parseFormula(text: string): { step: number; start: number } | null {
  const formula = text === 'odd' ? '2n+1' : text === 'even' ? '2n' : text;
  if (/^[+-]?\d+$/.test(formula)) return { step: 0, start: +formula };
  const match = /^([+-]?)(\d*)n(?:\s*([+-])\s*(\d+))?$/.exec(formula);
  return match && { step: +`${match[1]}${match[2] || 1}`, start: match[4] ? +`${match[3]}${match[4]}` : 0 };
}

export function positionTest(name: string, step: number, start: number, among: Selector[] | null): Test {
  const fromEnd = name.includes('last');
  const ofType = name.endsWith('type');
  const neighbour = (element: DomElement) => (fromEnd ? elementFrom(element.next) : elementBackFrom(element.previous));
  // A query meets siblings in order, so counting can stop at the one before.
  let known: DomNode | null = null;
  let knownPosition = 0;
  let knownAt = -1;
  return (element, scope) => {
    if (among && !matchesAny(element, among, scope)) return false;
    let position = 1;
    for (let at = neighbour(element); at !== null; at = neighbour(at)) {
      if (ofType ? !isSameType(at, element) : among && !matchesAny(at, among, scope)) continue;
      if (at === known && knownAt === versions.matching) {
        position += knownPosition;
        break;
      }
      position++;
    }
    known = element;
    knownPosition = position;
    knownAt = versions.matching;
    return step === 0 ? position === start : (position - start) % step === 0 && (position - start) / step >= 0;
  };
}
