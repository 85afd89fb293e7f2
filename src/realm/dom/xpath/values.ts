// XPath's four types, and the conversions among them. https://www.w3.org/TR/xpath-10/#corelib
import { type Item, stringValue } from './model.ts';

export type Scalar = string | number | boolean;

/** A node-set is in document order. */
export type Value = Scalar | Item[];

export type Run<Result> = (item: Item, position: number, size: number) => Result;

export interface Expression {
  type: 'string' | 'number' | 'boolean' | 'nodes';
  run: Run<Value>;
  /** It reads the context's position or size. */
  isPositional: boolean;
  /** The value of a literal. */
  constant?: Scalar;
  /** Whether a node-set has any node, which is known before all are found. */
  exists?: Run<boolean>;
}

export const literal = (constant: string | number): Expression => ({
  type: typeof constant === 'string' ? 'string' : 'number',
  run: () => constant,
  isPositional: false,
  constant,
});

export const derived = (type: Expression['type'], operands: Expression[], run: Run<Value>): Expression => ({
  type,
  run,
  isPositional: operands.some((operand) => operand.isPositional),
});

/** As JavaScript writes it, but never with an exponent. */
function formatNumber(number: number): string {
  const [mantissa = '', exponent] = `${Math.abs(number)}`.split('e');
  if (exponent === undefined) return `${number}`;
  const digits = mantissa.replace('.', '');
  const places = Number(exponent);
  return (
    (number < 0 ? '-' : '') + (places > 0 ? digits.padEnd(places + 1, '0') : `0.${'0'.repeat(-places - 1)}${digits}`)
  );
}

export function toText(value: Value): string {
  if (typeof value === 'object') return value[0] ? stringValue(value[0]) : '';
  return typeof value === 'number' ? formatNumber(value) : `${value}`;
}

const NUMBER = /^[\t\n\r ]*-?(?:\d+(?:\.\d*)?|\.\d+)[\t\n\r ]*$/;

export function toNumber(value: Value): number {
  if (typeof value === 'object') return toNumber(toText(value));
  return typeof value !== 'string' || NUMBER.test(value) ? Number(value) : Number.NaN;
}

export const toBoolean = (value: Value): boolean => (typeof value === 'object' ? value.length > 0 : !!value);

const converting =
  <Result extends Value>(type: Expression['type'], convert: (value: Value) => Result) =>
  ({ type: given, run }: Expression): Run<Result> =>
    given === type ? (run as Run<Result>) : (item, position, size) => convert(run(item, position, size));

export const asText = converting('string', toText);
export const asNumber = converting('number', toNumber);

export function asNodes({ type, run }: Expression): Run<Item[]> {
  if (type !== 'nodes') throw new SyntaxError(`It has a ${type} where a node-set belongs.`);
  return run as Run<Item[]>;
}

export const asBoolean = (expression: Expression): Run<boolean> =>
  expression.exists ?? converting('boolean', toBoolean)(expression);
