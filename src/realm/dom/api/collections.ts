// NodeList and HTMLCollection.
import { hasClasses } from '../../css/selectors/match.ts';
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { iterableMembers, List, listMembers, liveList } from '../../idl/list.ts';
import { getAttribute } from '../tree/attributes.ts';
import { asciiLower, tokensOf } from '../tree/names.ts';
import { attachment, type DomElement, type DomNode, isInHtml, qualifiedName } from '../tree/nodes.ts';
import { cachedBy } from '../tree/versions.ts';
import { descendants } from '../tree/walk.ts';
import { wrap } from '../wrap.ts';

define('NodeList', () => ({ members: listMembers(), mixins: [iterableMembers] }));

define('HTMLCollection', () => ({
  members: listMembers(),
  mixins: [
    {
      namedItem(name: unknown) {
        return own<List<DomElement>>(this).named?.(`${name}`) ?? null;
      },
    },
  ],
}));

const keptObjects = attachment((_: DomNode) => new Map<string, object>());

/** The same object each time for a node and a key. */
export function kept<Owner extends DomNode>(node: Owner, key: string, make: (node: Owner) => object): object {
  const objects = keptObjects(node);
  let object = objects.get(key);
  if (object === undefined) {
    object = make(node);
    objects.set(key, object);
  }
  return object;
}

export const isNamed = (element: DomElement, name: string): boolean =>
  name !== '' && (getAttribute(element, 'id') === name || getAttribute(element, 'name') === name);

export function elementList(read: () => readonly DomElement[]): List<DomElement> {
  const list = new List(read, wrap);
  list.named = (name) => wrap(read().find((element) => isNamed(element, name)) ?? null) ?? undefined;
  return list;
}

/** The one element, a collection of several, or nothing. */
export const oneOrMany = (elements: DomElement[]): object | undefined =>
  elements.length > 1
    ? liveList(
        'HTMLCollection',
        elementList(() => elements),
      )
    : (wrap(elements[0] ?? null) ?? undefined);

/** A live collection. `counter` says whether it depends only on which elements there are, or on attributes too. */
export function collection(
  node: DomNode,
  key: string,
  counter: 'elements' | 'matching',
  find: () => DomElement[],
): object {
  return kept(node, key, () => liveList('HTMLCollection', elementList(cachedBy(counter, find))));
}

export const searchMembers = {
  getElementsByTagName(value: unknown) {
    const root = own<DomNode>(this);
    const name = `${value}`;
    const lower = asciiLower(name);
    const test = (each: DomElement) =>
      name === '*' || qualifiedName(each) === (name === lower || isInHtml(each) ? lower : name);
    return collection(root, `tag ${name}`, 'elements', () => descendants(root, test));
  },
  getElementsByTagNameNS(namespace: unknown, name: unknown) {
    const root = own<DomNode>(this);
    const test = (each: DomElement) =>
      (name === '*' || each.localName === name) && (namespace === '*' || each.namespace === (namespace || null));
    return collection(root, `namespace ${namespace} ${name}`, 'elements', () => descendants(root, test));
  },
  getElementsByClassName(value: unknown) {
    const root = own<DomNode>(this);
    const classes = tokensOf(`${value}`);
    return collection(root, `class ${value}`, 'matching', () =>
      classes.length === 0 ? [] : descendants(root, (each) => hasClasses(each, classes)),
    );
  },
};
