// Reads the tags and the text of markup that has no null and no carriage return (HTML standard, 13.2.5).
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import type { Token } from 'parse5';
import { detached, interned } from '../../base/cache.ts';
import { codesOf } from '../../base/codes.ts';
import { collapseSpaces } from '../display.ts';
import type { Parent, StartTag, TextNode } from '../tree.ts';
import { type NestingRule, nestingRuleOf } from './nesting-rules.ts';
import { startTagOf, textNode } from './nodes.ts';
import { Spellings } from './spellings.ts';

/** Thrown where markup needs more of the standard than is known here. */
export const UNUSUAL = Symbol('unusual markup');

/** A start tag as it is written. All that are written alike may share one, so it is never changed. */
export interface OpeningTag {
  rule: NestingRule;
  tag: StartTag;
  attrs: Token.Attribute[];
  isSelfClosing: boolean;
}

/** Looking for a repeated attribute takes a step for each of the others. */
const MAX_ATTRIBUTES = 100;
const [QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER_THAN] = [0x22, 0x27, 0x2f, 0x3d, 0x3e];

/** Kinds of character, as bits. A `gap` is shown as a space, and is not one. */
const [BLANK, SPACE, GAP, CONTROL, AMPERSAND, LESS_THAN, WORDED, ENDS_NAME] = [1, 2, 4, 8, 16, 32, 64, 128];
const KINDS = new Uint8Array(0x10000).fill(WORDED);
KINDS.fill(WORDED | CONTROL, 0, 0x20).fill(WORDED | CONTROL, 0x7f, 0xa0);
for (const [characters, kind] of [
  [' ', SPACE | BLANK | ENDS_NAME],
  ['\t\n\f', GAP | BLANK | ENDS_NAME],
  ['\xa0', WORDED | GAP],
  ['\xad', WORDED | CONTROL],
  ['&', WORDED | AMPERSAND],
  ['<', LESS_THAN],
  ['/>', WORDED | ENDS_NAME],
] as const)
  for (const character of characters) KINDS[character.charCodeAt(0)] = kind;

const openingTags = new Spellings<OpeningTag>(4096);
const rules = new Spellings<NestingRule>(512);
const attributeNames = new Spellings<string>(512);
const classes = new Spellings<string>(1024);

const lowerCase = (name: string) => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** They serve every later page that has the tag, so they hold no slice of this one, and cannot be changed. */
export function attributesToShare(attrs: Token.Attribute[]): Token.Attribute[] {
  const copies = attrs.map(({ name, value }) => Object.freeze({ name: interned(name), value: detached(value) }));
  return Object.freeze(copies) as Token.Attribute[];
}

export class Scanner {
  /** Where the next token begins. */
  at = 0;
  readonly source: string;
  /** A `<` and a `>` follow the source, and end any text or tag that is still open there. */
  readonly codes: Uint16Array;

  constructor(source: string) {
    this.source = source;
    this.codes = codesOf(source, '<>>');
  }

  /** Where the white space that begins at `from` ends. */
  afterBlanks(from: number): number {
    let at = from;
    while ((KINDS[this.codes[at] as number] as number) & BLANK) at++;
    return at;
  }

  /** Up to the next `<`. The one pass also shows whether its spaces have to be collapsed. */
  text(parent: Parent): TextNode {
    const { codes, at: from } = this;
    let at = from;
    let found = 0;
    for (let last = 0, kind = KINDS[codes[at] as number] as number; kind !== LESS_THAN; ) {
      // A space counts only after another.
      found |= kind & (last | ~SPACE);
      last = kind;
      kind = KINDS[codes[++at] as number] as number;
    }
    this.at = at;
    const value = this.source.slice(from, at);
    if (found & (AMPERSAND | CONTROL)) return textNode(decodeHTML(value), parent);
    return textNode(value, parent, !(found & WORDED) ? ' ' : found & (SPACE | GAP) ? collapseSpaces(value) : value);
  }

  /** The content of an element that holds only text. */
  rawText({ name, textEnd, hasReferences }: NestingRule): string {
    const end = textEnd as RegExp;
    end.lastIndex = this.at;
    if (!end.test(this.source)) throw UNUSUAL;
    const text = this.source.slice(this.at, end.lastIndex - name.length - '</>'.length);
    // Such a script may go on past its end tag.
    if (name === 'script' && text.includes('<!--') && /<script/i.test(text)) throw UNUSUAL;
    this.at += text.length;
    return hasReferences ? decodeHTML(text) : text;
  }

  /** Takes the end tag of this name, if that is what comes. */
  takesEndTag(name: string): boolean {
    const { codes } = this;
    const from = this.at + '</'.length;
    for (let at = 0; at < name.length; at++) if (codes[from + at] !== name.charCodeAt(at)) return false;
    if (codes[from + name.length] !== GREATER_THAN) return false;
    this.at = from + name.length + 1;
    return true;
  }

  endTag(): NestingRule {
    this.at += '</'.length;
    const rule = this.#rule();
    this.at = this.afterBlanks(this.at) + 1;
    if (this.codes[this.at - 1] !== GREATER_THAN || this.at > this.source.length) throw UNUSUAL;
    return rule;
  }

  startTag(): OpeningTag {
    const { codes } = this;
    const from = ++this.at;
    let to = from;
    while (codes[to] !== GREATER_THAN) to++;
    if (to >= this.source.length) throw UNUSUAL;
    const known = openingTags.find(codes, from, to);
    if (known) {
      this.at = to + 1;
      return known;
    }
    const rule = this.#rule();
    let attrs: Token.Attribute[] = [];
    const isSelfClosing = this.#attributes(attrs);
    // The first `>` may have been in a value.
    const isKept = openingTags.recurs && this.at === to + 1;
    attrs = isKept ? attributesToShare(attrs) : attrs.slice();
    const opening = { rule, tag: startTagOf(rule.name, attrs), attrs, isSelfClosing };
    if (isKept) openingTags.keep(codes, from, to, opening);
    return opening;
  }

  #rule(): NestingRule {
    const { codes, at: from } = this;
    while (!((KINDS[codes[this.at] as number] as number) & ENDS_NAME)) this.at++;
    let rule = rules.find(codes, from, this.at);
    if (rule) return rule;
    rule = nestingRuleOf(interned(lowerCase(this.source.slice(from, this.at))));
    if (rules.recurs) rules.keep(codes, from, this.at, rule);
    return rule;
  }

  #word(known: Spellings<string>, from: number, to: number, read: (spelling: string) => string): string {
    let word = known.find(this.codes, from, to);
    if (word !== undefined) return word;
    word = read(this.source.slice(from, to));
    if (known.recurs) known.keep(this.codes, from, to, interned(word));
    return word;
  }

  /** Reads to the end of a start tag, and says whether that closes itself. */
  #attributes(attrs: Token.Attribute[]): boolean {
    const { codes, source } = this;
    for (let at = this.at; ; ) {
      const gap = at;
      while (codes[at] !== GREATER_THAN && (KINDS[codes[at] as number] as number) & ENDS_NAME) at++;
      if (at >= source.length || attrs.length === MAX_ATTRIBUTES) throw UNUSUAL;
      if (codes[at] === GREATER_THAN) {
        this.at = at + 1;
        return at > gap && codes[at - 1] === SLASH;
      }
      const start = at++;
      while (codes[at] !== EQUALS && !((KINDS[codes[at] as number] as number) & ENDS_NAME)) at++;
      const name = this.#word(attributeNames, start, at, lowerCase);
      let value = '';
      at = this.afterBlanks(at);
      if (codes[at] === EQUALS) {
        let from = this.afterBlanks(at + 1);
        const quote = codes[from];
        const isQuoted = quote === QUOTE || quote === APOSTROPHE;
        if (isQuoted) at = source.indexOf(quote === QUOTE ? '"' : "'", ++from);
        else for (at = from; codes[at] !== GREATER_THAN && !((KINDS[codes[at] as number] as number) & BLANK); ) at++;
        if (at < 0) throw UNUSUAL;
        value = name === 'class' ? this.#word(classes, from, at, decoded) : decoded(source.slice(from, at));
        if (isQuoted) at++;
      }
      let other = 0;
      while (other < attrs.length && attrs[other]?.name !== name) other++;
      if (other === attrs.length) attrs.push({ name, value });
    }
  }
}

const decoded = (value: string) => (value.includes('&') ? decodeHTMLAttribute(value) : value);
