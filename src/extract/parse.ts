import { type DefaultTreeAdapterMap, html, Parser, type Token } from 'parse5';
import { flattenShadowTrees } from './shadow.ts';
import { type Parent, tagSet } from './tree.ts';

/** Chromium's limit too. The parser's work for each tag grows with the depth, so it must have one. */
export const MAX_TREE_DEPTH = 512;

/** These cannot nest, and dropping them would lose a link or turn code into text. */
const KEPT_AT_ANY_DEPTH = tagSet('a area br img script style textarea title iframe frame meta base');

class ShallowParser extends Parser<DefaultTreeAdapterMap> {
  override onStartTag(token: Token.TagToken): void {
    const depth = this.openElements.stackTop;
    const isKept = KEPT_AT_ANY_DEPTH.has(token.tagName) && depth < 2 * MAX_TREE_DEPTH;
    if (depth < MAX_TREE_DEPTH || isKept) super.onStartTag(token);
    else super.onStartTag({ ...token, tagName: 'br', tagID: html.TAG_ID.BR });
  }
}

/** `scripted` says whether the page's scripts ran, and so whether `<noscript>` is shown. */
export const parseMarkup = (source: string, scripted: boolean): Parent =>
  ShallowParser.parse<DefaultTreeAdapterMap>(source, { scriptingEnabled: scripted });

/** The tree that a visitor sees. */
export function parsePage(source: string, { scripted }: { scripted: boolean }): Parent {
  const document = parseMarkup(source, scripted);
  if (/shadowrootmode/i.test(source)) flattenShadowTrees(document);
  return document;
}
