// Finds elements by a tag, a class or an attribute. A page that searches a large tree over and over, as in a loop
// over its own rows, gets an index for it.
import { markJournal, notedSince } from './journal.ts';
import { tokensOf } from './names.ts';
import { type DomElement, type DomNode, ELEMENT } from './nodes.ts';
import { after, contains, descendants, rootOf, treeOrder } from './walk.ts';

/** An index costs about as much as this many searches, each through at least this many nodes. */
const WORTHWHILE = { searches: 20, nodes: 500 };
/** More than this are put in order sooner by a search. */
const MAX_SORTED = 64;

/** A tag's key is its name. All are in lower case, and only hints: what is found by one is still tested. */
export const classKey = (name: string): string => `.${name.toLowerCase()}`;
export const presenceKey = (name: string): string => `[${name}`.toLowerCase();
export const attributeKey = (name: string, value: string): string => `[${name}=${value}`.toLowerCase();

type Test = (element: DomElement) => boolean;

/** Of one tree. It may still list elements that have gone or changed. */
let index: { root: DomNode; byKey: Map<string, Set<DomElement>>; mark: number } | null = null;
let longSearches = 0;

function file(byKey: Map<string, Set<DomElement>>, element: DomElement): void {
  const add = (key: string) => byKey.get(key)?.add(element) ?? byKey.set(key, new Set([element]));
  add(element.localName.toLowerCase());
  for (const { name, value } of element.attributes) {
    if (name === 'style') continue;
    add(presenceKey(name));
    add(attributeKey(name, value));
    if (name === 'class') for (const each of tokensOf(value)) add(classKey(each));
  }
}

function indexFor(root: DomNode): typeof index {
  if (longSearches < WORTHWHILE.searches) return null;
  let noted: DomElement[] | null = null;
  if (index === null) {
    index = { root, byKey: new Map(), mark: 0 };
    noted = descendants(root, () => true);
  } else if (index.root !== root) return null;
  noted ??= notedSince(index.mark);
  if (noted === null) [index, longSearches] = [null, 0];
  if (index === null || noted === null) return null;
  // One that is out of the page is noted again when it comes in.
  if (noted.length > 0) for (const element of new Set(noted)) if (element.connected) file(index.byKey, element);
  index.mark = markJournal();
  return index;
}

function search(root: DomNode, test: Test, most: number): DomElement[] {
  const found: DomElement[] = [];
  let nodes = 0;
  for (let node = root.first; node !== null; node = node.first ?? node.next ?? after(node, root), nodes++)
    if (node.type === ELEMENT && test(node as DomElement) && found.push(node as DomElement) === most) break;
  if (nodes >= WORTHWHILE.nodes && found.length <= MAX_SORTED) longSearches++;
  return found;
}

/** The first `most` descendants that pass `test`, which none without `key` may. */
export function lookUp(root: DomNode, key: string, test: Test, most = Infinity): DomElement[] {
  const known = root.connected ? indexFor(rootOf(root)) : null;
  const listed = known?.byKey.get(key);
  if (known === null || (listed?.size ?? 0) > MAX_SORTED) return search(root, test, most);
  if (listed === undefined) return [];
  const found = [...listed].filter((element) => contains(root, element.parent) && test(element));
  return found.sort(treeOrder).slice(0, most);
}
