// https://www.w3.org/TR/xpath-10/#corelib. As in Chromium, strings are counted in UTF-16 code units.
import { asciiLower, tokensOf } from '../tree/names.ts';
import { type DomElement, type DomNode, isElement, XML_NS } from '../tree/nodes.ts';
import { rootOf } from '../tree/walk.ts';
import { holderOf, type Item, localNameOf, nameOf, namespaceOf, stringValue, toNodeSet } from './model.ts';
import { CONTEXT } from './paths.ts';
import {
  asBoolean,
  asNodes,
  asNumber,
  asText,
  derived,
  type Expression,
  type Run,
  toNumber,
  toText,
  type Value,
} from './values.ts';

export type FindId = (root: DomNode, id: string) => DomElement | null;

type Parameter<Type> = (argument: Expression) => Run<Type>;

interface Definition {
  least: number;
  most: number;
  call(values: Expression[], findId: FindId): Expression;
}

const unary = <A>(
  type: Expression['type'],
  parameter: Parameter<A>,
  body: (a: A, context: Item) => Value,
): Definition => ({
  least: 1,
  most: 1,
  call([argument = CONTEXT]) {
    const a = parameter(argument);
    return derived(type, [argument], (item, position, size) => body(a(item, position, size), item));
  },
});

/** Without its argument, it is about the context node. */
const optional = (definition: Definition): Definition => ({ ...definition, least: 0 });

const ofTwoStrings = (type: Expression['type'], body: (a: string, b: string) => Value): Definition => ({
  least: 2,
  most: 2,
  call(values) {
    const [a, b] = values.map(asText) as [Run<string>, Run<string>];
    return derived(type, values, (item, position, size) => body(a(item, position, size), b(item, position, size)));
  },
});

const toStringOf = (least: number, most: number, body: (values: Value[]) => string): Definition => ({
  least,
  most,
  call: (values) =>
    derived('string', values, (item, position, size) => body(values.map(({ run }) => run(item, position, size)))),
});

const nullary = (type: Expression['type'], isPositional: boolean, run: Run<Value>): Definition => ({
  least: 0,
  most: 0,
  call: () => ({ type, run, isPositional }),
});

const ofFirstNode = (read: (item: Item) => string) =>
  optional(unary('string', asNodes, (items) => (items[0] ? read(items[0]) : '')));

const same = (value: Value) => value;

function substring([text = '', start = 0, length]: Value[]): string {
  const from = Math.round(toNumber(start));
  const to = length === undefined ? Number.POSITIVE_INFINITY : from + Math.round(toNumber(length));
  return from < to ? toText(text).substring(from - 1, to - 1) : '';
}

function translate(values: Value[]): string {
  const [text = '', from = '', to = ''] = values.map(toText);
  return text.replace(/./gs, (unit) => (from.includes(unit) ? to.charAt(from.indexOf(unit)) : unit));
}

const normalizeSpace = (text: string) => text.match(/[^\t\n\r ]+/g)?.join(' ') ?? '';

function isInLanguage(language: string, context: Item): boolean {
  for (let at = holderOf(context); at !== null; at = at.parent) {
    const declared =
      isElement(at) && at.attributes.find(({ name, namespace }) => namespace === XML_NS && name === 'xml:lang');
    if (declared) return `${asciiLower(declared.value)}-`.startsWith(`${asciiLower(language)}-`);
  }
  return false;
}

function elementsById(value: Value, context: Item, findId: FindId): Item[] {
  const node = holderOf(context);
  if (node === null) return [];
  const root = node.connected ? rootOf(node) : node.document;
  const ids = tokensOf(typeof value === 'object' ? value.map(stringValue).join(' ') : toText(value));
  return toNodeSet(ids.flatMap((id) => findId(root, id) ?? []));
}

const FUNCTIONS: Record<string, Definition> = {
  last: nullary('number', true, (_item, _position, size) => size),
  position: nullary('number', true, (_item, position) => position),
  count: unary('number', asNodes, (items) => items.length),
  id: {
    least: 1,
    most: 1,
    call: (values, findId) =>
      unary(
        'nodes',
        ({ run }) => run,
        (value, context) => elementsById(value, context, findId),
      ).call(values, findId),
  },
  'local-name': ofFirstNode(localNameOf),
  'namespace-uri': ofFirstNode(namespaceOf),
  name: ofFirstNode(nameOf),

  string: optional(unary('string', asText, same)),
  concat: toStringOf(2, Number.POSITIVE_INFINITY, (values) => values.map(toText).join('')),
  'starts-with': ofTwoStrings('boolean', (a, b) => a.startsWith(b)),
  contains: ofTwoStrings('boolean', (a, b) => a.includes(b)),
  'substring-before': ofTwoStrings('string', (a, b) => a.substring(0, a.indexOf(b))),
  'substring-after': ofTwoStrings('string', (a, b) => (a.includes(b) ? a.slice(a.indexOf(b) + b.length) : '')),
  substring: toStringOf(2, 3, substring),
  'string-length': optional(unary('number', asText, (text) => text.length)),
  'normalize-space': optional(unary('string', asText, normalizeSpace)),
  translate: toStringOf(3, 3, translate),

  boolean: unary('boolean', asBoolean, same),
  not: unary('boolean', asBoolean, (value) => !value),
  true: nullary('boolean', false, () => true),
  false: nullary('boolean', false, () => false),
  lang: unary('boolean', asText, isInLanguage),

  number: optional(unary('number', asNumber, same)),
  sum: unary('number', asNodes, (items) => items.reduce((sum, item) => sum + toNumber(stringValue(item)), 0)),
  floor: unary('number', asNumber, Math.floor),
  ceiling: unary('number', asNumber, Math.ceil),
  round: unary('number', asNumber, Math.round),
};

export function functionCall(name: string, values: Expression[], findId: FindId): Expression {
  if (!Object.hasOwn(FUNCTIONS, name)) throw new SyntaxError(`There is no function ${name}().`);
  const { least, most, call } = FUNCTIONS[name] as Definition;
  if (values.length < least || values.length > most)
    throw new SyntaxError(`${name}() has the wrong number of arguments.`);
  return call(values, findId);
}
