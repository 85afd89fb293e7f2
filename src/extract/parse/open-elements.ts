// The stack of open elements, and the tree that grows below it.
import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import type { Element, Node, Parent, TextNode } from '../tree.ts';
import type { Mode, NestingRule } from './nesting-rules.ts';
import { lengthen, treeAdapter } from './nodes.ts';

/** An open element, or the document. There is one for each depth, which the elements there take in turn. */
export class Level {
  readonly outer: Level;
  readonly depth: number;
  inner: Level | undefined;
  rule: NestingRule;
  node: Parent;
  mode: Mode = 'document';
  /** Bits of `IN`. */
  within = 0;
  /** Where its children begin among the nodes that wait for their parents to close. */
  first = 0;
  /** The traits of its children so far. */
  holds = 0;

  constructor(outer: Level | undefined, rule: NestingRule, node: Parent) {
    this.outer = outer ?? this;
    this.depth = outer ? outer.depth + 1 : 0;
    this.rule = rule;
    this.node = node;
  }
}

export class OpenElements {
  current: Level;
  /** An element gets its children when it closes, in a list of just their size. */
  readonly #waiting: Node[] = [];
  #count = 0;

  constructor(root: Level) {
    this.current = root;
  }

  add(node: Node): void {
    node.parentNode = this.current.node;
    this.#waiting[this.#count++] = node;
  }

  addText(node: TextNode): void {
    const last = this.#count > this.current.first ? this.#waiting[this.#count - 1] : undefined;
    if (!lengthen(last, node.value)) this.#waiting[this.#count++] = node;
  }

  /** Adds an element that is complete. */
  addClosed(element: Element): void {
    this.add(element);
    this.current.holds |= element.holds;
  }

  push(element: Element, rule: NestingRule, mode: Mode): void {
    this.add(element);
    const outer = this.current;
    outer.inner ??= new Level(outer, rule, element);
    const level = outer.inner;
    level.rule = rule;
    level.node = element;
    level.mode = mode;
    level.within = (outer.within & ~rule.clears) | rule.sets;
    level.first = this.#count;
    level.holds = element.tag.traits;
    this.current = level;
  }

  pop(): void {
    const { node, rule, mode, holds, outer } = this.current;
    const element = node as Element;
    const children = this.takeChildren();
    if (rule.name === 'template' && mode !== 'foreign') {
      const content = treeAdapter.createDocumentFragment();
      for (const child of children) treeAdapter.appendChild(content, child);
      treeAdapter.setTemplateContent(node as Tree.Template, content);
    } else {
      element.childNodes = children;
      element.holds = holds;
    }
    outer.holds |= element.holds;
    this.current = outer;
  }

  takeChildren(): Node[] {
    const { first } = this.current;
    const count = this.#count;
    this.#count = first;
    return count === first + 1 ? [this.#waiting[first] as Node] : this.#waiting.slice(first, count);
  }

  /** The innermost open element that passes the test. */
  find(test: (rule: NestingRule) => boolean): Level | undefined {
    for (let level = this.current; level.depth > 0; level = level.outer) if (test(level.rule)) return level;
    return undefined;
  }
}
