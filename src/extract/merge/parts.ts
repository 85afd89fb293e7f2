// A page's tree as the merge sees it: each node with a number for its content, and what kind of thing it is.
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { isBlock } from '../display.ts';
import { parseMarkup } from '../parse/index.ts';
import { noteTraits } from '../traits.ts';
import { attribute, type Element, find, isElement, type Node, type Parent, textOf } from '../tree.ts';

export interface Part {
  node: Node | Parent;
  /** Empty for a text or a comment. */
  tag: string;
  children: Part[];
  /** The same for the same texts and pictures in the same order. 0 where there are none. */
  content: number;
  /** Of its text, in characters. */
  length: number;
  /** A text's own, or a picture's source. */
  text: string;
  /** It only says whether something is open, as `Show more` does. */
  isToggle: boolean;
  /** No block is inside it. */
  isLine: boolean;
  /** It is one of a list of like things, and is never mixed with another. */
  isRecord: boolean;
  holdsRecords: boolean;
  holdsHidden: boolean;
  /** It shows something that no earlier state did. */
  isNew: boolean;
  /** The same for parts that have taken turns in one place while all their siblings stayed. */
  slot: symbol | undefined;
  /** The state that brought it, and the last that had it. */
  firstIn: number;
  seenIn: number;
  /** What `content` has been in later states. */
  versions: Set<number> | undefined;
  /** The children of the last part that was merged into it and brought nothing new. */
  merged: Part[] | undefined;
  /** What `shapeOf` gives, once it has been asked. */
  shape: string | undefined;
}

const NO_CONTENT = /^(?:head|script|style|template|noscript|svg)$/;
const STATE_CLASS = /active|current|select|open|clos|show|hid|expand|collaps|hover|focus|load|first|last|odd|even/i;
const TOGGLE = /^(?:show|hide|more|less|read (?:more|less)|expand|collapse|open|close|展[开開]|收起).{0,12}$/i;
const SYMBOLS = /^[^\p{L}\p{N}]{1,3}$/u;

export const attributeOf = ({ tag, node }: Part, name: string): string | undefined =>
  tag === '' ? undefined : attribute(node as Element, name);

export const isHidden = (part: Part): boolean =>
  attributeOf(part, 'hidden') !== undefined ||
  /display\s*:\s*none|visibility\s*:\s*hidden/.test(attributeOf(part, 'style') ?? '');

export const isRow = (part: Part): boolean => part.tag === 'tr' || attributeOf(part, 'role') === 'row';

export const isInline = ({ tag, node, isLine }: Part): boolean => tag === '' || (isLine && !isBlock(node as Element));

const kinds = new LRUCache<string, string>({
  max: 5000,
  maxSize: 1_000_000,
  sizeCalculation: (_, classes) => classes.length,
});

function lastingOf(classes: string): string {
  const names = classes.split(/\s+/).filter((name) => name && !STATE_CLASS.test(name));
  return names.map((name) => `.${name.replace(/\d+/g, '')}`).join('');
}

/** Its tag and classes, less those that tell a state or count something. */
export function kindOf(part: Part): string {
  const classes = attributeOf(part, 'class');
  return classes ? part.tag + cached(kinds, classes, lastingOf) : part.tag;
}

export function shapeOf(part: Part, depth = 2): string {
  const inner =
    depth === 0 ? [] : part.children.filter((child) => child.content).map((child) => shapeOf(child, depth - 1));
  return `${kindOf(part)}(${[...new Set(inner)].join()})`;
}

/** Its texts and pictures, in order. */
export function leavesOf(part: Part, leaves: Part[] = []): Part[] {
  if (part.text) leaves.push(part);
  else for (const child of part.children) leavesOf(child, leaves);
  return leaves;
}

/** The content of its first text or picture, a toggle aside. */
export function firstOf(part: Part): number | undefined {
  if (part.text) return part.isToggle ? undefined : part.content;
  for (const child of part.children) {
    const first = child.content ? firstOf(child) : undefined;
    if (first) return first;
  }
  return undefined;
}

export const wordsIn = (part: Part): string =>
  leavesOf(part)
    .flatMap(({ tag, text, isToggle }) => (tag === '' && !isToggle ? text : []))
    .join(' ');

function markRecords(children: Part[]): void {
  const filled = children.filter(({ tag, content }) => content && tag !== '');
  const mayHaveTwins = filled.length > 1 && new Set(filled.map(({ tag }) => tag)).size < filled.length;
  if (mayHaveTwins) for (const child of filled) child.shape ??= shapeOf(child);
  const shapes = mayHaveTwins ? filled.map(({ shape }) => shape) : [];
  const counts = new Map<string | undefined, number>();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  filled.forEach((child, at) => {
    const hasTwin = (counts.get(shapes[at]) ?? 0) > 1 && !/^t[dh]$/.test(child.tag);
    // A row that holds a whole list is part of the page's layout.
    child.isRecord = hasTwin || ((child.tag === 'li' || isRow(child)) && !child.holdsRecords);
  });
}

/** The first element of some markup that has no content yet. */
export function emptyPart(parts: Parts, markup: string, tag: string): Part {
  return parts.own(parts.of(find(parseMarkup(markup, true), ({ tagName }) => tagName === tag) as Element));
}

/** A part's node without its family, so that one row does not keep its whole state in memory. */
export function detachedNode({ node, tag, text }: Part): Node {
  if (!('childNodes' in node) || text || NO_CONTENT.test(tag)) return copyOf(node, null);
  return { ...node, parentNode: null, childNodes: [] } as Node;
}

/** Call it once a state is merged, since the next may share its parts. */
export function forgetNew(part: Part): void {
  if (!part.isNew) return;
  part.isNew = false;
  for (const child of part.children) forgetNew(child);
}

/** Makes the parts of one page's states, and remembers what they have shown. */
export class Parts {
  state = 0;
  readonly #numbers = new Map<string, number>();
  /** The first state that showed each text, picture and row. */
  readonly #firstShown = new Map<number, number>();
  /** By an element's children, which it keeps for as long as it is unchanged. */
  readonly #made = new WeakMap<Node[], { part: Part; isShown: boolean; isInControl: boolean }>();

  #numberOf(content: string): number {
    const number = this.#numbers.get(content) ?? this.#numbers.size + 1;
    this.#numbers.set(content, number);
    return number;
  }

  #isNew(content: number): boolean {
    if (!this.#firstShown.has(content)) this.#firstShown.set(content, this.state);
    return this.#firstShown.get(content) === this.state;
  }

  /** A copy that may be changed. */
  own(part: Part): Part {
    const children = part.children.map((child) => this.own(child));
    return { ...part, node: detachedNode(part), children, firstIn: this.state, seenIn: this.state, shape: undefined };
  }

  /** The states share what these hold, so they are only to be read. */
  of(node: Node | Parent, isShown = true, isInControl = false): Part {
    if (!isElement(node) || node.childNodes.length === 0) return this.#make(node, isShown, isInControl);
    const known = this.#made.get(node.childNodes);
    if (known?.isShown === isShown && known.isInControl === isInControl)
      return { ...known.part, node, isRecord: false };
    const part = this.#make(node, isShown, isInControl);
    this.#made.set(node.childNodes, { part, isShown, isInControl });
    return part;
  }

  #make(node: Node | Parent, isShown: boolean, isInControl: boolean): Part {
    const element = isElement(node) ? node : undefined;
    const tag = element?.tagName ?? '';
    const source = element && /^(?:img|iframe|video|audio|source)$/.test(tag) && attribute(element, 'src');
    const text = element ? source || '' : (textOf(node as Node)?.trim() ?? '');
    const content = text ? this.#numberOf(`"${text}`) : 0;
    const part: Part = {
      node,
      tag,
      children: [],
      content,
      length: element ? 0 : text.length,
      text,
      isToggle: text !== '' && (SYMBOLS.test(text) || (isInControl && TOGGLE.test(text))),
      isLine: true,
      isRecord: false,
      holdsRecords: false,
      holdsHidden: false,
      isNew: content !== 0 && isShown && this.#isNew(content),
      slot: undefined,
      firstIn: this.state,
      seenIn: this.state,
      versions: undefined,
      merged: undefined,
      shape: undefined,
    };
    if (!('childNodes' in node) || text || NO_CONTENT.test(tag)) return part;
    const isControl = isInControl || tag === 'button' || tag === 'a' || attributeOf(part, 'role') === 'button';
    const showsChildren = isShown && attributeOf(part, 'hidden') === undefined;
    part.children = node.childNodes.map((child) => this.of(child, showsChildren, isControl));
    return this.seal(part, showsChildren);
  }

  /** Works out what follows from a part's children. */
  seal(part: Part, isShown = true): Part {
    const { children } = part;
    const contents: number[] = [];
    part.length = 0;
    part.isLine = true;
    part.isNew = false;
    part.holdsHidden = isHidden(part);
    part.shape = undefined;
    for (const child of children) {
      if (child.content) contents.push(child.content);
      part.length += child.length;
      part.isLine &&= isInline(child);
      part.isNew ||= child.isNew;
      part.holdsHidden ||= child.holdsHidden;
    }
    part.content = contents.length > 1 ? this.#numberOf(contents.join()) : (contents[0] ?? 0);
    // A row may be new though each of its cells has been seen before.
    if (isShown && part.content && isRow(part) && this.#isNew(part.content)) part.isNew = true;
    const isProse = children.some(({ tag, length }) => tag === '' && length > 0);
    if (contents.length > 0 && !(isProse && part.isLine)) markRecords(children);
    part.holdsRecords = children.some((child) => child.holdsRecords || (child.isRecord && !isInline(child)));
    return part;
  }
}

function copyOf(original: Node | Parent, parentNode: Parent | null): Node {
  const node = { ...original, parentNode } as Element;
  if ('childNodes' in original) node.childNodes = original.childNodes.map((child) => copyOf(child, node));
  return node;
}

function nodeOf({ node: original, children }: Part, parentNode: Parent | null): Node {
  const node = copyOf(original, parentNode) as Element;
  if (children.length > 0) node.childNodes = children.map((child) => nodeOf(child, node));
  return node;
}

/** A tree of its own for the parts as they now stand. */
export function treeOf(part: Part): Parent {
  const root = nodeOf(part, null) as Parent;
  noteTraits(root);
  return root;
}
