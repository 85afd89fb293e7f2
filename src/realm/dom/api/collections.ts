// NodeList and HTMLCollection.
import { hasClasses } from '../../css/selectors/match.ts';
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { iterableMembers, List, listMembers, liveList } from '../../idl/list.ts';
import { getAttribute } from '../tree/attributes.ts';
import { type LiveElements, liveDescendants } from '../tree/live.ts';
import { asciiLower, tokensOf } from '../tree/names.ts';
import { type DomElement, type DomNode, isInHtml, qualifiedName } from '../tree/nodes.ts';
import { versions } from '../tree/versions.ts';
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

/** The same object each time for a node and a key. */
export function kept<Owner extends DomNode>(node: Owner, key: string, make: (node: Owner) => object): object {
  node.attached ??= new Map();
  let object = node.attached.get(key) as object | undefined;
  if (object === undefined) {
    object = make(node);
    node.attached.set(key, object);
  }
  return object;
}

export const isNamed = (element: DomElement, name: string): boolean =>
  name !== '' && (getAttribute(element, 'id') === name || getAttribute(element, 'name') === name);

/** A table of names costs about as much as this many searches. */
const SEARCHES_PER_TABLE = 8;

function tableOfNames(elements: readonly DomElement[]): Map<string, DomElement> {
  const table = new Map<string, DomElement>();
  for (const element of elements)
    for (const name of [getAttribute(element, 'id'), getAttribute(element, 'name')])
      if (name && !table.has(name)) table.set(name, element);
  return table;
}

/** Gives a list's first element with an `id` or a `name`. One that is asked often between two changes gets a table. */
export function firstByName(read: () => readonly DomElement[]): (name: string) => unknown {
  let table: Map<string, DomElement> | null = null;
  let searches = 0;
  let seen = -1;
  return (name) => {
    if (seen !== versions.matching) [table, searches, seen] = [null, 0, versions.matching];
    if (++searches === SEARCHES_PER_TABLE) table = tableOfNames(read());
    return wrap((table ? table.get(name) : read().find((element) => isNamed(element, name))) ?? null) ?? undefined;
  };
}

export function elementList(read: () => readonly DomElement[]): List<DomElement> {
  const list = new List(read, wrap);
  list.named = firstByName(read);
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

/** A live collection. `follow` is called once for a node and a key. */
export function collection<Owner extends DomNode>(
  node: Owner,
  key: string,
  follow: (node: Owner) => LiveElements,
): object {
  return kept(node, key, () => liveList('HTMLCollection', elementList(follow(node))));
}

export const searchMembers = {
  getElementsByTagName(value: unknown) {
    const root = own<DomNode>(this);
    const name = `${value}`;
    const lower = asciiLower(name);
    const test = (each: DomElement) =>
      name === '*' || qualifiedName(each) === (name === lower || isInHtml(each) ? lower : name);
    return collection(root, `tag ${name}`, () => liveDescendants(root, 'elements', test));
  },
  getElementsByTagNameNS(namespace: unknown, name: unknown) {
    const root = own<DomNode>(this);
    const test = (each: DomElement) =>
      (name === '*' || each.localName === name) && (namespace === '*' || each.namespace === (namespace || null));
    return collection(root, `namespace ${namespace} ${name}`, () => liveDescendants(root, 'elements', test));
  },
  getElementsByClassName(value: unknown) {
    const root = own<DomNode>(this);
    const classes = tokensOf(`${value}`);
    const test = (each: DomElement) => classes.length > 0 && hasClasses(each, classes);
    return collection(root, `class ${value}`, () => liveDescendants(root, 'matching', test));
  },
};
