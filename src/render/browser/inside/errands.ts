// Work that goes on outside the page's thread, and that no request or timer shows.
import { realNow } from './clock.ts';
import { ERRAND_MS } from './limits.ts';
import { listen, wrap } from './wrap.ts';

const deadlines = new Map<object, number>();

export function hasErrands(): boolean {
  deadlines.forEach((deadline, errand) => {
    if (deadline < realNow()) deadlines.delete(errand);
  });
  return deadlines.size > 0;
}

function awaitEvent<Target extends EventTarget>(target: Target, types: string[]): Target {
  deadlines.set(target, realNow() + ERRAND_MS);
  listen(target, types, () => deadlines.delete(target));
  return target;
}

export function watchErrands(): void {
  const awaitAnswer = (worker: Worker) => awaitEvent(worker, ['message', 'error']);
  wrap(Worker.prototype, 'postMessage', (call, args, worker) => {
    call(...args);
    awaitAnswer(worker);
  });
  wrap(Worker.prototype, 'terminate', (call, _, worker) => {
    call();
    deadlines.delete(worker);
  });
  window.Worker = new Proxy(Worker, { construct: (...how) => awaitAnswer(Reflect.construct(...how)) });
  wrap(IDBFactory.prototype, 'open', (call, args) => awaitEvent(call(...args) as IDBRequest, ['success', 'error']));
  wrap(IDBDatabase.prototype, 'transaction', (call, args) =>
    awaitEvent(call(...args) as IDBTransaction, ['complete', 'abort']),
  );
}
