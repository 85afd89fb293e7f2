// Makes the nodes of a page's tree. V8 is quickest when all of one kind are made in one place.
import { defaultTreeAdapter, type html, type Token } from 'parse5';
import { tagNumberOf } from '../tags.ts';
import type { Element, Node, Parent, StartTag, TextNode } from '../tree.ts';

function readStartTag(tagName: string, attrs: Token.Attribute[]): StartTag {
  let role: string | undefined;
  let isHidden = false;
  for (let at = 0; at < attrs.length; at++) {
    const { name, value } = attrs[at] as Token.Attribute;
    if (name === 'role') role ??= value;
    else if (name === 'hidden') isHidden = value !== 'until-found';
  }
  const tagNumber = tagNumberOf(tagName);
  return {
    tagName,
    tagNumber,
    role,
    isHidden,
    naming: undefined,
    isPlain: undefined,
    isTelling: undefined,
    isCodeToken: undefined,
  };
}

const KEPT = { classes: 4000, length: 100 };
/** By their class, and then by their tag's number. */
const keptTags = new Map<string, StartTag[]>();

/** Most tags have a class at most, and a site writes the same few hundred of those over and over. */
function startTagOf(tagName: string, attrs: Token.Attribute[]): StartTag {
  const only = attrs.length === 1 ? (attrs[0] as Token.Attribute) : undefined;
  const names = attrs.length === 0 ? '' : only?.name === 'class' ? only.value : undefined;
  const number = tagNumberOf(tagName);
  if (names === undefined || names.length > KEPT.length || number === 0) return readStartTag(tagName, attrs);
  let tags = keptTags.get(names);
  if (!tags) {
    if (keptTags.size >= KEPT.classes) keptTags.clear();
    tags = [];
    // A slice would keep its whole page alive.
    keptTags.set(structuredClone(names), tags);
  }
  tags[number] ??= readStartTag(tagName, attrs);
  return tags[number];
}

/** Most elements have one child, and a push on an empty list would make room for seventeen. */
function append(parent: Parent, node: Node): void {
  if (parent.childNodes.length === 0) parent.childNodes = [node];
  else parent.childNodes.push(node);
  node.parentNode = parent;
}

const elementFor = (tag: StartTag, namespaceURI: html.NS, attrs: Token.Attribute[]): Element => ({
  tagName: tag.tagName,
  tagNumber: tag.tagNumber,
  isHidden: tag.isHidden,
  tag,
  appearance: undefined,
  childNodes: [],
  attrs,
  nodeName: tag.tagName,
  namespaceURI,
  parentNode: null,
});

const textNode = (value: string, parentNode: Parent): TextNode => ({
  nodeName: '#text',
  value,
  parentNode,
  collapsed: undefined,
});

/** Reads as a space, and is nothing in the page's markup. */
export const gapNode = (parentNode: Parent): TextNode => ({ nodeName: '#text', value: '', parentNode, collapsed: ' ' });

/** Adds to a text node, if that is one. */
function lengthen(node: Node | undefined, value: string): boolean {
  if (node?.nodeName !== '#text') return false;
  (node as TextNode).value += value;
  (node as TextNode).collapsed = undefined;
  return true;
}

export const treeAdapter: typeof defaultTreeAdapter = {
  ...defaultTreeAdapter,
  createElement: (tagName, namespaceURI, attrs) => elementFor(startTagOf(tagName, attrs), namespaceURI, attrs),
  appendChild: append,
  // A later `<html>` or `<body>` tag adds its attributes to the element that is open.
  adoptAttributes(recipient, attrs) {
    const element = recipient as Element;
    const { tag } = element;
    const { length } = element.attrs;
    defaultTreeAdapter.adoptAttributes(element, attrs);
    const added = readStartTag(tag.tagName, element.attrs.slice(length));
    element.tag = { ...added, role: tag.role ?? added.role, isHidden: tag.isHidden || added.isHidden };
    element.isHidden = element.tag.isHidden;
  },
  setDocumentType() {},
  insertText(parent, value) {
    if (!lengthen(parent.childNodes.at(-1), value)) append(parent, textNode(value, parent));
  },
  insertTextBefore(parent, value, sibling) {
    const at = parent.childNodes.lastIndexOf(sibling);
    if (!lengthen(parent.childNodes[at - 1], value)) parent.childNodes.splice(at, 0, textNode(value, parent));
  },
};
