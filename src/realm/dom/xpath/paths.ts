// https://www.w3.org/TR/xpath-10/#location-paths
import { rootOf } from '../tree/walk.ts';
import { AXES, type AxisName } from './axes.ts';
import { holderOf, type Item, toNodeSet } from './model.ts';
import { anyNode, type NodeTest } from './node-tests.ts';
import { asBoolean, asNodes, derived, type Expression, type Run } from './values.ts';

export interface Step {
  axis: AxisName;
  test: NodeTest;
  predicates: Expression[];
}

/** From one node-set to the next. If `oneWillDo`, it may stop at the first node that it finds. */
type Move = (origins: Item[], oneWillDo: boolean) => Item[];

const countsNodes = (predicate: Expression) => predicate.isPositional || predicate.type === 'number';

function sieve(predicates: Expression[]): (items: Item[]) => Item[] {
  const tests = predicates.map(
    (each): Run<boolean> =>
      each.type === 'number' ? (item, position, size) => each.run(item, position, size) === position : asBoolean(each),
  );
  return (items) => tests.reduce((left, test) => left.filter((item, at) => test(item, at + 1, left.length)), items);
}

/** Joins to a node test the predicates that need no position. */
function narrowed(test: NodeTest, predicates: Expression[]): NodeTest {
  if (predicates.length === 0) return test;
  const tests = predicates.map(asBoolean);
  return (item) => {
    if (!test(item)) return false;
    for (let at = 0; at < tests.length; at++) if (!(tests[at] as Run<boolean>)(item, 1, 1)) return false;
    return true;
  };
}

/** For a step in which positions play no part, so that no node need be visited twice. */
function plainMove(axis: AxisName, accepts: NodeTest): Move {
  const walk = AXES[axis];
  const isReverse = /^(?:ancestor|preceding)/.test(axis);
  const keepsOrder = axis === 'self' || axis === 'attribute';
  const overlaps = !keepsOrder && axis !== 'child';
  return (all, oneWillDo) => {
    // What precedes any of them precedes the last.
    const origins = axis === 'preceding' ? all.slice(-1) : all;
    const seen = overlaps && origins.length > 1 ? new Set<Item>() : null;
    const found: Item[] = [];
    const visit = (item: Item) => {
      // An earlier walk went on from here.
      if (seen?.has(item)) return false;
      seen?.add(item);
      if (!accepts(item)) return true;
      found.push(item);
      return !oneWillDo;
    };
    for (let at = 0; at < origins.length && !(oneWillDo && found.length > 0); at++) walk(origins[at] as Item, visit);
    if (origins.length > 1) return keepsOrder ? found : toNodeSet(found);
    return isReverse ? found.reverse() : found;
  };
}

/** For a step whose first predicate counts the nodes that each origin leads to. */
function countingMove(axis: AxisName, accepts: NodeTest, predicates: Expression[]): Move {
  const constant = predicates[0]?.constant;
  const enough = typeof constant === 'number' ? constant : Number.POSITIVE_INFINITY;
  const sift = sieve(predicates);
  return (origins) => {
    const found: Item[] = [];
    let reached: Item[] = [];
    const visit = (item: Item) => !accepts(item) || reached.push(item) < enough;
    for (const origin of origins) {
      AXES[axis](origin, visit);
      if (reached.length === 0) continue;
      for (const item of sift(reached)) found.push(item);
      reached = [];
    }
    return toNodeSet(found);
  };
}

function moveOf({ axis, test, predicates }: Step): Move {
  const counting = predicates.findIndex(countsNodes);
  if (counting < 0) return plainMove(axis, narrowed(test, predicates));
  return countingMove(axis, narrowed(test, predicates.slice(0, counting)), predicates.slice(counting));
}

const isBare = (step: Step | undefined, axis: AxisName) =>
  step?.axis === axis && step.test === anyNode && step.predicates.length === 0;

/** `.//p` finds what `descendant::p` does, which is one walk in document order. */
function shortened(steps: Step[]): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    if (step.axis === 'child' && isBare(kept.at(-1), 'descendant-or-self') && !step.predicates.some(countsNodes))
      kept[kept.length - 1] = { ...step, axis: 'descendant' };
    else if (!isBare(step, 'self')) kept.push(step);
  }
  return kept;
}

export const CONTEXT = derived('nodes', [], (item) => [item]);

export const ROOT = derived('nodes', [], (item) => {
  const node = holderOf(item);
  return [node === null ? item : rootOf(node)];
});

export function path(start: Expression, steps: Step[]): Expression {
  const origins = asNodes(start);
  const moves = shortened(steps).map(moveOf);
  const follow = (item: Item, position: number, size: number, oneWillDo: boolean) => {
    let items = origins(item, position, size);
    for (let at = 0; at < moves.length; at++) items = (moves[at] as Move)(items, oneWillDo && at === moves.length - 1);
    return items;
  };
  return {
    ...derived('nodes', [start], (item, position, size) => follow(item, position, size, false)),
    exists: (item, position, size) => follow(item, position, size, true).length > 0,
  };
}

export function filtered(set: Expression, predicates: Expression[]): Expression {
  const [items, sift] = [asNodes(set), sieve(predicates)];
  return derived('nodes', [set], (item, position, size) => sift(items(item, position, size)));
}
