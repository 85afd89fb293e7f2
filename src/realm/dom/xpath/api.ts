// https://dom.spec.whatwg.org/#xpath
import { bind, create, own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, instantiate, numbered } from '../../idl/interface.ts';
import { environment } from '../environment.ts';
import { attrNode, DomAttr, ownerOf } from '../tree/attr.ts';
import { elementById } from '../tree/ids.ts';
import { ATTRIBUTE, DOCTYPE, type DomNode, FRAGMENT } from '../tree/nodes.ts';
import { nodeArgument, wrap } from '../wrap.ts';
import type * as library from './library.ts';
import type { AttributeItem, Item } from './model.ts';
import type { Expression, Scalar } from './values.ts';

export type XPathLibrary = typeof library;

type Resolver = ((prefix: string) => unknown) | { lookupNamespaceURI(prefix: string): unknown } | null | undefined;

function compile(source: unknown, resolver: Resolver): Expression {
  const text = `${source}`;
  const namespace = (prefix: string) => {
    const found = typeof resolver === 'function' ? resolver(prefix) : resolver?.lookupNamespaceURI(prefix);
    return `${found ?? fail('NamespaceError', `The prefix '${prefix}' has no namespace.`)}`;
  };
  try {
    return environment.xpath().parse(text, { namespace, findId: elementById });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return fail('SyntaxError', `'${text}' is not a valid XPath expression. ${error.message}`);
  }
}

const TYPES =
  'ANY NUMBER STRING BOOLEAN UNORDERED_NODE_ITERATOR ORDERED_NODE_ITERATOR UNORDERED_NODE_SNAPSHOT ORDERED_NODE_SNAPSHOT ANY_UNORDERED_NODE FIRST_ORDERED_NODE';

const NUMBER = 1;
const STRING = 2;
const BOOLEAN = 3;
const ITERATOR = 4;
const SNAPSHOT = 6;
const SINGLE_NODE = 8;

interface Result {
  type: number;
  value: Scalar | DomNode[];
  next: number;
}

function evaluate({ type: natural, run }: Expression, node: unknown, wanted: unknown): object {
  const context = nodeArgument(node);
  if (context.type === FRAGMENT || context.type === DOCTYPE)
    fail('NotSupportedError', 'A node of this type cannot be the context of an XPath expression.');
  const start: Item =
    context instanceof DomAttr ? { type: ATTRIBUTE, parent: ownerOf(context), attribute: context.attribute } : context;
  const toNode = (item: Item) => {
    if (item.type !== ATTRIBUTE) return item as DomNode;
    const { parent, attribute } = item as AttributeItem;
    return (parent && attrNode(parent, attribute)) ?? context;
  };
  const { toNumber, toText, toBoolean } = environment.xpath();
  const type =
    Number(wanted) & 0xffff || { number: NUMBER, string: STRING, boolean: BOOLEAN, nodes: ITERATOR }[natural];
  if (type >= ITERATOR && natural !== 'nodes') throw new TypeError('The result is not a node-set.');
  const found = run(start, 1, 1);
  const value = [toNumber, toText, toBoolean][type - NUMBER]?.(found) ?? (found as Item[]).map(toNode);
  return instantiate('XPathResult', { type, value, next: 0 } satisfies Result);
}

/** Each type of node-set is followed by its ordered twin, and here both are in order. */
function valueIn<Type extends Result['value'] = DomNode[]>(result: unknown, wanted: number): Type {
  const { type, value } = own<Result>(result);
  if ((type < ITERATOR ? type : type & ~1) !== wanted) throw new TypeError('The result is of another type.');
  return value as Type;
}

define('XPathResult', () => ({
  constants: numbered(TYPES.replace(/\w+/g, '$&_TYPE')),
  members: {
    get resultType() {
      return own<Result>(this).type;
    },
    get numberValue() {
      return valueIn<number>(this, NUMBER);
    },
    get stringValue() {
      return valueIn<string>(this, STRING);
    },
    get booleanValue() {
      return valueIn<boolean>(this, BOOLEAN);
    },
    get singleNodeValue() {
      return wrap(valueIn(this, SINGLE_NODE)[0] ?? null);
    },
    get snapshotLength() {
      return valueIn(this, SNAPSHOT).length;
    },
    snapshotItem(index: number) {
      return wrap(valueIn(this, SNAPSHOT)[index >>> 0] ?? null);
    },
    get invalidIteratorState() {
      return false;
    },
    iterateNext() {
      return wrap(valueIn(this, ITERATOR)[own<Result>(this).next++] ?? null);
    },
  },
}));

define('XPathExpression', () => ({
  members: {
    evaluate(node: unknown, type?: unknown) {
      return evaluate(own(this), node, type);
    },
  },
}));

export const xpathMembers = {
  createExpression: (text: unknown, resolver?: Resolver) => instantiate('XPathExpression', compile(text, resolver)),
  createNSResolver: (node: unknown) => node,
  evaluate: (text: unknown, node: unknown, resolver?: Resolver, type?: unknown) =>
    evaluate(compile(text, resolver), node, type),
};

define('XPathEvaluator', () => ({ construct: (_, prototype) => bind(create(prototype), {}), mixins: [xpathMembers] }));
