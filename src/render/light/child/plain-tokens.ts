// parse5's tokenizer takes several calls for each character, which is slow in a process that does not optimise. So plain
// text, tags and comments are matched whole, and go straight to its tree construction. The tokenizer gets the rest.

import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { html, type Parser, Token, TokenizerMode, type TreeAdapterTypeMap } from 'parse5';

const { CHARACTER, WHITESPACE_CHARACTER, START_TAG, END_TAG, COMMENT } = Token.TokenType;
const { DATA, RAWTEXT, SCRIPT_DATA } = TokenizerMode;

const TEXT = /[^<\0]+/y;
const WORDS = /[^ \t\n\f\r]/;
const PLAIN_COMMENT = /<!--([^<>\0]*)>/y;
const CLOSING_TAG = /<\/([a-z][a-z\d-]*)>/y;
const TAG_NAME = /<([a-z][a-z\d-]*)/y;
const ATTRIBUTE = /[ \t\n\r]+([\w:-]+)(?:=(?:"([^"\0]*)"|'([^'\0]*)'|([^\s"'>\0]+)))?/y;
const TAG_END = /[ \t\n\r]*\/?>/y;
/** Looking for a repeated attribute takes a step for each of the others. */
const MAX_ATTRIBUTES = 50;
/** In these, the white space between words may be kept while the words are dropped. */
const SIFTS_TEXT = new Set(['html', 'frameset', 'template', 'colgroup']);

function matchAt(pattern: RegExp, markup: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(markup);
}

const withLineFeeds = (text: string) => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

function tagToken(type: Token.TagToken['type'], tagName: string, attrs: Token.Attribute[], selfClosing: boolean) {
  return { type, tagName, tagID: html.getTagID(tagName), selfClosing, ackSelfClosing: false, attrs, location: null };
}

export class PlainTokens<Types extends TreeAdapterTypeMap> {
  readonly #parser: Parser<Types>;
  /** The tokenizer holds no part of a token. */
  #isBetweenTokens = true;

  constructor(parser: Parser<Types>) {
    this.#parser = parser;
  }

  /** As the tokenizer's own `write`, but it holds back no text: a script can read what it has just written. */
  write(markup: string, last: boolean): void {
    const { tokenizer } = this.#parser;
    for (let at = 0, reach = 0; at < markup.length; ) {
      const taken = this.#isBetweenTokens ? this.#take(markup, at) : at;
      if (taken > at) {
        at = taken;
        reach = 0;
        continue;
      }
      // The tokenizer copies an unfinished token with each piece, so the pieces grow.
      const end = markup.indexOf('>', at + reach) + 1 || markup.length;
      tokenizer.write(markup.slice(at, end), false);
      tokenizer.flushCharacters();
      this.#isBetweenTokens = markup[end - 1] === '>';
      reach = 2 * reach + 1;
      at = end;
    }
    if (last) tokenizer.write('', true);
  }

  /** Gives the end of the token, or `at` if it is not plain. */
  #take(markup: string, at: number): number {
    const { state } = this.#parser.tokenizer;
    if (state === SCRIPT_DATA || state === RAWTEXT) return this.#text(markup, at, false);
    if (state !== DATA) return at;
    if (markup[at] !== '<') return this.#text(markup, at, true);
    if (markup[at + 1] === '!') return this.#comment(markup, at);
    if (markup[at + 1] !== '/') return this.#startTag(markup, at);
    const tag = matchAt(CLOSING_TAG, markup, at);
    if (tag) this.#parser.onEndTag(tagToken(END_TAG, tag[1] as string, [], false));
    return tag ? at + tag[0].length : at;
  }

  #text(markup: string, at: number, hasReferences: boolean): number {
    const parser = this.#parser;
    const written = matchAt(TEXT, markup, at)?.[0];
    // At the end of a piece, a reference or a line break may be cut in two.
    if (!written || markup[at + written.length] !== '<') return at;
    const text = hasReferences && written.includes('&') ? decodeHTML(withLineFeeds(written)) : withLineFeeds(written);
    const words = text.search(WORDS);
    const { current } = parser.openElements;
    if (words >= 0 && SIFTS_TEXT.has(parser.treeAdapter.getTagName(current))) return at;
    const blank = words < 0 ? text : text.slice(0, words);
    if (blank) parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars: blank, location: null });
    if (words >= 0) parser.onCharacter({ type: CHARACTER, chars: text.slice(words), location: null });
    return at + written.length;
  }

  #comment(markup: string, at: number): number {
    const [whole = '', inside = ''] = matchAt(PLAIN_COMMENT, markup, at) ?? [];
    if (!inside.endsWith('--')) return at;
    this.#parser.onComment({ type: COMMENT, data: withLineFeeds(inside.slice(0, -2)), location: null });
    return at + whole.length;
  }

  #startTag(markup: string, from: number): number {
    const tagName = matchAt(TAG_NAME, markup, from)?.[1];
    if (!tagName) return from;
    const attrs: Token.Attribute[] = [];
    let at = from + 1 + tagName.length;
    while (markup[at] !== '>' && attrs.length < MAX_ATTRIBUTES) {
      const match = matchAt(ATTRIBUTE, markup, at);
      if (!match) break;
      const name = (match[1] as string).toLowerCase();
      const value = withLineFeeds(match[2] ?? match[3] ?? match[4] ?? '');
      if (attrs.some((other) => other.name === name)) return from;
      attrs.push({ name, value: value.includes('&') ? decodeHTMLAttribute(value) : value });
      at += match[0].length;
    }
    const end = markup[at] === '>' ? '>' : matchAt(TAG_END, markup, at)?.[0];
    if (!end) return from;
    this.#parser.tokenizer.lastStartTagName = tagName;
    this.#parser.onStartTag(tagToken(START_TAG, tagName, attrs, end.endsWith('/>')));
    return at + end.length;
  }
}
