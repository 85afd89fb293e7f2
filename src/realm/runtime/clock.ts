// Virtual time. It jumps to the next timer, and creeps with each reading so that a busy wait ends.
import { markNative } from '../dom/index.ts';
import type { Global } from './scope.ts';

const MS_PER_READING = 0.002;

export const timeOrigin = Date.now();
let elapsed = 1;

/** The time since the page opened, without moving it. */
export const peekTime = (): number => elapsed;

export function now(): number {
  elapsed += MS_PER_READING;
  return elapsed;
}

export function advanceTo(time: number): void {
  if (time > elapsed) elapsed = time;
}

export const wallTime = (): number => Math.floor(timeOrigin + now());

export function installDate(global: Global): void {
  const Native = global.Date as DateConstructor;
  function VirtualDate(...values: unknown[]) {
    if (!new.target) return new Native(wallTime()).toString();
    return Reflect.construct(Native, values.length > 0 ? values : [wallTime()], new.target);
  }
  const method = (value: unknown) => ({ value, writable: true, configurable: true });
  Object.defineProperties(markNative(VirtualDate), {
    name: { value: 'Date' },
    length: { value: 7 },
    prototype: { value: Native.prototype, writable: false },
    now: method(markNative({ now: () => wallTime() }.now)),
    parse: method(Native.parse),
    UTC: method(Native.UTC),
  });
  Native.prototype.constructor = VirtualDate;
  global.Date = VirtualDate;
}
