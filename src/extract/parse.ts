import { type DefaultTreeAdapterMap, defaultTreeAdapter, html, type Token } from 'parse5';
import { QuickParser } from '../markup/parser.ts';
import { flattenShadowTrees } from './shadow.ts';
import { tagNumberOf } from './tags.ts';
import { type Element, type Node, type Parent, type TextNode, wordSet } from './tree.ts';

/** Chromium's limit too. The parser's work for each tag grows with the depth, so it must have one. */
export const MAX_TREE_DEPTH = 512;

/** These cannot nest, and dropping them would lose a link or turn code into text. */
const KEPT_AT_ANY_DEPTH = wordSet('a area br img script style textarea title iframe frame meta base');

const textNode = (value: string, parentNode: Parent): TextNode => ({
  nodeName: '#text',
  value,
  parentNode,
  collapsed: undefined,
});

export function createElement(tagName: string, namespaceURI: html.NS, attrs: Token.Attribute[]): Element {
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
    isHidden,
    role,
    childNodes: [],
    attrs,
    nodeName: tagName,
    namespaceURI,
    parentNode: null,
  };
}

/** Most elements have one child, and a push on an empty list would make room for seventeen. */
function append(parent: Parent, node: Node): void {
  if (parent.childNodes.length === 0) parent.childNodes = [node];
  else parent.childNodes.push(node);
  node.parentNode = parent;
}

const lastChildOf = ({ childNodes }: Parent) => (childNodes.length > 0 ? childNodes[childNodes.length - 1] : undefined);

const asText = (node: Node | undefined) => (node?.nodeName === '#text' ? (node as TextNode) : undefined);

/** V8 is quickest with at most four kinds of object: here elements, templates, texts and comments. */
const treeAdapter: typeof defaultTreeAdapter = {
  ...defaultTreeAdapter,
  createElement,
  appendChild: append,
  // A later `<html>` or `<body>` tag adds its attributes to the element that is open.
  adoptAttributes(recipient, attrs) {
    const element = recipient as Element;
    const { length } = element.attrs;
    defaultTreeAdapter.adoptAttributes(element, attrs);
    const added = createElement(element.tagName, element.namespaceURI, element.attrs.slice(length));
    element.role ??= added.role;
    element.isHidden ||= added.isHidden;
  },
  setDocumentType() {},
  insertText(parent, value) {
    const last = asText(lastChildOf(parent));
    if (last) last.value += value;
    else append(parent, textNode(value, parent));
  },
  insertTextBefore(parent, value, sibling) {
    const at = parent.childNodes.lastIndexOf(sibling);
    const before = asText(parent.childNodes[at - 1]);
    if (before) before.value += value;
    else parent.childNodes.splice(at, 0, textNode(value, parent));
  },
};

class ShallowParser extends QuickParser<DefaultTreeAdapterMap> {
  override onStartTag(token: Token.TagToken): void {
    const depth = this.openElements.stackTop;
    const fits = depth < MAX_TREE_DEPTH || (depth < 2 * MAX_TREE_DEPTH && KEPT_AT_ANY_DEPTH.has(token.tagName));
    if (fits) super.onStartTag(token);
    else super.onStartTag({ ...token, tagName: 'br', tagID: html.TAG_ID.BR });
  }
}

/** `scripted` says whether the page's scripts ran, and so whether `<noscript>` is shown. */
export const parseMarkup = (source: string, scripted: boolean): Parent =>
  ShallowParser.parse<DefaultTreeAdapterMap>(source, { scriptingEnabled: scripted, treeAdapter });

/** The tree that a visitor sees. */
export function parsePage(source: string, { scripted }: { scripted: boolean }): Parent {
  const document = parseMarkup(source, scripted);
  if (/shadowrootmode/i.test(source)) flattenShadowTrees(document);
  return document;
}
