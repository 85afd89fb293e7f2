import { type DefaultTreeAdapterMap, defaultTreeAdapter, html, type Token } from 'parse5';
import { QuickParser } from '../markup/parser.ts';
import { flattenShadowTrees } from './shadow.ts';
import { type Node, type Parent, type TextNode, tagSet } from './tree.ts';

/** Chromium's limit too. The parser's work for each tag grows with the depth, so it must have one. */
export const MAX_TREE_DEPTH = 512;

/** These cannot nest, and dropping them would lose a link or turn code into text. */
const KEPT_AT_ANY_DEPTH = tagSet('a area br img script style textarea title iframe frame meta base');

const textNode = (value: string, parentNode: Parent): TextNode => ({
  nodeName: '#text',
  value,
  parentNode,
  collapsed: undefined,
});

const asText = (node: Node | undefined) => (node?.nodeName === '#text' ? (node as TextNode) : undefined);

/** V8 is quickest with at most four kinds of object: here elements, templates, texts and comments. */
const treeAdapter: typeof defaultTreeAdapter = {
  ...defaultTreeAdapter,
  setDocumentType() {},
  insertText(parent, value) {
    const last = asText(parent.childNodes.at(-1));
    if (last) last.value += value;
    else parent.childNodes.push(textNode(value, parent));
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
    const isKept = KEPT_AT_ANY_DEPTH.has(token.tagName) && depth < 2 * MAX_TREE_DEPTH;
    if (depth < MAX_TREE_DEPTH || isKept) super.onStartTag(token);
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
