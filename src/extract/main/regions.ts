// The body as a tree of regions, and ways to move in it.
import { groupsOf } from '../../base/group.ts';
import { attribute, type Element } from '../tree.ts';
import type { Clutter } from './clutter.ts';

/** Amounts of text are in Latin letters, and leave out the clutter inside a region. */
export interface Region {
  element: Element;
  parent: Region | undefined;
  children: readonly Region[];
  /** Its place in document order, and that of the last region in it. */
  first: number;
  last: number;
  /** The words of its class and id. */
  names: string;
  clutter: Clutter | undefined;
  /** Of it and the regions around it, how many are chrome or asides, and how many are remarks. */
  asides: number;
  remarks: number;
  size: number;
  linked: number;
  /** How much of its text reads as sentences. */
  prose: number;
  /** The text that no child holds. */
  own: number;
  /** Its size with the clutter. */
  whole: number;
}

export const holds = (outer: Region, inner: Region): boolean => outer.first <= inner.first && inner.first <= outer.last;

/** The nearest of a region and those around it that passes the test. */
export function closest(region: Region | undefined, test: (outer: Region) => unknown): Region | undefined {
  let outer = region;
  while (outer && !test(outer)) outer = outer.parent;
  return outer;
}

/** Visits what lies in a region, and goes into each unless `visit` returns false. */
export function descend(region: Region, visit: (inner: Region) => unknown): void {
  for (const child of region.children) if (visit(child) !== false) descend(child, visit);
}

/** Gives a function that counts, at once, the regions that pass the test among a region and those in it. */
export function counter(regions: Region[], test: (region: Region) => boolean): (region: Region) => number {
  const before = new Uint32Array(regions.length + 1);
  let count = 0;
  for (let at = 0; at < regions.length; at++) {
    const region = regions[at] as Region;
    if (test(region)) count++;
    before[region.first + 1] = count;
  }
  return ({ first, last }) => (before[last + 1] ?? 0) - (before[first] ?? 0);
}

/** Regions that one template wrote have the same shape. Later classes tend to tell of a state, such as `odd`. */
export const shapeOf = ({ element }: Region): string =>
  `${element.tagName}.${/[^\s\d]+/.exec(attribute(element, 'class') ?? '')?.[0] ?? ''}`;

export const groupBy = (regions: Region[], keyOf: (region: Region) => string): Region[][] => [
  ...groupsOf(regions, (region) => [keyOf(region)]).values(),
];

export const sum = (regions: readonly Region[], amount: (region: Region) => number): number =>
  regions.reduce((total, region) => total + amount(region), 0);

/** The candidate with the highest score above zero; of equals, the last, which among regions is the innermost. */
export function best<T>(candidates: T[], score: (candidate: T) => number): T | undefined {
  let winner: T | undefined;
  let top = Number.MIN_VALUE;
  for (const candidate of candidates) {
    const value = score(candidate);
    if (value < top) continue;
    winner = candidate;
    top = value;
  }
  return winner;
}

/** Of regions in document order, those that lie in no other. */
export function outermost(regions: Region[]): Region[] {
  let end = -1;
  return regions.filter((region) => {
    if (region.first <= end) return false;
    end = region.last;
    return true;
  });
}
