// parse5 steps through its state machine for each character. Most markup is plain tags and plain text, which this
// takes a token at a time; whatever is unusual is left, untouched, to the state machine.
import { type Parser, Token, Tokenizer, TokenizerMode, type TreeAdapterTypeMap } from 'parse5';
import { endOf, readTag, recurringTag, SHORT_TAG, SPACES } from './plain-tag.ts';

const { CHARACTER, WHITESPACE_CHARACTER, END_TAG } = Token.TokenType;

const TEXT = /[^<&\0\r]*/y;
const RAW_TEXT = /[^<\0\r]*/y;
const RAW_TEXT_IN_COMMENT = /[^<\0\r-]*/y;

const [LESS_THAN, SPACE] = [0x3c, 0x20];
/** From `=` up, a character of raw text only joins the run that is being gathered. */
const FIRST_PLAIN = 0x3d;
/** parse5's insertion modes in which a space is text like any other: in a body, a caption, a cell or a template. */
const FLOWING_MODES = (1 << 6) | (1 << 10) | (1 << 14) | (1 << 17);

const copyOf = ({ name, value }: Token.Attribute) => ({ name, value });

/** What parse5 keeps private. Its version is pinned, and a test compares the trees. */
interface Internals {
  runEnd: number;
  paused: boolean;
}

export class LeapingTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    const input = this.preprocessor;
    // Past the second half of a surrogate pair, the position is no token's start.
    if (codePoint > 0xffff || !this.#takeToken(input.pos)) super._stateData(codePoint);
    else
      while (
        this.state === TokenizerMode.DATA &&
        !(this as object as Internals).paused &&
        this.#takeToken(input.pos + 1)
      );
  }

  #takeToken(start: number): boolean {
    const source = this.preprocessor.html;
    if (start >= source.length) return false;
    const first = source.charCodeAt(start);
    return first === LESS_THAN ? this.#takeTag(source, start) : first !== 0 && this.#takeText(source, start);
  }

  #takeText(source: string, start: number): boolean {
    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
    const parser = this.handler as Parser<TreeAdapterTypeMap>;
    const flows = (FLOWING_MODES >> parser.insertionMode) & 1 && !parser.skipNextNewLine;
    const spacesEnd = source.charCodeAt(start) > SPACE ? start : endOf(SPACES, source, start);
    const end = flows ? endOf(TEXT, source, spacesEnd) : spacesEnd;
    // A form feed is a space too.
    if (end === start || source.charCodeAt(Math.min(spacesEnd, end - 1)) === 0x0c) return false;
    this.preprocessor.pos = end - 1;
    const chars = source.slice(start, end);
    if (end === spacesEnd) parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars, location: null });
    else parser.onCharacter({ type: CHARACTER, chars, location: null });
    return true;
  }

  #takeTag(source: string, start: number): boolean {
    const end = endOf(SHORT_TAG, source, start);
    const tag = end > start ? recurringTag(source.slice(start, end)) : readTag(source, start);
    if (!tag) return false;
    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
    this.preprocessor.pos = start + tag.length - 1;
    const { type, tagName, tagID, selfClosing } = tag;
    // The parser keeps and changes what it is given.
    const attrs = tag.attrs.length === 0 ? [] : tag.attrs.map(copyOf);
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (type === END_TAG) this.handler.onEndTag(token);
    else {
      this.lastStartTagName = tagName;
      this.handler.onStartTag(token);
    }
    this.preprocessor.dropParsedChunk();
    return true;
  }

  #leap(codePoint: number, plain: RegExp): void {
    const input = this.preprocessor;
    const run = this as object as Internals;
    if (codePoint < FIRST_PLAIN || run.runEnd !== input.pos + 1) return;
    run.runEnd = endOf(plain, input.html, run.runEnd);
    input.pos = run.runEnd - 1;
  }

  protected override _stateScriptData(codePoint: number): void {
    super._stateScriptData(codePoint);
    this.#leap(codePoint, RAW_TEXT);
  }

  protected override _stateRawtext(codePoint: number): void {
    super._stateRawtext(codePoint);
    this.#leap(codePoint, RAW_TEXT);
  }

  protected override _stateScriptDataEscaped(codePoint: number): void {
    super._stateScriptDataEscaped(codePoint);
    this.#leap(codePoint, RAW_TEXT_IN_COMMENT);
  }

  protected override _stateScriptDataDoubleEscaped(codePoint: number): void {
    super._stateScriptDataDoubleEscaped(codePoint);
    this.#leap(codePoint, RAW_TEXT_IN_COMMENT);
  }
}
