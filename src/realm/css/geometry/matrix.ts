// DOMMatrix, in two dimensions.
import { bind, create, own } from '../../idl/binding.ts';
import { accessor, define, defineGlobal, instantiate, interfaceOf, method } from '../../idl/interface.ts';
import { dictionary, exposeFields } from '../../idl/plain.ts';

export type Matrix = Record<'a' | 'b' | 'c' | 'd' | 'e' | 'f', number>;

const fromNumbers = ([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: (number | undefined)[]): Matrix => ({
  a,
  b,
  c,
  d,
  e,
  f,
});

export const matrixOf = (value: unknown): Matrix =>
  fromNumbers([...'abcdef'].map((key) => dictionary(value)[key] as number | undefined));
export const makeMatrix = (matrix = fromNumbers([])): object => instantiate('DOMMatrix', matrix);

export const multiply = (m: Matrix, n: Matrix): Matrix => ({
  a: m.a * n.a + m.c * n.b,
  b: m.b * n.a + m.d * n.b,
  c: m.a * n.c + m.c * n.d,
  d: m.b * n.c + m.d * n.d,
  e: m.a * n.e + m.c * n.f + m.e,
  f: m.b * n.e + m.d * n.f + m.f,
});

function rotation(degrees = 0): Matrix {
  const [sine, cosine] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return fromNumbers([cosine, sine, -sine, cosine]);
}

const STEPS: Record<string, (...values: number[]) => Matrix> = {
  translate: (x, y) => fromNumbers([1, 0, 0, 1, x, y]),
  scale: (x, y = x) => fromNumbers([x, 0, 0, y]),
  rotate: rotation,
  skewX: (degrees) => fromNumbers([1, 0, Math.tan((degrees * Math.PI) / 180)]),
  skewY: (degrees) => fromNumbers([1, Math.tan((degrees * Math.PI) / 180)]),
  flipX: () => fromNumbers([-1]),
  flipY: () => fromNumbers([1, 0, 0, -1]),
  translateX: (x) => fromNumbers([1, 0, 0, 1, x]),
  translateY: (y) => fromNumbers([1, 0, 0, 1, 0, y]),
};

/** A CSS or SVG list of transforms. Functions that it does not know are left out. */
export function parseTransform(text: string): Matrix {
  let matrix = fromNumbers([]);
  for (const [, name = '', list = ''] of text.matchAll(/([a-zXY]+)\(([^)]*)\)/g)) {
    const values = (list.match(/-?[\d.]+(?:e-?\d+)?/g) ?? []).map(Number);
    matrix = multiply(matrix, name === 'matrix' ? fromNumbers(values) : (STEPS[name]?.(...values) ?? fromNumbers([])));
  }
  return matrix;
}

function inverse({ a, b, c, d, e, f }: Matrix): Matrix {
  return fromNumbers([d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value / (a * d - b * c)));
}

const self = own<Matrix>;
const CELLS = { m11: 'a', m12: 'b', m21: 'c', m22: 'd', m41: 'e', m42: 'f' } as const;

define('DOMMatrix', () => ({
  construct: ([init = '']: unknown[], prototype) =>
    bind(create(prototype), typeof init === 'string' ? parseTransform(init) : fromNumbers([...(init as number[])])),
  statics: { fromMatrix: (other: unknown) => makeMatrix(matrixOf(other)) },
  finish(prototype) {
    exposeFields(prototype, [...'abcdef'], true);
    for (const [cell, key] of Object.entries(CELLS))
      accessor(
        prototype,
        cell,
        function () {
          return self(this)[key];
        },
        function (value) {
          self(this)[key] = Number(value);
        },
      );
    for (const cell of '13 14 23 24 31 32 33 34 43 44'.split(' '))
      accessor(
        prototype,
        `m${cell}`,
        () => Number(cell[0] === cell[1]),
        () => {},
      );
    for (const [name, step] of Object.entries({ ...STEPS, multiply: matrixOf })) {
      method(prototype, name, function (...values: number[]) {
        return makeMatrix(multiply(self(this), step(...(values as [number]))));
      });
      method(prototype, `${name}Self`, function (...values: number[]) {
        Object.assign(self(this), multiply(self(this), step(...(values as [number]))));
        return this;
      });
    }
  },
  members: {
    get is2D() {
      return true;
    },
    get isIdentity() {
      return Object.values(self(this)).join() === '1,0,0,1,0,0';
    },
    inverse() {
      return makeMatrix(inverse(self(this)));
    },
    invertSelf() {
      Object.assign(self(this), inverse(self(this)));
      return this;
    },
    transformPoint(point: unknown) {
      const { x = 0, y = 0 } = dictionary(point);
      const { e, f } = multiply(self(this), fromNumbers([1, 0, 0, 1, Number(x), Number(y)]));
      return instantiate('DOMPoint', { x: e, y: f, z: 0, w: 1 });
    },
    toString() {
      return `matrix(${Object.values(self(this)).join(', ')})`;
    },
  },
}));

for (const alias of ['DOMMatrixReadOnly', 'WebKitCSSMatrix', 'SVGMatrix'])
  defineGlobal(alias, () => interfaceOf('DOMMatrix'));
