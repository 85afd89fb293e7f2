// Makes the nodes of a page's tree. V8 is quickest when all of one kind are made in one place.
import { defaultTreeAdapter, type html, type Token } from 'parse5';
import { detached } from '../../base/cache.ts';
import { tagNumberOf } from '../tags.ts';
import { isScriptUrl, traitsOf } from '../traits.ts';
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
    traits: traitsOf(tagName, attrs),
    naming: undefined,
    isPlain: undefined,
    isCodeToken: undefined,
    isCallout: undefined,
    isToolbar: undefined,
    signs: undefined,
  };
}

const KEPT = { classes: 4000, length: 100 };
/** By their class, and then by their tag's number. Links have the one that no tag has. */
const keptTags = new Map<string, StartTag[]>();

/** Most tags have a class at most, or are links with a title too, and a site has a few hundred classes. */
export function startTagOf(tagName: string, attrs: Token.Attribute[]): StartTag {
  let names = '';
  let isLink = false;
  let hasTitle = false;
  for (let at = 0; at < attrs.length; at++) {
    const { name, value } = attrs[at] as Token.Attribute;
    if (name === 'class') names = value;
    else if (name === 'href' && tagName === 'a' && !isScriptUrl(value)) isLink = true;
    else if (name === 'title') hasTitle = true;
    else return readStartTag(tagName, attrs);
  }
  const number = isLink ? 0 : tagNumberOf(tagName);
  if (names.length > KEPT.length || (!isLink && (hasTitle || number === 0))) return readStartTag(tagName, attrs);
  let tags = keptTags.get(names);
  if (!tags) {
    if (keptTags.size >= KEPT.classes) keptTags.clear();
    tags = [];
    keptTags.set(detached(names), tags);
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

export const elementFor = (tag: StartTag, namespaceURI: html.NS, attrs: Token.Attribute[]): Element => ({
  tagName: tag.tagName,
  tagNumber: tag.tagNumber,
  isHidden: tag.isHidden,
  tag,
  holds: tag.traits,
  appearance: undefined,
  childNodes: [],
  attrs,
  nodeName: tag.tagName,
  namespaceURI,
  parentNode: null,
});

export const textNode = (value: string, parentNode: Parent, collapsed?: string): TextNode => ({
  nodeName: '#text',
  value,
  parentNode,
  collapsed,
});

/** Reads as a space, and is nothing in the page's markup. */
export const gapNode = (parentNode: Parent): TextNode => textNode('', parentNode, ' ');

/** Adds to a text node, if that is one. */
export function lengthen(node: Node | undefined, value: string): boolean {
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
    element.tag = {
      ...added,
      traits: tag.traits | added.traits,
      role: tag.role ?? added.role,
      isHidden: tag.isHidden || added.isHidden,
    };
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
