// V8 puts a context's maps, cells and feedback in the old generation, and a minor collection takes all that they point
// to for alive: it copies every closed page twice, and then promotes it. A full collection never touches those pages.
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { SWEEP } from '../limits.ts';

/** Only the one context that is made while the flag is up has the function. */
function takeCollector(): ((options?: { type: 'minor' }) => void) | undefined {
  setFlagsFromString('--expose-gc');
  try {
    return runInNewContext('globalThis.gc');
  } finally {
    setFlagsFromString('--no-expose-gc');
  }
}

const collect = takeCollector();
// Otherwise V8 starts a minor collection of its own while a fifth of the room is still free.
setFlagsFromString('--no-minor-gc-task');

/** Whether a minor collection is near, and the heap is small enough for a full one to cost less. */
export function isSweepDue(): boolean {
  const spaces = getHeapSpaceStatistics();
  const used = (name: string) => spaces.find((space) => space.space_name === name)?.space_used_size ?? 0;
  return used('new_space') > SWEEP.youngAbove && used('old_space') < SWEEP.oldBelow;
}

export function sweep(): void {
  collect?.();
  // Each collection swaps the young generation's halves. A second finds nothing to do, and keeps one of them untouched.
  collect?.({ type: 'minor' });
}
