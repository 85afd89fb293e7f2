// A B-tree over the children of a long list, made once a page keeps asking. With it, a child's index, the child at
// an index, and a sum over all children take logarithmic time, however the list changes in between.
import type { Sum } from '../../css/geometry/extent.ts';
import type { DomNode } from './nodes.ts';

/** A shorter list is gone through sooner. */
const LONG_LIST = 64;
const MAX_PARTS = 12;
/** Most pages go through their long lists fewer times than this, which costs less than runs do. */
const FEW_PASSES = 32;

let passes = 0;

/** Siblings that stand together. Its parts are all nodes, or all shorter runs. */
export interface Run {
  parts: Part[];
  /** The longer one that it is a part of. */
  run: Run | null;
  /** How many nodes it covers. */
  size: number;
  /** Of their extents, kept until one of them changes. */
  sum: Sum | null;
}

type Part = DomNode | Run;

export const isRun = (part: Part): part is Run => (part as Run).parts !== undefined;
const sizeOf = (part: Part) => (isRun(part) ? part.size : 1);

function newRun(parts: Part[]): Run {
  const run: Run = { parts, run: null, size: 0, sum: null };
  for (const part of parts) {
    part.run = run;
    run.size += sizeOf(part);
  }
  return run;
}

/** Halves a run that has grown too long, and then those above it. */
function split(run: Run): void {
  if (run.parts.length <= MAX_PARTS) return;
  const above = run.run ?? newRun([run]);
  const half = newRun(run.parts.splice(MAX_PARTS / 2));
  run.size -= half.size;
  half.run = above;
  above.parts.splice(above.parts.indexOf(run) + 1, 0, half);
  split(above);
}

function resize(run: Run, change: number): void {
  for (let at: Run | null = run; at !== null; at = at.run) {
    at.size += change;
    at.sum = null;
  }
}

/** For a node that has been linked in beside one that is in `run`. */
export function joinRun(node: DomNode, run: Run): void {
  node.run = run;
  run.parts.splice(node.previous === null ? 0 : run.parts.indexOf(node.previous) + 1, 0, node);
  resize(run, 1);
  split(run);
}

/** Runs that get short are not merged, since the tree is no deeper for them. */
export function leaveRun(node: DomNode, run: Run): void {
  resize(run, -1);
  for (let part: Part = node; part.run !== null && (part === node || sizeOf(part) === 0); part = part.run)
    part.run.parts.splice(part.run.parts.indexOf(part), 1);
  node.run = null;
}

export function forgetSums(node: DomNode): void {
  for (let at = node.run; at !== null && at.sum !== null; at = at.run) at.sum = null;
}

function isLong(parent: DomNode): boolean {
  let child = parent.first;
  for (let count = 0; child !== null && count < LONG_LIST; count++) child = child.next;
  return child !== null;
}

function makeRuns(parent: DomNode): void {
  let parts: Part[] = [];
  for (let child = parent.first; child !== null; child = child.next) parts.push(child);
  while (parts.length > 1) {
    const runs: Run[] = [];
    for (let at = 0; at < parts.length; at += MAX_PARTS / 2) runs.push(newRun(parts.slice(at, at + MAX_PARTS / 2)));
    parts = runs;
  }
}

/** The run of all the children. Null if the caller is to go through them one by one. */
export function runOf(parent: DomNode): Run | null {
  const { first } = parent;
  if (first === null) return null;
  if (first.run === null && isLong(parent) && ++passes > FEW_PASSES) makeRuns(parent);
  let { run } = first;
  while (run?.run) run = run.run;
  return run;
}

/** Of a node that is in a run. */
export function indexInRuns(node: DomNode): number {
  let index = 0;
  for (let part: Part = node; part.run !== null; part = part.run) {
    const parts: Part[] = part.run.parts;
    for (let at = 0; parts[at] !== part; at++) index += sizeOf(parts[at] as Part);
  }
  return index;
}

export function nodeInRun(run: Run, index: number): DomNode | undefined {
  if (index >= run.size) return undefined;
  let part: Part = run;
  for (let left = index; isRun(part); ) {
    const parts: Part[] = part.parts;
    let at = 0;
    for (; left >= sizeOf(parts[at] as Part); at++) left -= sizeOf(parts[at] as Part);
    part = parts[at] as Part;
  }
  return part;
}
