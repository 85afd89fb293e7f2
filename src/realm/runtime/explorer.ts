// The explorer's script, loaded when it is first asked something, with what only the engine knows.
import {
  countShadows,
  type DomElement,
  interfaceOf,
  listenedTypes,
  nodeOf,
  revisitObserved,
  watchesIntersections,
  watchListeners,
  wrap,
} from '../dom/index.ts';
import { once } from '../idl/once.ts';
import { host } from './bridge.ts';
import { loadLibrary } from './library.ts';
import { beginVisitorTask, schedule } from './loop.ts';
import { topFrame } from './scope.ts';
import { chainOf } from './settle.ts';

type Library = { createExplorer(platform: object): (order: string) => string };

const explorer = once(() =>
  loadLibrary<Library>('explorer', { MutationObserver: interfaceOf('MutationObserver') }).createExplorer({
    listenedTypes,
    watchListeners,
    shadowOf: (element: object) => (countShadows() > 0 ? wrap((nodeOf(element) as DomElement).shadow) : null),
    countShadows,
    watchesIntersections,
    reachedEnd: revisitObserved,
    later: (task: () => void, ms: number) => {
      schedule(task, topFrame(), ms, 0).cause = chainOf(0);
    },
    pointOf: () => ({ clientX: 1, clientY: 1 }),
  }),
);

export function askExplorer(order: string): string {
  beginVisitorTask();
  const result = explorer()(order);
  host.checkpoint();
  return result;
}
