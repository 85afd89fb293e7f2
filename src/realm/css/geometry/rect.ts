// https://drafts.fxtf.org/geometry/, for rectangles and points.
import { bind, create, own } from '../../idl/binding.ts';
import { define, defineGlobal, instantiate, interfaceOf } from '../../idl/interface.ts';
import { itself, listMembers, staticList } from '../../idl/list.ts';
import { dictionary, exposeFields } from '../../idl/plain.ts';
import { type Matrix, matrixOf } from './matrix.ts';

type Rect = Record<'x' | 'y' | 'width' | 'height', number>;
type Point = Record<'x' | 'y' | 'z' | 'w', number>;

const rect = own<Rect>;
const point = own<Point>;

const toRect = ([x = 0, y = 0, width = 0, height = 0]: unknown[]): Rect => ({
  x: Number(x),
  y: Number(y),
  width: Number(width),
  height: Number(height),
});
const toPoint = ([x = 0, y = 0, z = 0, w = 1]: unknown[]): Point => ({
  x: Number(x),
  y: Number(y),
  z: Number(z),
  w: Number(w),
});

export const makeRect = (width: number, height: number, x = 0, y = 0): object =>
  instantiate('DOMRect', { x, y, width, height });
export const makeRectList = (rects: object[]): object => staticList('DOMRectList', rects, itself);
export const makePoint = (...values: number[]): object => instantiate('DOMPoint', toPoint(values));

const edgesOf = ({ x, y, width, height }: Rect) => ({
  top: Math.min(y, y + height),
  right: Math.max(x, x + width),
  bottom: Math.max(y, y + height),
  left: Math.min(x, x + width),
});

/** Defines an interface and its read-only parent. */
function definePair(name: string, fields: string[], read: (values: unknown[]) => object, members: object): void {
  const shared = (writable: boolean) => ({
    construct: (values: unknown[], prototype: object) => bind(create(prototype), read(values)),
    statics: {
      [name.replace('DOM', 'from')]: (init: unknown) =>
        instantiate(name, read(fields.map((field) => dictionary(init)[field]))),
    },
    finish: (prototype: object) => exposeFields(prototype, fields, writable),
  });
  define(`${name}ReadOnly`, () => ({ ...shared(false), members }));
  define(name, () => ({ ...shared(true), parent: `${name}ReadOnly` }));
}

definePair('DOMRect', ['x', 'y', 'width', 'height'], toRect, {
  get top() {
    return edgesOf(rect(this)).top;
  },
  get right() {
    return edgesOf(rect(this)).right;
  },
  get bottom() {
    return edgesOf(rect(this)).bottom;
  },
  get left() {
    return edgesOf(rect(this)).left;
  },
  toJSON() {
    return { ...rect(this), ...edgesOf(rect(this)) };
  },
});

definePair('DOMPoint', ['x', 'y', 'z', 'w'], toPoint, {
  matrixTransform(matrix: unknown) {
    const { x, y } = point(this);
    const { a, b, c, d, e, f }: Matrix = matrixOf(matrix);
    return makePoint(a * x + c * y + e, b * x + d * y + f);
  },
  toJSON() {
    return { ...point(this) };
  },
});

define('DOMRectList', () => ({ members: listMembers() }));
defineGlobal('SVGRect', () => interfaceOf('DOMRect'));
defineGlobal('SVGPoint', () => interfaceOf('DOMPoint'));
