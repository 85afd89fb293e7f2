// XPath 1.0, by a library that walks the page's own objects and is loaded at the first query.
import { bind, create, own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, instantiate, numbered } from '../../idl/interface.ts';
import { environment } from '../environment.ts';
import { nodeArgument } from '../wrap.ts';

interface Value {
  toArray?(): unknown[];
  numberValue(): number;
  stringValue(): string;
  booleanValue(): boolean;
}

interface Query {
  evaluate(options: object): Value;
}

export interface XPathLibrary {
  parse(text: string): Query;
  XNumber: unknown;
  XString: unknown;
}

type Resolver = ((prefix: string) => unknown) | { lookupNamespaceURI(prefix: string): unknown } | null | undefined;

interface Expression {
  text: string;
  resolver: Resolver;
  query?: Query;
}

function evaluate(expression: Expression, node: unknown, wanted = 0): object {
  const { parse, XNumber, XString } = environment.xpath();
  const { text, resolver } = expression;
  const namespaces = (prefix: string) =>
    typeof resolver === 'function' ? resolver(prefix) : resolver?.lookupNamespaceURI(prefix);
  try {
    expression.query ??= parse(text);
  } catch {
    fail('SyntaxError', `'${text}' is not a valid XPath expression.`);
  }
  const value = expression.query.evaluate({ node, namespaces, isHtml: nodeArgument(node).document.isHtml });
  const type = wanted || (value.toArray ? 4 : [XNumber, XString].indexOf(value.constructor) + 1 || 3);
  return instantiate('XPathResult', { type, value, nodes: value.toArray?.() ?? [], next: 0 });
}

const result = own<{ type: number; value: Value; nodes: unknown[]; next: number }>;

const TYPES =
  'ANY NUMBER STRING BOOLEAN UNORDERED_NODE_ITERATOR ORDERED_NODE_ITERATOR UNORDERED_NODE_SNAPSHOT ORDERED_NODE_SNAPSHOT ANY_UNORDERED_NODE FIRST_ORDERED_NODE';

define('XPathResult', () => ({
  constants: numbered(TYPES.replace(/\w+/g, '$&_TYPE')),
  members: {
    get resultType() {
      return result(this).type;
    },
    get numberValue() {
      return result(this).value.numberValue();
    },
    get stringValue() {
      return result(this).value.stringValue();
    },
    get booleanValue() {
      return result(this).value.booleanValue();
    },
    get singleNodeValue() {
      return result(this).nodes[0] ?? null;
    },
    get snapshotLength() {
      return result(this).nodes.length;
    },
    snapshotItem(index: number) {
      return result(this).nodes[index] ?? null;
    },
    iterateNext() {
      return result(this).nodes[result(this).next++] ?? null;
    },
  },
}));

define('XPathExpression', () => ({
  members: {
    evaluate(node: unknown, type?: number) {
      return evaluate(own(this), node, type);
    },
  },
}));

export const xpathMembers = {
  createExpression: (text: unknown, resolver?: Resolver) =>
    instantiate('XPathExpression', { text: `${text}`, resolver }),
  createNSResolver: (node: unknown) => node,
  evaluate: (text: unknown, node: unknown, resolver?: Resolver, type?: number) =>
    evaluate({ text: `${text}`, resolver }, node, type),
};

define('XPathEvaluator', () => ({ construct: (_, prototype) => bind(create(prototype), {}), mixins: [xpathMembers] }));
