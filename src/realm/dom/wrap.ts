// Between the engine's nodes and the objects that a page holds.
import { bind, create, recordOf } from '../idl/binding.ts';
import { prototypeOf } from '../idl/interface.ts';
import { staticList } from '../idl/list.ts';
import { isCustomName } from './custom/reactions.ts';
import { DOCUMENT, type DomElement, DomNode, ELEMENT, HTML_NS, hostOf, MATHML_NS, SVG_NS } from './tree/nodes.ts';

/** Interface names by local name. */
export const htmlInterfaces = new Map<string, string>();
export const svgInterfaces = new Map<string, string>();
/** By interface name, for the few elements that have indexed or named properties. */
export const elementProxies = new Map<string, (element: DomElement) => ProxyHandler<object>>();

const BY_TYPE: Record<number, string> = {
  2: 'Attr',
  3: 'Text',
  4: 'CDATASection',
  7: 'ProcessingInstruction',
  8: 'Comment',
  10: 'DocumentType',
  11: 'DocumentFragment',
};

function elementInterface({ namespace, localName }: DomElement): string {
  if (namespace === HTML_NS) {
    return htmlInterfaces.get(localName) ?? (isCustomName(localName) ? 'HTMLElement' : 'HTMLUnknownElement');
  }
  if (namespace === SVG_NS) return svgInterfaces.get(localName) ?? 'SVGElement';
  return namespace === MATHML_NS ? 'MathMLElement' : 'Element';
}

function interfaceName(node: DomNode): string {
  if (node.type === ELEMENT) return elementInterface(node as DomElement);
  if (node.type === DOCUMENT) return node.document.isHtml ? 'HTMLDocument' : 'XMLDocument';
  return hostOf(node) ? 'ShadowRoot' : (BY_TYPE[node.type] as string);
}

export let objectsMade = 0;

export function makeObject(node: DomNode, prototype?: object): object {
  objectsMade++;
  const name = interfaceName(node);
  const object = create(prototype ?? prototypeOf(name));
  const handler = elementProxies.get(name)?.(node as DomElement);
  node.object = bind(handler ? new Proxy(object, handler) : object, node);
  return node.object;
}

/** The page's object for a node. */
export function wrap(node: DomNode | null): object | null {
  return node === null ? null : (node.object ?? makeObject(node));
}

/** The node behind a page's value, if it is one. */
export function nodeOf(value: unknown): DomNode | undefined {
  const record = recordOf(value);
  return record instanceof DomNode ? record : undefined;
}

export function nodeArgument(value: unknown): DomNode {
  const record = recordOf(value);
  if (record instanceof DomNode) return record;
  throw new TypeError("The parameter is not of type 'Node'.");
}

export function elementArgument(value: unknown): DomElement {
  const node = nodeOf(value);
  if (node?.type === ELEMENT) return node as DomElement;
  throw new TypeError("The parameter is not of type 'Element'.");
}

export const staticNodeList = (nodes: readonly DomNode[]): object => staticList('NodeList', nodes, wrap);
