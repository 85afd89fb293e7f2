// SVG elements, with enough geometry for charts to lay out their labels.
import { CHARACTER_WIDTH, extentOf, LINE_HEIGHT } from '../css/geometry/extent.ts';
import { makeMatrix, matrixOf, parseTransform } from '../css/geometry/matrix.ts';
import { makePoint, makeRect } from '../css/geometry/rect.ts';
import { getAttribute, setAttribute } from '../dom/tree/attributes.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { lineage, textContent } from '../dom/tree/walk.ts';
import { svgInterfaces, wrap } from '../dom/wrap.ts';
import { styledElement } from '../html/element.ts';
import { sheetOwnerMembers } from '../html/styles.ts';
import { own } from '../idl/binding.ts';
import { accessor, define, inertMethods, instantiate } from '../idl/interface.ts';

const self = own<DomElement>;

type AttributeView = { element: DomElement; name: string };

const viewed = (view: object) => getAttribute(own<AttributeView>(view).element, own<AttributeView>(view).name) ?? '';
const animatedString = (element: DomElement, name: string) => instantiate('SVGAnimatedString', { element, name });
const animated = <Value>(value: Value) => ({ baseVal: value, animVal: value });
const numberIn = (element: DomElement, name: string) => Number.parseFloat(getAttribute(element, name) ?? '') || 0;
const transformOf = (matrix: object) => ({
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

define('SVGElement', () => ({
  ...styledElement(),
  members: {
    get className() {
      return animatedString(self(this), 'class');
    },
    set className(_: unknown) {},
    get ownerSVGElement() {
      return wrap(
        lineage(self(this))
          .slice(0, -1)
          .findLast((node) => (node as DomElement).localName === 'svg') ?? null,
      );
    },
  },
}));

const textLength = (element: DomElement) => textContent(element).length * CHARACTER_WIDTH;

const linking = {
  get href() {
    return animatedString(self(this), getAttribute(self(this), 'xlink:href') === null ? 'href' : 'xlink:href');
  },
};

function graphics(): object {
  const members = {
    getBBox() {
      const element = self(this);
      const { characters, height } = extentOf(element);
      const diameter = 2 * numberIn(element, 'r');
      return makeRect(
        numberIn(element, 'width') || diameter || characters * CHARACTER_WIDTH,
        numberIn(element, 'height') || diameter || height,
      );
    },
    getCTM: () => makeMatrix(),
    getScreenCTM: () => makeMatrix(),
    get transform() {
      const text = getAttribute(self(this), 'transform');
      const item = text ? transformOf(makeMatrix(parseTransform(text))) : null;
      const list = { numberOfItems: item ? 1 : 0, length: item ? 1 : 0, consolidate: () => item, getItem: () => item };
      inertMethods(list, 'appendItem initialize clear');
      return animated(list);
    },
  };
  for (const name of 'x y width height cx cy r rx ry x1 y1 x2 y2'.split(' ')) {
    accessor(
      members,
      name,
      function () {
        const value = numberIn(self(this), name);
        return animated({
          value,
          valueInSpecifiedUnits: value,
          valueAsString: getAttribute(self(this), name) ?? '0',
          unitType: 1,
        });
      },
      () => {},
    );
  }
  return members;
}

const root = {
  get viewBox() {
    const [x = 0, y = 0, width = 0, height = 0] = (getAttribute(self(this), 'viewBox')?.match(/-?[\d.]+/g) ?? []).map(
      Number,
    );
    return animated({ x, y, width, height });
  },
  createSVGRect: () => makeRect(0, 0),
  createSVGPoint: () => makePoint(),
  createSVGMatrix: () => makeMatrix(),
  createSVGLength: () => ({ value: 0 }),
  createSVGTransform: () => transformOf(makeMatrix()),
  createSVGTransformFromMatrix: (matrix: unknown) => transformOf(makeMatrix(matrixOf(matrix))),
  suspendRedraw: () => 1,
  unsuspendRedraw() {},
};

const text = {
  getNumberOfChars() {
    return textContent(self(this)).length;
  },
  getComputedTextLength() {
    return textLength(self(this));
  },
  getSubStringLength: (_start: number, length: number) => length * CHARACTER_WIDTH,
  getExtentOfChar: () => makeRect(CHARACTER_WIDTH, LINE_HEIGHT),
};

const shape = { getTotalLength: () => 0, getPointAtLength: () => makePoint(), isPointInFill: () => false };

define('SVGGraphicsElement', () => ({ parent: 'SVGElement', members: graphics() }));
define('SVGGeometryElement', () => ({ parent: 'SVGGraphicsElement', members: shape }));
define('SVGTextContentElement', () => ({ parent: 'SVGGraphicsElement', members: text }));

const FAMILIES: [parent: string, tags: string, ...mixins: object[]][] = [
  ['Graphics', 'svg', root],
  ['Graphics', 'g defs foreignObject switch symbol'],
  ['Graphics', 'a use image', linking],
  ['Geometry', 'path rect circle ellipse line polyline polygon'],
  ['TextContent', 'text tspan textPath'],
  ['', 'style', sheetOwnerMembers],
  ['', 'title desc script stop marker mask pattern clipPath filter linearGradient radialGradient animate'],
];

for (const [parent, tags, ...mixins] of FAMILIES) {
  for (const tag of tags.split(' ')) {
    const name = `SVG${tag.replace(/^(?:svg|ts|.)/, (start) => start.toUpperCase())}Element`;
    svgInterfaces.set(tag, name);
    define(name, () => ({ parent: `SVG${parent}Element`, mixins }));
  }
}
