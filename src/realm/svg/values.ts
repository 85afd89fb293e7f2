// The objects in which SVG gives attributes' values.
import { makeMatrix, parseTransform } from '../css/geometry/matrix.ts';
import { getAttribute, setAttribute } from '../dom/tree/attributes.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { own } from '../idl/binding.ts';
import { define, inertMethods, instantiate, numbered } from '../idl/interface.ts';

type AttributeView = { element: DomElement; name: string };

const viewed = (view: object) => getAttribute(own<AttributeView>(view).element, own<AttributeView>(view).name) ?? '';
export const animatedString = (element: DomElement, name: string) =>
  instantiate('SVGAnimatedString', { element, name });
export const animated = <Value>(value: Value) => ({ baseVal: value, animVal: value });
export const numberIn = (element: DomElement, name: string) =>
  Number.parseFloat(getAttribute(element, name) ?? '') || 0;
export const transformOf = (matrix: object) => ({
  type: 1,
  angle: 0,
  matrix,
  setMatrix() {},
  setTranslate() {},
  setScale() {},
  setRotate() {},
});

define('SVGAnimatedString', () => ({
  members: {
    get baseVal() {
      return viewed(this);
    },
    set baseVal(value: unknown) {
      setAttribute(own<AttributeView>(this).element, own<AttributeView>(this).name, `${value}`);
    },
    get animVal() {
      return viewed(this);
    },
  },
}));

export function animatedLength(element: DomElement, name: string): object {
  const value = numberIn(element, name);
  return animated({
    value,
    valueInSpecifiedUnits: value,
    valueAsString: getAttribute(element, name) ?? '0',
    unitType: 1,
  });
}

export function animatedTransforms(element: DomElement): object {
  const text = getAttribute(element, 'transform');
  const item = text ? transformOf(makeMatrix(parseTransform(text))) : null;
  const list = { numberOfItems: item ? 1 : 0, length: item ? 1 : 0, consolidate: () => item, getItem: () => item };
  inertMethods(list, 'appendItem initialize clear');
  return animated(list);
}

/** Libraries read these constants, and test for SVG by these names. */
const CONSTANTS: [name: string, kind: string, words: string][] = [
  ['Length', 'LENGTHTYPE', 'NUMBER PERCENTAGE EMS EXS PX CM MM IN PT PC'],
  ['Angle', 'ANGLETYPE', 'UNSPECIFIED DEG RAD GRAD'],
  ['Transform', 'TRANSFORM', 'MATRIX TRANSLATE SCALE ROTATE SKEWX SKEWY'],
  ['UnitTypes', 'UNIT_TYPE', 'USERSPACEONUSE OBJECTBOUNDINGBOX'],
];
for (const [name, kind, words] of CONSTANTS)
  define(`SVG${name}`, () => ({ constants: numbered(`UNKNOWN ${words}`.replace(/\w+/g, `SVG_${kind}_$&`)) }));
