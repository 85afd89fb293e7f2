// parse5 steps through its state machine for each character. Most markup is plain tags and plain text, which this
// takes a token at a time; whatever is unusual is left, untouched, to the state machine.
import { html, type Parser, Token, Tokenizer, TokenizerMode, type TreeAdapterTypeMap } from 'parse5';

const { CHARACTER, WHITESPACE_CHARACTER, START_TAG, END_TAG } = Token.TokenType;

const SPACES = /[ \t\n]*/y;
const TEXT = /[^<&\0\r]*/y;
const TAG_NAME = /[a-zA-Z][\w:-]*/y;
const ATTRIBUTE = /[ \t\n]+([\w:.@-]+)(?:=(?:"([^"&\0\r]*)"|'([^'&\0\r]*)'|([^\s"'&>\0]+)))?/y;
const RAW_TEXT = /[^<\0\r]*/y;
const RAW_TEXT_IN_COMMENT = /[^<\0\r-]*/y;

const [SLASH, LESS_THAN, GREATER_THAN, SPACE] = [0x2f, 0x3c, 0x3e, 0x20];
/** From `=` up, a character of raw text only joins the run that is being gathered. */
const FIRST_PLAIN = 0x3d;
/** parse5's insertion modes in which a space is text like any other: in a body, a caption, a cell or a template. */
const FLOWING_MODES = (1 << 6) | (1 << 10) | (1 << 14) | (1 << 17);
/** Looking for a repeated attribute takes a step for each of the others. */
const MAX_ATTRIBUTES = 32;
const KEPT_NAMES = { entries: 2000, length: 40 };

function endOf(pattern: RegExp, source: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(source) ? pattern.lastIndex : start;
}

const names = new Map<string, { name: string; id: html.TAG_ID }>();

/** As a property's key, a string is V8's one copy of that text, and compares with others by its address. */
const shared = (text: string) => Object.keys({ [text]: 0 })[0] as string;

function named(spelling: string) {
  let known = names.get(spelling);
  if (known) return known;
  const name = shared(spelling.toLowerCase());
  known = { name, id: html.getTagID(name) };
  if (names.size >= KEPT_NAMES.entries) names.clear();
  if (spelling.length <= KEPT_NAMES.length) names.set(shared(spelling), known);
  return known;
}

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
    const closes = source.charCodeAt(start + 1) === SLASH;
    const nameStart = start + (closes ? 2 : 1);
    let end = endOf(TAG_NAME, source, nameStart);
    if (end === nameStart) return false;
    const { name: tagName, id: tagID } = named(source.slice(nameStart, end));
    const attrs: Token.Attribute[] = [];
    while (source.charCodeAt(end) <= SPACE) {
      ATTRIBUTE.lastIndex = end;
      const match = ATTRIBUTE.exec(source);
      if (!match) {
        end = endOf(SPACES, source, end);
        break;
      }
      const { name } = named(match[1] as string);
      if (attrs.length === MAX_ATTRIBUTES) return false;
      for (let at = 0; at < attrs.length; at++) if (attrs[at]?.name === name) return false;
      attrs.push({ name, value: match[2] ?? match[3] ?? match[4] ?? '' });
      end = ATTRIBUTE.lastIndex;
    }
    const selfClosing = source.charCodeAt(end) === SLASH;
    if (selfClosing) end++;
    if (source.charCodeAt(end) !== GREATER_THAN) return false;

    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
    this.preprocessor.pos = end;
    const type = closes ? END_TAG : START_TAG;
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (closes) this.handler.onEndTag(token);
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
