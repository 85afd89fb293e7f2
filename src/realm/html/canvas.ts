// A canvas that accepts any drawing and stays blank. There is no WebGL, as on a machine without it.
import { CHARACTER_WIDTH } from '../css/geometry/extent.ts';
import { makeMatrix } from '../css/geometry/matrix.ts';
import { environment } from '../dom/environment.ts';
import { attachment } from '../dom/tree/nodes.ts';
import { wrap } from '../dom/wrap.ts';
import { bind, create, own } from '../idl/binding.ts';
import { define, inertMethods, instantiate, prototypeOf } from '../idl/interface.ts';
import { exposeFields } from '../idl/plain.ts';
import { defineElement } from './define.ts';

const BLANK_PNG =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAQAAAC1HAwCAAAAC0lEQVR42mNkYAAAAAYAAjCB0C8AAAAASUVORK5CYII=';
const PATH_METHODS = 'closePath moveTo lineTo quadraticCurveTo bezierCurveTo arcTo arc ellipse rect roundRect';
const DRAWING_METHODS =
  'save restore reset scale rotate translate transform setTransform resetTransform clearRect fillRect strokeRect ' +
  'beginPath fill stroke clip fillText strokeText drawImage putImageData setLineDash drawFocusIfNeeded';

const DRAWING_STATE = {
  fillStyle: '#000000',
  strokeStyle: '#000000',
  globalAlpha: 1,
  globalCompositeOperation: 'source-over',
  lineWidth: 1,
  lineCap: 'butt',
  lineJoin: 'miter',
  miterLimit: 10,
  lineDashOffset: 0,
  filter: 'none',
  font: '10px sans-serif',
  textAlign: 'start',
  textBaseline: 'alphabetic',
  direction: 'ltr',
  shadowBlur: 0,
  shadowColor: 'rgba(0, 0, 0, 0)',
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  imageSmoothingEnabled: true,
};

function makeImageData(values: unknown[], prototype = prototypeOf('ImageData')): object {
  const given = typeof values[0] === 'object' ? (values.shift() as Uint8ClampedArray) : undefined;
  const width = Math.abs(Number(values[0]) | 0);
  const height = given ? given.length / 4 / width : Math.abs(Number(values[1]) | 0);
  return bind(create(prototype), { width, height, data: given ?? new Uint8ClampedArray(width * height * 4) });
}

define('ImageData', () => ({
  construct: makeImageData,
  finish: (prototype) => exposeFields(prototype, ['width', 'height', 'data']),
}));
define('Path2D', () => ({
  construct: (_, prototype) => create(prototype),
  finish: (prototype) => inertMethods(prototype, `${PATH_METHODS} addPath`),
}));
define('CanvasGradient', () => ({ finish: (prototype) => inertMethods(prototype, 'addColorStop') }));
define('CanvasPattern', () => ({ finish: (prototype) => inertMethods(prototype, 'setTransform') }));

const gradient = () => instantiate('CanvasGradient', {});

define('CanvasRenderingContext2D', () => ({
  finish(prototype) {
    inertMethods(prototype, `${PATH_METHODS} ${DRAWING_METHODS}`);
    exposeFields(prototype, Object.keys(DRAWING_STATE), true);
    exposeFields(prototype, ['canvas']);
  },
  members: {
    measureText(text: unknown) {
      const size = Number(/([\d.]+)px/.exec(`${own<typeof DRAWING_STATE>(this).font}`)?.[1] ?? 10);
      const width = (`${text}`.length * CHARACTER_WIDTH * size) / 16;
      const [above, below] = [size * 0.8, size * 0.2];
      const box = {
        actualBoundingBoxLeft: 0,
        actualBoundingBoxRight: width,
        actualBoundingBoxAscent: above,
        actualBoundingBoxDescent: below,
      };
      return { width, ...box, fontBoundingBoxAscent: above, fontBoundingBoxDescent: below };
    },
    createLinearGradient: gradient,
    createRadialGradient: gradient,
    createConicGradient: gradient,
    createPattern: () => instantiate('CanvasPattern', {}),
    createImageData: (width: number | { width: number; height: number }, height?: number) =>
      makeImageData(typeof width === 'object' ? [width.width, width.height] : [width, height]),
    getImageData: (_x: number, _y: number, width: number, height: number) => makeImageData([width, height]),
    getContextAttributes: () => ({ alpha: true }),
    getLineDash: () => [],
    getTransform: () => makeMatrix(),
    isPointInPath: () => false,
    isPointInStroke: () => false,
  },
}));

define('OffscreenCanvas', () => ({
  construct: ([width, height], prototype) => bind(create(prototype), { width, height }),
  finish: (prototype) => exposeFields(prototype, ['width', 'height'], true),
  members: {
    getContext(kind: unknown) {
      const record = own<{ context?: object }>(this);
      record.context ??= instantiate('CanvasRenderingContext2D', { ...DRAWING_STATE, canvas: this });
      return kind === '2d' ? record.context : null;
    },
  },
}));

const context2d = attachment((canvas) =>
  instantiate('CanvasRenderingContext2D', { ...DRAWING_STATE, canvas: wrap(canvas) }),
);

defineElement('Canvas', 'canvas', () => ({
  numbers: { width: 300, height: 150 },
  members: {
    getContext(kind: unknown) {
      if (`${kind}`.includes('webgl')) environment.unknownGlobal('WebGLRenderingContext');
      return kind === '2d' ? context2d(own(this)) : null;
    },
    toDataURL: () => BLANK_PNG,
    toBlob: (callback: (blob: null) => void) => environment.schedule(() => callback(null)),
  },
}));
