import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import { groupsOf } from '../base/group.ts';
import { elementFor, startTagOf } from './parse/nodes.ts';
import { noteTraits, TRAIT } from './traits.ts';
import { attribute, type Element, isElement, type Node, type Parent, textOf, walk } from './tree.ts';

const isShadowRoot = (node: Node): node is Tree.Template =>
  isElement(node) && 'content' in node && attribute(node, 'shadowrootmode') !== undefined;

function adopt(parent: Element, children: Node[]): void {
  parent.childNodes = children;
  for (const child of children) child.parentNode = parent;
}

/**
 * Engines note on a slot what `assign()` has given it, as places among the host's children. Odd places are the elements,
 * and even ones the texts between them.
 */
const ASSIGNED = 'data-nephila-assigned';
const UNSLOTTED = 'data-nephila-unslotted';

/** It holds those of a host's children that no slot took. */
export const holdsUnslotted = (element: Element): boolean => attribute(element, UNSLOTTED) !== undefined;

function byPlace(children: Node[]): Map<string, Node[]> {
  let elements = 0;
  return groupsOf(children, (child) => [String(isElement(child) ? 2 * elements++ + 1 : 2 * elements)]);
}

function withHolder(unslotted: Node[], { namespaceURI }: Element): Node[] {
  if (!unslotted.some((node) => isElement(node) || textOf(node)?.trim())) return unslotted;
  const attrs = [{ name: UNSLOTTED, value: '' }];
  const holder = elementFor(startTagOf('slot', attrs), namespaceURI, attrs);
  adopt(holder, unslotted);
  return [holder];
}

/** Puts a host's children into the slots of its shadow tree. Those that no slot takes follow it, so none is lost. */
function flatten(host: Element, root: Tree.Template): void {
  const children = host.childNodes.filter((child) => child !== root);
  const named = groupsOf(children, (child) => [(isElement(child) && attribute(child, 'slot')) || '']);
  const unslotted = new Set(children);
  let placed: Map<string, Node[]> | undefined;
  function takeFor(slot: Element): Node[] {
    const places = attribute(slot, ASSIGNED)?.split(' ');
    if (places) placed ??= byPlace(children);
    const groups = (places && placed) ?? named;
    return (places ?? [attribute(slot, 'name') ?? '']).flatMap((key) => {
      const group = groups.get(key) ?? [];
      groups.delete(key);
      return group.filter((child) => unslotted.delete(child));
    });
  }
  walk(root.content, (element) => {
    const assigned = element.tagName === 'slot' ? takeFor(element) : [];
    if (assigned.length > 0) adopt(element, assigned);
    return assigned.length === 0;
  });
  adopt(host, [...root.content.childNodes, ...withHolder([...unslotted], host)]);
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
