/** Random choices that are the same in both engines. */
export function dice(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % bound;
  };
  return { below, oneOf: (items) => items[below(items.length)] };
}
