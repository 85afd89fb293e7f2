// The page's time, which can jump ahead and slow down.
import { wrap } from './wrap.ts';

export const realNow = performance.now.bind(performance);
const realDate = Date.now;

let rate = 1;
let anchor = { real: 0, own: 0 };

export const now = (): number => anchor.own + (realNow() - anchor.real) * rate;
export const realWaitUntil = (time: number): number => (time - now()) / rate;

export function setClock(time: number, newRate = rate): void {
  anchor = { own: Math.max(time, now()), real: realNow() };
  rate = newRate;
}

export function installClock(): void {
  const epoch = realDate() - realNow();
  const date = () => Math.floor(epoch + now());
  wrap(Performance.prototype, 'now', now);
  wrap(Date, 'now', date);
  const OwnDate = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [date()], newTarget),
  });
  Date.prototype.constructor = OwnDate;
  window.Date = OwnDate;
  // Frameworks compare an event's time with the clock, and drop those that seem older than their listener.
  const stamp = Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp') as { get(): number };
  wrap(stamp, 'get', (call) => (call() as number) + now() - realNow());
  Object.defineProperty(Event.prototype, 'timeStamp', stamp);
}
