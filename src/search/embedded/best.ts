/** The ids with the highest values, in order. Of equal ones, the first in `ids` comes first. */
export function best(ids: Uint32Array, values: Float64Array, count: number): number[] {
  const inOrder = (list: number[]) =>
    list.sort((a, b) => (values[b] as number) - (values[a] as number) || a - b).slice(0, count);
  let kept: number[] = [];
  let bar = -Infinity;
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    if ((values[id] as number) <= bar) continue;
    if (kept.push(id) <= 2 * count) continue;
    kept = inOrder(kept);
    bar = values[kept.at(-1) ?? id] as number;
  }
  return inOrder(kept);
}
