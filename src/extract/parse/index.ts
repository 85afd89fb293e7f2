import { type DefaultTreeAdapterMap, html, type Token } from 'parse5';
import { QuickParser } from '../../base/markup/parser.ts';
import { flattenShadowTrees } from '../shadow.ts';
import { type Parent, wordSet } from '../tree.ts';
import { treeAdapter } from './nodes.ts';

/** Chromium's limit too. The parser's work for each tag grows with the depth, so it must have one. */
const MAX_TREE_DEPTH = 512;

/** Each takes some hundreds of bytes. The HTML standard, as one page, has a third as many. */
const MAX_ELEMENTS = 1_000_000;

/** These cannot nest, and dropping them would lose a link or turn code into text. */
const KEPT_AT_ANY_DEPTH = wordSet('a area br img script style textarea title iframe frame meta base');

class DepthLimitedParser extends QuickParser<DefaultTreeAdapterMap> {
  override onStartTag(token: Token.TagToken): void {
    const depth = this.openElements.stackTop;
    const fits = depth < MAX_TREE_DEPTH || (depth < 2 * MAX_TREE_DEPTH && KEPT_AT_ANY_DEPTH.has(token.tagName));
    super.onStartTag(fits ? token : { ...token, tagName: 'br', tagID: html.TAG_ID.BR });
  }
}

let elements = 0;

function counted<Made>(node: Made): Made {
  if (++elements > MAX_ELEMENTS) throw new Error(`it has more than ${MAX_ELEMENTS.toLocaleString('en')} elements`);
  return node;
}

/** Counting tags would miss the elements that the parser opens again after misnested ones. */
const countingAdapter: typeof treeAdapter = {
  ...treeAdapter,
  createElement: (tagName, namespace, attrs) => counted(treeAdapter.createElement(tagName, namespace, attrs)),
  createCommentNode: (data) => counted(treeAdapter.createCommentNode(data)),
};

/** `scripted` says whether the page's scripts ran, and so whether `<noscript>` is shown. */
export function parseMarkup(markup: string, scripted: boolean): Parent {
  elements = 0;
  // The tokenizer would take each carriage return the slow way.
  const source = markup.replace(/\r\n?/g, '\n');
  return DepthLimitedParser.parse<DefaultTreeAdapterMap>(source, {
    scriptingEnabled: scripted,
    treeAdapter: countingAdapter,
  });
}

/** The tree that a visitor sees. */
export function parsePage(source: string, { scripted }: { scripted: boolean }): Parent {
  const document = parseMarkup(source, scripted);
  if (/shadowrootmode/i.test(source)) flattenShadowTrees(document);
  return document;
}
