export interface Node {
  id: number;
  targets: Uint32Array;
  /** From 0 to 1, for each target. */
  weights: Float32Array;
}

const DAMPING = 0.85;
const MAX_ROUNDS = 30;
/** The mean change of a rank at which the rounds end. */
const SETTLED = 0.002;

/** Ranks by id, with a mean of 1. What a page does not pass on through links is shared by all. */
export function pageRank(nodes: Node[], size: number): Float32Array {
  const ranks = new Float32Array(size);
  for (const { id } of nodes) ranks[id] = 1;
  // A page with nothing but discounted links must not pass on its whole rank through them.
  const totals = nodes.map(({ weights }) =>
    Math.max(
      1,
      weights.reduce((sum, weight) => sum + weight, 0),
    ),
  );
  for (let round = 0, change = Infinity; round < MAX_ROUNDS && change > SETTLED * nodes.length; round++) {
    const gained = new Float64Array(size);
    nodes.forEach(({ id, targets, weights }, at) => {
      const share = (DAMPING * (ranks[id] ?? 0)) / (totals[at] ?? 1);
      for (let link = 0; link < targets.length; link++) {
        const target = targets[link] ?? 0;
        gained[target] = (gained[target] ?? 0) + share * (weights[link] ?? 0);
      }
    });
    const shared = 1 - nodes.reduce((sum, { id }) => sum + (gained[id] ?? 0), 0) / nodes.length;
    change = 0;
    for (const { id } of nodes) {
      const rank = shared + (gained[id] ?? 0);
      change += Math.abs(rank - (ranks[id] ?? 0));
      ranks[id] = rank;
    }
  }
  return ranks;
}
