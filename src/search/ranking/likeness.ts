// How alike some pages are, by the cosine of their openings' terms.
const OPENING = 600;
const HASHES = 0x10000;

/** Gives a function from one of the trails to its likeness to each. Terms that most of them have count for little. */
export function likenessAmong(trails: Uint16Array[]): (one: number) => number[] {
  const scratch = new Float32Array(HASHES);
  const holders = new Uint16Array(HASHES);
  const vectors = trails.map((trail) => {
    const hashes: number[] = [];
    for (const hash of trail.subarray(0, OPENING)) if ((scratch[hash] as number)++ === 0) hashes.push(hash);
    const weights = hashes.map((hash) => 1 + Math.log(scratch[hash] as number));
    for (const hash of hashes) {
      (holders[hash] as number)++;
      scratch[hash] = 0;
    }
    return { hashes, weights };
  });
  for (const vector of vectors) {
    const { hashes } = vector;
    const raw = vector.weights.map((weight, at) => {
      return weight * Math.log((trails.length + 1) / (holders[hashes[at] as number] as number));
    });
    const length = Math.hypot(...raw) || 1;
    vector.weights = raw.map((weight) => weight / length);
  }
  return (one) => {
    const own = vectors[one] ?? { hashes: [], weights: [] };
    scratch.fill(0);
    own.hashes.forEach((hash, at) => {
      scratch[hash] = own.weights[at] as number;
    });
    return vectors.map(({ hashes, weights }) =>
      hashes.reduce((sum, hash, at) => sum + (scratch[hash] as number) * (weights[at] as number), 0),
    );
  };
}
