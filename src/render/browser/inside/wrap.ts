/** Puts `around` in front of a method. As a proxy it keeps its name and still looks native to a page's feature tests. */
export function wrap<Owner, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  around: (call: (...args: unknown[]) => unknown, args: unknown[], self: Owner) => unknown,
): void {
  const method = owner[name];
  if (typeof method !== 'function') return;
  owner[name] = new Proxy(method, {
    apply: (target, self, args) => around((...given) => apply(target, self, given), args, self),
  });
}

const { apply } = Reflect;
const { addEventListener } = EventTarget.prototype;

export function listen<E extends Event>(target: EventTarget, types: string[], listener: (event: E) => void): void {
  for (const type of types) apply(addEventListener, target, [type, listener]);
}
