// In a browser, listeners, closed shadow roots and observers are known only by watching them being made.
import { wrap } from '../../browser/inside/wrap.ts';
import { EXPLORER } from '../protocol.ts';
import { createExplorer } from './index.ts';

const HANDLERS = [
  'click',
  'mousedown',
  'mouseup',
  'mouseover',
  'mouseenter',
  'change',
  'scroll',
  'toggle',
  'hashchange',
  'popstate',
];

const listened = new WeakMap<object, Set<string>>();
const shadows = new WeakMap<Element, ShadowRoot>();
let watchesIntersections = false;

if (window === top) {
  wrap(EventTarget.prototype, 'addEventListener', (call, args, self = window) => {
    const result = call(...args);
    listened.set(self, (listened.get(self) ?? new Set<string>()).add(String(args[0])));
    return result;
  });
  wrap(Element.prototype, 'attachShadow', (call, args, self) =>
    shadows.set(self, call(...args) as ShadowRoot).get(self),
  );
  wrap(IntersectionObserver.prototype, 'observe', (call, args) => {
    watchesIntersections = true;
    return call(...args);
  });
  const value = createExplorer({
    listenedTypes: (target) => [
      ...(listened.get(target) ?? []),
      ...HANDLERS.filter((type) => Reflect.get(target, `on${type}`)),
    ],
    shadowOf: (element) => element.shadowRoot ?? shadows.get(element) ?? null,
    watchesIntersections: () => watchesIntersections,
    reachedEnd() {},
  });
  Object.defineProperty(window, EXPLORER, { value });
}
