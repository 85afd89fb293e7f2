// https://www.w3.org/TR/xpath-10/#booleans and #numbers. A chain of operators is run in a loop, so it may be of any length.
import { stringValue, toNodeSet } from './model.ts';
import {
  asBoolean,
  asNodes,
  asNumber,
  derived,
  type Expression,
  type Run,
  type Scalar,
  toBoolean,
  toNumber,
  type Value,
} from './values.ts';

type Apply = (left: Value, right: Value) => Value;

/** What a value is compared as: a node-set by each node's string, unless the other side is a boolean. */
function comparands(value: Value, other: Value): Scalar[] {
  if (typeof value !== 'object') return [value];
  return typeof other === 'boolean' ? [value.length > 0] : value.map(stringValue);
}

function isSame(a: Scalar, b: Scalar): boolean {
  if (typeof a === 'boolean' || typeof b === 'boolean') return toBoolean(a) === toBoolean(b);
  return typeof a === typeof b ? a === b : toNumber(a) === toNumber(b);
}

const equality =
  (wanted: boolean): Apply =>
  (left, right) => {
    const lefts = comparands(left, right);
    const rights = comparands(right, left);
    if (lefts.length < 2 || rights.length < 2) return lefts.some((a) => rights.some((b) => isSame(a, b) === wanted));
    const strings = new Set(rights);
    return wanted ? lefts.some((a) => strings.has(a)) : strings.size > 1 || lefts.some((a) => !strings.has(a));
  };

/** Some pair is in order if the least on the left and the greatest on the right are. */
function isBelow(left: Value, right: Value, orEqual: boolean): boolean {
  const numbers = (value: Value, other: Value) => comparands(value, other).map(toNumber);
  const least = numbers(left, right).reduce((a, b) => (b < a || Number.isNaN(a) ? b : a), Number.NaN);
  return numbers(right, left).some((number) => least < number || (orEqual && least === number));
}

const APPLY = {
  '=': equality(true),
  '!=': equality(false),
  '<': (a, b) => isBelow(a, b, false),
  '<=': (a, b) => isBelow(a, b, true),
  '>': (a, b) => isBelow(b, a, false),
  '>=': (a, b) => isBelow(b, a, true),
  '+': (a, b) => toNumber(a) + toNumber(b),
  '-': (a, b) => toNumber(a) - toNumber(b),
  '*': (a, b) => toNumber(a) * toNumber(b),
  div: (a, b) => toNumber(a) / toNumber(b),
  mod: (a, b) => toNumber(a) % toNumber(b),
} satisfies Record<string, Apply>;

/** Operators that bind alike. `join` gets two or more operands, and the operators between them. */
export interface Level {
  operators: string[];
  join(operands: Expression[], between: string[]): Expression;
}

const logical = (operator: string, decisive: boolean): Level => ({
  operators: [operator],
  join(operands) {
    const tests = operands.map(asBoolean);
    return derived('boolean', operands, (item, position, size) => {
      for (let at = 0; at < tests.length; at++)
        if ((tests[at] as Run<boolean>)(item, position, size) === decisive) return decisive;
      return !decisive;
    });
  },
});

const leftToRight = (type: Expression['type'], ...operators: (keyof typeof APPLY)[]): Level => ({
  operators,
  join(operands, between) {
    const applies = between.map((operator): Apply => APPLY[operator as keyof typeof APPLY]);
    return derived(type, operands, (item, position, size) => {
      let value = (operands[0] as Expression).run(item, position, size);
      for (let at = 0; at < applies.length; at++)
        value = (applies[at] as Apply)(value, (operands[at + 1] as Expression).run(item, position, size));
      return value;
    });
  },
});

/** From the loosest to the tightest. Negation and then `UNION` bind tighter still. */
export const LEVELS = [
  logical('or', true),
  logical('and', false),
  leftToRight('boolean', '=', '!='),
  leftToRight('boolean', '<', '<=', '>', '>='),
  leftToRight('number', '+', '-'),
  leftToRight('number', '*', 'div', 'mod'),
];

export const UNION: Level = {
  operators: ['|'],
  join(operands) {
    const sets = operands.map(asNodes);
    return derived('nodes', operands, (item, position, size) =>
      toNodeSet(sets.flatMap((set) => set(item, position, size))),
    );
  },
};

export function negate(operand: Expression, times: number): Expression {
  const number = asNumber(operand);
  return derived('number', [operand], (item, position, size) => (-1) ** times * number(item, position, size));
}
