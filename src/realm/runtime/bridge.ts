import type { Host } from '../host.ts';

/** The sandbox process's functions. A page is never given one of them, nor anything that one throws. */
export const host: Host = Object.create(null);

type Call = (...values: unknown[]) => unknown;

export function connectHost(outer: Host): void {
  for (const name in outer) {
    const call = outer[name as keyof Host] as Call;
    (host as unknown as Record<string, Call>)[name] = (a, b, c, d) => {
      try {
        return call(a, b, c, d);
      } catch {
        // What was thrown belongs to the outer realm. Short of a page's sabotage, it is a stack overflow.
        throw new RangeError(`Maximum call stack size exceeded (in ${name})`);
      }
    };
  }
}
