import { type DefaultTreeAdapterMap, html, Parser, type Token } from 'parse5';
import { flattenShadowTrees } from '../shadow.ts';
import { noteTraits } from '../traits.ts';
import { type Parent, wordSet } from '../tree.ts';
import { treeAdapter } from './nodes.ts';
import type { Outline } from './outline.ts';
import { parseWellNested } from './well-nested.ts';

/** Chromium's limit too. The parser's work for each tag grows with the depth, so it must have one. */
const MAX_TREE_DEPTH = 512;

/** Each takes some hundreds of bytes. The HTML standard, as one page, has a third as many. */
const MAX_ELEMENTS = 1_000_000;

/** These cannot nest, and dropping them would lose a link or turn code into text. */
const KEPT_AT_ANY_DEPTH = wordSet('a area br img script style textarea title iframe frame meta base');

class DepthLimitedParser extends Parser<DefaultTreeAdapterMap> {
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

export const withLineFeeds = (markup: string): string =>
  markup.includes('\r') ? markup.replace(/\r\n?/g, '\n') : markup;

/** A tree that may be changed. `scripted` says whether the page's scripts ran, and so whether `<noscript>` is shown. */
export function parseMarkup(markup: string, scripted: boolean): Parent {
  elements = 0;
  const document = DepthLimitedParser.parse<DefaultTreeAdapterMap>(withLineFeeds(markup), {
    scriptingEnabled: scripted,
    treeAdapter: countingAdapter,
  });
  noteTraits(document);
  return document;
}

const LIMITS = { depth: MAX_TREE_DEPTH, nodes: MAX_ELEMENTS };

/** The tree that a visitor sees. Its attributes are only to be read. */
export function parsePage(markup: string, { scripted }: { scripted: boolean }, outline?: Outline): Parent {
  const source = withLineFeeds(markup);
  const document = parseWellNested(source, scripted, LIMITS, outline) ?? parseMarkup(source, scripted);
  flattenShadowTrees(document);
  return document;
}
