import { setFlagsFromString } from 'node:v8';

/**
 * Left alone, V8's optimiser takes a quarter of a short crawl's processor time, most of it for inlining that gains
 * little. The flags hold for the whole process, so the library leaves them to its caller. Call this once the modules
 * have loaded: under other flags, Node must compile its own afresh.
 */
export function limitInlining(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=400000');
}

/** With memory to spare, V8 lets garbage reach several times the live heap, and a busy server seems to leak. */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
