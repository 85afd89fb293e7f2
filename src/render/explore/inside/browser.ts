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

const MAX_OBSERVED = 2000;

const listened = new WeakMap<object, Set<string>>();
const shadows = new WeakMap<Element, ShadowRoot>();
const observed = new Set<Element>();
let attached = 0;
let timers = 0;
let hearListener: (type: string) => void;

if (window === top) {
  wrap(EventTarget.prototype, 'addEventListener', (call, args, self = window) => {
    const result = call(...args);
    const [type, types] = [String(args[0]), listened.get(self) ?? new Set<string>()];
    if (!types.has(type) && self instanceof Node) hearListener(type);
    listened.set(self, types.add(type));
    return result;
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype])
    for (const type of HANDLERS) {
      const property = Object.getOwnPropertyDescriptor(owner, `on${type}`);
      if (!property) continue;
      wrap(property, 'set', (call, args, self) => {
        if (args[0] && !property.get?.call(self)) hearListener(type);
        return call(...args);
      });
      Object.defineProperty(owner, `on${type}`, property);
    }
  wrap(Element.prototype, 'attachShadow', (call, args, self) => {
    attached++;
    return shadows.set(self, call(...args) as ShadowRoot).get(self);
  });
  wrap(IntersectionObserver.prototype, 'observe', (call, args) => {
    if (observed.size < MAX_OBSERVED) observed.add(args[0] as Element);
    return call(...args);
  });
  const value = createExplorer({
    listenedTypes: (target) => [
      ...(listened.get(target) ?? []),
      ...HANDLERS.filter((type) => Reflect.get(target, `on${type}`)),
    ],
    watchListeners(hear) {
      hearListener = hear;
    },
    shadowOf: (element) => element.shadowRoot ?? shadows.get(element) ?? null,
    countShadows: () => attached,
    watchesIntersections: () => observed.size > 0,
    // The end of a list may lie in a box that scrolls by itself, with no listener to tell of that.
    reachedEnd() {
      for (const element of observed) if (!element.isConnected) observed.delete(element);
      const { scrollX, scrollY } = window;
      for (const element of observed) element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
      scrollTo({ left: scrollX, top: scrollY, behavior: 'instant' });
    },
    // Timers with the same delay and code count as a loop, which is not waited for.
    later: (task, ms) => void setTimeout(task, ms + (timers++ % 50)),
    pointOf(element) {
      const { left, top, width, height } = element.getBoundingClientRect();
      return { clientX: left + width / 2, clientY: top + height / 2 };
    },
  });
  Object.defineProperty(window, EXPLORER, { value });
}
