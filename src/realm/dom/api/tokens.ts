// DOMTokenList and DOMStringMap: an element's attributes seen as a set and as a map.
import { create, own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, prototypeOf } from '../../idl/interface.ts';
import { iterableMembers, itself, List, listMembers, liveList } from '../../idl/list.ts';
import { getAttribute, hasAttribute, removeAttribute, setAttribute } from '../tree/attributes.ts';
import { tokensOf, validAttributeName } from '../tree/names.ts';
import type { DomElement } from '../tree/nodes.ts';
import { kept } from './collections.ts';

const isFirst = (token: string, index: number, all: string[]) => all.indexOf(token) === index;

class Tokens extends List<string> {
  readonly element: DomElement;
  readonly name: string;

  constructor(element: DomElement, name: string) {
    super(() => tokensOf(getAttribute(element, name)).filter(isFirst), itself);
    this.element = element;
    this.name = name;
  }

  write(tokens: string[]): void {
    if (tokens.length > 0 || hasAttribute(this.element, this.name))
      setAttribute(this.element, this.name, tokens.filter(isFirst).join(' '));
  }
}

const tokens = own<Tokens>;

function validToken(value: unknown): string {
  const token = `${value}`;
  if (token === '') fail('SyntaxError', 'The token must not be empty.');
  if (/[\t\n\f\r ]/.test(token)) fail('InvalidCharacterError', `The token '${token}' contains white space.`);
  return token;
}

const LINK_TYPES =
  /^(?:alternate|dns-prefetch|icon|manifest|modulepreload|next|noopener|noreferrer|preconnect|prefetch|preload|stylesheet)$/;

define('DOMTokenList', () => ({
  mixins: [listMembers(), iterableMembers],
  members: {
    get value() {
      return getAttribute(tokens(this).element, tokens(this).name) ?? '';
    },
    set value(value: unknown) {
      setAttribute(tokens(this).element, tokens(this).name, `${value}`);
    },
    contains(token: unknown) {
      return tokens(this).read().includes(`${token}`);
    },
    add(...added: unknown[]) {
      const list = tokens(this);
      list.write(list.read().concat(added.map(validToken)));
    },
    remove(...values: unknown[]) {
      const list = tokens(this);
      const removed = values.map(validToken);
      list.write(list.read().filter((token) => !removed.includes(token)));
    },
    toggle(value: unknown, force?: unknown) {
      const list = tokens(this);
      const token = validToken(value);
      const now = list.read();
      const had = now.includes(token);
      const wanted = force === undefined ? !had : !!force;
      if (wanted !== had) list.write(wanted ? [...now, token] : now.filter((each) => each !== token));
      return wanted;
    },
    replace(from: unknown, to: unknown) {
      const [old, token] = [validToken(from), validToken(to)];
      const now = tokens(this).read();
      if (now.includes(old)) tokens(this).write(now.map((each) => (each === old ? token : each)));
      return now.includes(old);
    },
    supports(token: unknown) {
      const { name } = tokens(this);
      if (name !== 'rel' && name !== 'sandbox') throw new TypeError('This list has no supported tokens.');
      return (name === 'rel' ? LINK_TYPES : /^allow-/).test(`${token}`.toLowerCase());
    },
    toString() {
      return getAttribute(tokens(this).element, tokens(this).name) ?? '';
    },
  },
}));

export const tokenList = (element: DomElement, name: string): object =>
  kept(element, name, () => liveList('DOMTokenList', new Tokens(element, name)));

define('DOMStringMap', () => ({}));

const attributeFor = (key: string) => `data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const keyFor = (name: string) => name.slice(5).replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());

export function makeDataset(element: DomElement): object {
  const read = (key: string | symbol) =>
    typeof key === 'string' && !/-[a-z]/.test(key) ? getAttribute(element, attributeFor(key)) : null;
  return new Proxy(create(prototypeOf('DOMStringMap')), {
    get: (target, key) => read(key) ?? target[key],
    has: (target, key) => read(key) !== null || key in target,
    set(target, key, value) {
      if (typeof key !== 'string') target[key] = value;
      else if (/-[a-z]/.test(key)) fail('SyntaxError', `'${key}' is not a valid property name.`);
      else setAttribute(element, validAttributeName(attributeFor(key)), `${value}`);
      return true;
    },
    deleteProperty(_, key) {
      if (read(key) !== null) removeAttribute(element, attributeFor(key as string));
      return true;
    },
    ownKeys: () =>
      element.attributes
        .filter(({ name }) => /^data-[^A-Z]*$/.test(name))
        .map(({ name }) => keyFor(name))
        .filter(isFirst),
    getOwnPropertyDescriptor(_, key) {
      const value = read(key);
      return value === null ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
  });
}
