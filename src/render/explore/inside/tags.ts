// What has been read of each element, kept until that changes. An action changes a few elements, and a look reads all.
import { platform } from './platform.ts';

/** After this many insertions between two looks, reading everything again costs less. */
const MAX_ARRIVALS = 2000;

const HIDING_STYLE = /display:\s*none/;

export const hides = (style: string | null): boolean => HIDING_STYLE.test(style ?? '');

/** A string is a text that is not blank. */
export type Item = Tag | string;

/** A document, a shadow root or an element. */
export interface Parent {
  readonly node: ParentNode;
  children: Tag[] | undefined;
  items: Item[] | undefined;
}

/** Everything here follows from the element's own attributes and its list of children. */
export class Tag implements Parent {
  readonly node: Element;
  readonly localName: string;
  readonly isSvg: boolean;
  children: Tag[] | undefined;
  items: Item[] | undefined;
  /** Most have few attributes, and so are asked for no others. */
  names!: string[];
  role!: string;
  isHidden!: boolean;
  isStyledAway!: boolean;
  /** These are filled in by those who first need them. */
  shape: string | undefined;
  notes: string | undefined;
  isTelling: boolean | undefined;

  constructor(element: Element) {
    this.node = element;
    this.localName = element.localName;
    this.isSvg = element.namespaceURI === 'http://www.w3.org/2000/svg';
    this.read();
  }

  read(): void {
    this.readAttributes();
    this.children = this.items = undefined;
  }

  /** Before its class is used. Chromium tells no observer of one that is set through SVG's `className.baseVal`. */
  withClass(): Tag {
    if (this.isSvg) this.readAttributes();
    return this;
  }

  private readAttributes(): void {
    const { node } = this;
    const names = node.getAttributeNames();
    this.names = names;
    this.role = (names.includes('role') && node.getAttribute('role')) || '';
    this.isHidden = names.includes('hidden');
    this.isStyledAway = names.includes('style') && hides(node.getAttribute('style'));
    this.shape = this.notes = this.isTelling = undefined;
  }
}

let tags = new WeakMap<Node, Tag>();
let roots = new WeakMap<Node, Parent>();
const changed = new Set<Tag>();
/** Nobody saw what was done to these, or inside them, while they were out of the page. */
const arrivals = new Set<Element>();

function note({ type, target, addedNodes }: MutationRecord): void {
  const parent = type === 'characterData' ? target.parentNode : target;
  const tag = parent && tags.get(parent);
  const root = parent && roots.get(parent);
  if (tag) changed.add(tag);
  else if (root) root.children = root.items = undefined;
  if (type !== 'childList') return;
  for (let at = addedNodes.length - 1; at >= 0 && arrivals.size <= MAX_ARRIVALS; at--)
    if (addedNodes[at]?.nodeType === 1) arrivals.add(addedNodes[at] as Element);
}

const observer = new MutationObserver((records) => records.forEach(note));

function forgetInside(parent: ParentNode): void {
  if (parent.firstElementChild) for (const element of parent.querySelectorAll('*')) tags.delete(element);
}

/** To be called before tags are read, whenever the page may have changed. */
export function updateTags(): void {
  observer.takeRecords().forEach(note);
  if (arrivals.size > MAX_ARRIVALS) [tags, roots] = [new WeakMap(), new WeakMap()];
  else {
    for (const tag of changed) tag.read();
    for (const element of arrivals) {
      tags.delete(element);
      forgetInside(element);
    }
  }
  changed.clear();
  arrivals.clear();
}

/** Of an element in a tree that has been given to `rootOf`. */
export function tagOf(element: Element): Tag {
  let tag = tags.get(element);
  if (tag === undefined) {
    tag = new Tag(element);
    tags.set(element, tag);
  }
  return tag;
}

export function rootOf(node: Document | ShadowRoot): Parent {
  let root = roots.get(node);
  if (root === undefined) {
    root = { node, children: undefined, items: undefined };
    roots.set(node, root);
    // A new shadow tree may have been given elements that were read elsewhere.
    if (node !== document) forgetInside(node);
    observer.observe(node, { subtree: true, childList: true, characterData: true, attributes: true });
  }
  return root;
}

export function childrenOf(parent: Parent): Tag[] {
  if (parent.children === undefined) {
    const children: Tag[] = [];
    for (let child = parent.node.firstElementChild; child; child = child.nextElementSibling)
      children.push(tagOf(child));
    parent.children = children;
  }
  return parent.children;
}

function addItem(items: Item[], node: Node): void {
  const type = node.nodeType;
  const text = type === 3 && (node as Text).data;
  if (text && text.trim() !== '') items.push(text);
  else if (type === 1) items.push(tagOf(node as Element));
}

export function itemsOf(parent: Parent): Item[] {
  if (parent.items === undefined) {
    const items: Item[] = [];
    for (let node: Node | null = parent.node.firstChild; node; node = node.nextSibling) addItem(items, node);
    parent.items = items;
  }
  return parent.items;
}

/** Its children as they are shown, through shadow trees and slots. No observer hears of a new root or an assignment. */
export function shownItems(tag: Tag): Item[] {
  const assigned = tag.localName === 'slot' ? (tag.node as HTMLSlotElement).assignedNodes() : undefined;
  if (assigned?.length) {
    const items: Item[] = [];
    for (const node of assigned) addItem(items, node);
    return items;
  }
  const shadow = platform.shadowOf(tag.node);
  return itemsOf(shadow ? rootOf(shadow) : tag);
}
