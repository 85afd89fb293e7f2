// https://dom.spec.whatwg.org/#concept-node-ensure-pre-insertion-validity
import { fail } from '../../idl/exception.ts';
import { insertNode } from './mutate.ts';
import { ATTRIBUTE, DOCTYPE, DOCUMENT, type DomElement, type DomNode, ELEMENT, FRAGMENT, isText } from './nodes.ts';
import { containsDeep, copyChildren } from './walk.ts';

const refuse = (why: string) => fail('HierarchyRequestError', why);

/** Throws unless `node` may go before `child`, or in its place. */
export function checkInsertion(parent: DomNode, node: DomNode, child: DomNode | null, replacing = false): void {
  const { type } = parent;
  if (type !== ELEMENT && type !== FRAGMENT && type !== DOCUMENT) refuse('This node cannot have children.');
  const mayContain = node.first !== null || (node as DomElement).shadow;
  if (node === parent || (mayContain && containsDeep(node, parent))) refuse('The new child contains the parent.');
  if (child !== null && child.parent !== parent) fail('NotFoundError', 'The node is not a child of this node.');
  if (node.type === DOCUMENT || node.type === ATTRIBUTE) refuse('This kind of node cannot be a child.');
  if (type === DOCUMENT) checkDocumentChildren(parent, node, child, replacing);
  else if (node.type === DOCTYPE) refuse('Only a document can have a doctype.');
}

function checkDocumentChildren(document: DomNode, node: DomNode, child: DomNode | null, replacing: boolean): void {
  const children = copyChildren(document);
  const added = node.type === FRAGMENT ? copyChildren(node) : [node];
  if (added.some(isText)) refuse('A document cannot hold text.');
  children.splice(child === null ? children.length : children.indexOf(child), replacing ? 1 : 0, ...added);
  const shape = children.map(({ type }) => (type === ELEMENT ? 'e' : type === DOCTYPE ? 'd' : '')).join('');
  if (!/^d?e?$/.test(shape)) refuse('A document holds at most one doctype, then one element.');
}

export function insertChecked(parent: DomNode, node: DomNode, child: DomNode | null): void {
  checkInsertion(parent, node, child);
  insertNode(parent, node, child);
}
