import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import { noteTraits, TRAIT } from './traits.ts';
import { attribute, type Element, isElement, type Node, type Parent, walk } from './tree.ts';

const isShadowRoot = (node: Node): node is Tree.Template =>
  isElement(node) && 'content' in node && attribute(node, 'shadowrootmode') !== undefined;

function adopt(parent: Element, children: Node[]): void {
  parent.childNodes = children;
  for (const child of children) child.parentNode = parent;
}

/** Puts a host's children into the slots of its shadow tree. Those that no slot takes follow it, so none is lost. */
function flatten(host: Element, root: Tree.Template): void {
  const unslotted = new Map<string, Node[]>();
  for (const child of host.childNodes) {
    if (child === root) continue;
    const name = (isElement(child) && attribute(child, 'slot')) || '';
    const group = unslotted.get(name) ?? [];
    unslotted.set(name, group);
    group.push(child);
  }
  const fillSlots = (parent: Parent) =>
    walk(parent, (element) => {
      const name = element.tagName === 'slot' ? (attribute(element, 'name') ?? '') : undefined;
      const assigned = name === undefined ? undefined : unslotted.get(name);
      if (name === undefined || !assigned) return true;
      unslotted.delete(name);
      adopt(element, assigned);
      return false;
    });
  fillSlots(root.content);
  adopt(host, [...root.content.childNodes, ...[...unslotted.values()].flat()]);
}

/** Turns declarative shadow roots into the flat tree that a visitor sees. */
export function flattenShadowTrees(document: Parent): void {
  if (!document.childNodes.some((node) => isElement(node) && node.holds & TRAIT.shadowRoot)) return;
  walk(document, (element) => {
    const root = element.childNodes.find(isShadowRoot);
    if (root) flatten(element, root);
  });
  noteTraits(document);
}
