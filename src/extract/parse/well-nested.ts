// Builds the HTML standard's tree for markup that needs none of its repairs: nothing is moved out of a table, and no
// formatting element is opened again. Most pages are such, and take a third of parse5's time.
import { LRUCache } from 'lru-cache';
import { foreignContent, html, parse, Token, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { cached } from '../../base/cache.ts';
import type { Element, Node, Parent } from '../tree.ts';
import { IN, type Mode, type NestingRule, nestingRuleOf } from './nesting-rules.ts';
import { elementFor, startTagOf, textNode, treeAdapter } from './nodes.ts';
import { Level, OpenElements } from './open-elements.ts';
import type { Outline } from './outline.ts';
import { attributesToShare, type OpeningTag, Scanner, UNUSUAL } from './scanner.ts';

const { NS, DOCUMENT_MODE } = html;
const [LINE_FEED, EXCLAMATION, AMPERSAND, SLASH, LESS_THAN, QUESTION] = [0x0a, 0x21, 0x26, 0x2f, 0x3c, 0x3f];
const isLetter = (code: number) => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

/** Those that the standard opens where they are missing. */
const IMPLIED = new Map(
  ['html', 'head', 'body', 'p', 'colgroup', 'tbody', 'tr'].map((name): [string, OpeningTag] => [
    name,
    { rule: nestingRuleOf(name), tag: startTagOf(name, []), attrs: attributesToShare([]), isSelfClosing: false },
  ]),
);
const NO_RULE = nestingRuleOf('');
/** In these, SVG and MathML give way to HTML. */
const MAY_HOLD_HTML = /^(?:foreignobject|desc|title|m[ions]|mtext|annotation-xml)$/;
const ENDS_BY_ITSELF = /^(?:dd|dt|li|optgroup|option|p|r[bpt]|rtc)$/;

const modesOfDoctypes = new LRUCache<string, html.DOCUMENT_MODE>({
  max: 100,
  maxSize: 100_000,
  sizeCalculation: (_, key) => key.length,
});

export interface TreeLimits {
  depth: number;
  nodes: number;
}

class Builder {
  readonly #document = treeAdapter.createDocument();
  readonly #open = new OpenElements(new Level(undefined, NO_RULE, this.#document));
  readonly #scanner: Scanner;
  readonly #scripted: boolean;
  readonly #limits: TreeLimits;
  readonly #outline: Outline | undefined;
  /** Where the token in hand begins. */
  #from = 0;
  #nodes = 0;
  #hasDoctype = false;
  #hasHead = false;
  /** Comments after the end of the body, which still takes whatever else follows. */
  readonly #lateComments: [Parent, Node][] = [];

  constructor(source: string, scripted: boolean, limits: TreeLimits, outline: Outline | undefined) {
    this.#scanner = new Scanner(source);
    this.#scripted = scripted;
    this.#limits = limits;
    this.#outline = outline;
    this.#document.mode = DOCUMENT_MODE.QUIRKS;
  }

  build(): Tree.Document {
    const open = this.#open;
    while (this.#scanner.at < this.#scanner.source.length) this.#token();
    if (open.current.within & IN.template) throw UNUSUAL;
    while (this.#isBeforeBody) this.#advance();
    while (open.current.depth > 0) open.pop();
    this.#document.childNodes = open.takeChildren();
    for (const [parent, comment] of this.#lateComments) treeAdapter.appendChild(parent, comment);
    return this.#document;
  }

  #token(): void {
    const scanner = this.#scanner;
    const { current } = this.#open;
    const { codes, at } = scanner;
    const next = codes[at + 1] as number;
    this.#from = at;
    if (codes[at] !== LESS_THAN) {
      if (current.mode === 'body') this.#open.addText(scanner.text(current.node));
      else this.#textOutsideBody();
    } else if (isLetter(next)) this.#start(scanner.startTag());
    else if (next === SLASH) {
      if (!isLetter(codes[at + 2] as number)) throw UNUSUAL;
      // `html` and `body` stay open.
      if (current.depth > 2 && scanner.takesEndTag(current.rule.name)) {
        this.#outline?.leave(current.depth, scanner.at);
        this.#open.pop();
      } else this.#end(scanner.endTag());
    } else if (next === EXCLAMATION || next === QUESTION) this.#declaration();
    else if (current.mode === 'body') this.#open.addText(textNode(scanner.source.charAt(scanner.at++), current.node));
    else throw UNUSUAL;
  }

  get #isBeforeBody(): boolean {
    const { mode } = this.#open.current;
    return mode === 'document' || mode === 'html' || mode === 'head' || mode === 'noscript';
  }

  /** One step towards the body. */
  #advance(): void {
    const { mode } = this.#open.current;
    if (mode === 'head' || mode === 'noscript') this.#open.pop();
    else this.#imply(mode === 'document' ? 'html' : this.#hasHead ? 'body' : 'head');
    this.#hasHead ||= mode === 'html';
  }

  #imply(name: string): void {
    this.#insert(IMPLIED.get(name) as OpeningTag);
  }

  #textOutsideBody(): void {
    const scanner = this.#scanner;
    const { mode, node } = this.#open.current;
    const end = scanner.afterBlanks(scanner.at);
    if (mode === 'select' || mode === 'foreign') this.#open.addText(scanner.text(node));
    else if (end > scanner.at) {
      if (this.#hasHead) this.#open.addText(textNode(scanner.source.slice(scanner.at, end), node, ' '));
      scanner.at = end;
    } else if (mode === 'table' || scanner.codes[end] === AMPERSAND) throw UNUSUAL;
    else while (this.#isBeforeBody) this.#advance();
  }

  #declaration(): void {
    const scanner = this.#scanner;
    const { source, at } = scanner;
    if (!/^<!doctype/i.test(source.slice(at, at + '<!doctype'.length))) {
      this.#open.add(this.#comment());
      return;
    }
    scanner.at = source.indexOf('>', at) + 1;
    if (scanner.at === 0 || this.#hasDoctype || this.#open.current.mode !== 'document') throw UNUSUAL;
    this.#hasDoctype = true;
    this.#document.mode = cached(modesOfDoctypes, source.slice(at, scanner.at), (doctype) => parse(doctype).mode);
  }

  #comment(): Node {
    const { source, at } = this.#scanner;
    const isProper = source.startsWith('<!--', at);
    const from = at + (isProper ? '<!--' : source[at + 1] === '!' ? '<!' : '<').length;
    const to = source.indexOf(isProper ? '-->' : '>', from);
    const data = source.slice(from, to);
    const mayEndElsewhere = isProper ? /^-?>|--!>/.test(data) : data.startsWith('[CDATA[');
    if (to < 0 || mayEndElsewhere || ++this.#nodes > this.#limits.nodes) throw UNUSUAL;
    this.#scanner.at = to + (isProper ? '-->' : '>').length;
    return treeAdapter.createCommentNode(data);
  }

  #start(opening: OpeningTag): void {
    const { mode, within } = this.#open.current;
    const { rule } = opening;
    if (mode === 'body') {
      if (within & rule.endsOpen) this.#endOpen(rule.endsOpen);
      if (rule.isIrregular) this.#startIrregular(opening);
      else this.#insert(opening);
    } else if (mode === 'table') this.#startInTable(opening);
    else if (mode === 'foreign') this.#insertForeign(opening, (this.#open.current.node as Element).namespaceURI);
    else if (mode === 'select') this.#startInSelect(opening);
    else this.#startBeforeBody(opening);
  }

  #startBeforeBody(opening: OpeningTag): void {
    const { mode } = this.#open.current;
    const { name, isOfHead } = opening.rule;
    const isAfterHead = mode === 'html' && this.#hasHead;
    if (name === (mode === 'document' ? 'html' : mode !== 'html' ? '' : isAfterHead ? 'body' : 'head')) {
      this.#hasHead ||= name === 'head';
      this.#insert(opening);
    } else if (name === 'html' || (this.#hasHead && name === 'head') || (isAfterHead && isOfHead)) throw UNUSUAL;
    else if (mode === 'head' && isOfHead) this.#insert(opening, name === 'noscript' ? 'noscript' : undefined);
    else if (mode === 'noscript' && isOfHead) {
      if (name !== 'link' && name !== 'meta' && name !== 'style') throw UNUSUAL;
      this.#insert(opening);
    } else {
      this.#advance();
      this.#start(opening);
    }
  }

  /** An item ends the item before it, and a block ends a paragraph. */
  #endOpen(kinds: number): void {
    if (this.#open.current.within & kinds & (IN.a | IN.nobr | IN.button | IN.form)) throw UNUSUAL;
    for (const kind of [IN.li, IN.definition, IN.p])
      if (this.#open.current.within & kinds & kind) this.#close(this.#open.find(({ sets }) => sets === kind) as Level);
  }

  #startIrregular(opening: OpeningTag): void {
    const open = this.#open;
    const { within, rule: outer } = open.current;
    const { name, isHeading, tableParents } = opening.rule;
    if (name === 'svg' || name === 'math') this.#insertForeign(opening, name === 'svg' ? NS.SVG : NS.MATHML);
    else if (tableParents && within & IN.cell) this.#startInTable(opening);
    else if (name === 'body') this.#nameBody(opening);
    else {
      if (name === 'table') {
        if (within & IN.p && this.#document.mode !== DOCUMENT_MODE.QUIRKS) this.#endOpen(IN.p);
      } else if (isHeading || name === 'option' || name === 'optgroup') {
        if (isHeading ? outer.isHeading : outer.name === 'option') open.pop();
      } else if (!/^r[bpt]c?$/.test(name) || ENDS_BY_ITSELF.test(outer.name)) throw UNUSUAL;
      this.#insert(opening);
    }
  }

  /** Something in the head, such as a tracker's image, has opened the body ahead of its tag. */
  #nameBody({ tag, attrs }: OpeningTag): void {
    const body = this.#open.find(({ name }) => name === 'body');
    if (!body || this.#open.current.within & IN.template || (body.node as Element).attrs.length > 0) throw UNUSUAL;
    Object.assign(body.node, { tag, attrs, isHidden: tag.isHidden });
    body.holds |= tag.traits;
  }

  #startInTable(opening: OpeningTag): void {
    const open = this.#open;
    const { name, tableParents } = opening.rule;
    if (tableParents) this.#makeRoomIn(tableParents);
    else if (open.current.rule.name === 'colgroup' || !/^(?:script|style|template)$/.test(name)) throw UNUSUAL;
    this.#insert(opening);
  }

  /** Closes or opens parts of the innermost table, until one of these is the current element. */
  #makeRoomIn(parents: string[]): void {
    const open = this.#open;
    if (parents.includes(open.current.rule.name)) return;
    const found = open.find(({ name }) => name === 'table' || parents.includes(name)) as Level;
    if (parents.includes(found.rule.name)) this.#closeWithin(found, true);
    else {
      const implied = IMPLIED.get(parents.at(-1) as string) as OpeningTag;
      this.#makeRoomIn(implied.rule.tableParents as string[]);
      this.#insert(implied);
    }
  }

  #startInSelect(opening: OpeningTag): void {
    const open = this.#open;
    const { name } = opening.rule;
    if (name !== 'option' && name !== 'optgroup') throw UNUSUAL;
    if (open.current.rule.name === 'option') open.pop();
    if (open.current.rule.name === name) open.pop();
    this.#insert(opening);
  }

  #element({ tag, attrs }: Pick<OpeningTag, 'tag' | 'attrs'>, namespace: html.NS): Element {
    if (++this.#nodes > this.#limits.nodes || this.#open.current.depth >= this.#limits.depth) throw UNUSUAL;
    return elementFor(tag, namespace, attrs);
  }

  /** Whether the element is as it was in the state before, and has been passed over. */
  #skips(element: Element, opening: OpeningTag): boolean {
    if (!this.#outline) return false;
    const isImplied = opening === IMPLIED.get(element.tagName);
    const { depth, within } = this.#open.current;
    // What is in a template may be rearranged as a shadow tree.
    const mustBeRead = isImplied || within & IN.template || element.tagName === 'template';
    const length = this.#outline.enter(element, depth, mustBeRead ? undefined : this.#from);
    if (length > 0) this.#scanner.at = this.#from + length;
    return length > 0;
  }

  #insert(opening: OpeningTag, mode?: Mode): void {
    const open = this.#open;
    const scanner = this.#scanner;
    const { rule } = opening;
    const element = this.#element(opening, NS.HTML);
    if (this.#skips(element, opening) || rule.isVoid) {
      open.addClosed(element);
      return;
    }
    open.push(element, rule, mode ?? rule.mode ?? open.current.mode);
    if (rule.skipsLineFeed) {
      if (scanner.codes[scanner.at] === LINE_FEED) scanner.at++;
      else if (/^&(?:#0*10|#x0*a|NewLine|#x?0{9})/i.test(scanner.source.slice(scanner.at, scanner.at + 20)))
        throw UNUSUAL;
    }
    if (rule.textEnd && (rule.name !== 'noscript' || this.#scripted)) {
      const text = scanner.rawText(rule);
      if (text !== '') open.addText(textNode(text, element));
      scanner.endTag();
      open.pop();
    }
  }

  #insertForeign(opening: OpeningTag, namespace: html.NS): void {
    const { rule, attrs: written, isSelfClosing } = opening;
    const open = this.#open;
    const token: Token.TagToken = {
      type: Token.TokenType.START_TAG,
      tagName: rule.name,
      tagID: html.getTagID(rule.name),
      attrs: written.map(({ name, value }) => ({ name, value })),
      selfClosing: isSelfClosing,
      ackSelfClosing: false,
      location: null,
    };
    if (
      open.current.mode === 'foreign' &&
      (foreignContent.causesExit(token) || MAY_HOLD_HTML.test(open.current.rule.name))
    )
      throw UNUSUAL;
    if (namespace === NS.SVG) {
      foreignContent.adjustTokenSVGTagName(token);
      foreignContent.adjustTokenSVGAttrs(token);
    } else foreignContent.adjustTokenMathMLAttrs(token);
    foreignContent.adjustTokenXMLAttrs(token);
    const element = this.#element({ tag: startTagOf(token.tagName, token.attrs), attrs: token.attrs }, namespace);
    if (this.#skips(element, opening) || isSelfClosing) open.addClosed(element);
    else open.push(element, rule, 'foreign');
  }

  #end(rule: NestingRule): void {
    const open = this.#open;
    const { current } = open;
    const { name } = rule;
    if (current.mode === 'body' && (name === 'body' || name === 'html')) this.#endBody(name);
    else if (name === current.rule.name && current.mode !== 'html') open.pop();
    else if (current.mode === 'select' && name === 'select')
      this.#close(open.find((own) => own.name === name) as Level);
    else if ((current.mode !== 'body' && current.mode !== 'table') || current.within & IN.template) throw UNUSUAL;
    else if (name === 'table' || rule.tableParents) {
      const found = open.find((own) => own.name === name || own.name === 'table');
      if (found && found.rule.name !== name) throw UNUSUAL;
      if (found) this.#close(found, true);
    } else if (current.mode === 'body' && name !== 'br') this.#endInBody(rule);
    else throw UNUSUAL;
  }

  /** For an end tag that is not the current element's. */
  #endInBody({ name, isBlock, isHeading, isSpecial, isFormatting }: NestingRule): void {
    const open = this.#open;
    if (name === 'p') {
      if (!(open.current.within & IN.p)) this.#imply('p');
      this.#endOpen(IN.p);
      return;
    }
    const found = open.find((own) => (isHeading ? own.isHeading : own.name === name));
    if (!found) return;
    if (isFormatting || (isSpecial && !isBlock && !isHeading)) throw UNUSUAL;
    const isBound = (own: NestingRule) =>
      isBlock || isHeading ? own.boundsScope || (name === 'li' && /^[ou]l$/.test(own.name)) : own.isSpecial;
    if ((open.find(isBound)?.depth ?? 0) <= found.depth) this.#close(found);
  }

  #endBody(name: string): void {
    const scanner = this.#scanner;
    const open = this.#open;
    if (open.find(({ boundsScope }) => boundsScope)) throw UNUSUAL;
    const parent = name === 'html' ? this.#document : (open.find((own) => own.name === 'html') as Level).node;
    for (;;) {
      const end = scanner.afterBlanks(scanner.at);
      if (end > scanner.at) open.addText(textNode(scanner.source.slice(scanner.at, end), open.current.node, ' '));
      scanner.at = end;
      if (scanner.source.startsWith('<!--', end)) this.#lateComments.push([parent, this.#comment()]);
      else if (/^(?:&|<[!?])/.test(scanner.source.slice(end, end + 2))) throw UNUSUAL;
      else return;
    }
  }

  /** Closes what is open within an element. The end of a table's cell also ends its formatting for good. */
  #closeWithin(level: Level, isOfTable: boolean): void {
    const open = this.#open;
    while (open.current !== level) {
      const { isFormatting, boundsScope, tableParents, sets } = open.current.rule;
      if ((isFormatting && !isOfTable) || (boundsScope && !tableParents) || sets === IN.form) throw UNUSUAL;
      open.pop();
    }
  }

  #close(level: Level, isOfTable = false): void {
    this.#closeWithin(level, isOfTable);
    this.#open.pop();
  }
}

/** Gives nothing for other markup, or beyond the limits. Elements may share their attributes, which are then frozen. */
export function parseWellNested(
  source: string,
  scripted: boolean,
  limits: TreeLimits,
  outline?: Outline,
): Tree.Document | undefined {
  if (source.includes('\0')) return undefined;
  try {
    return new Builder(source, scripted, limits, outline).build();
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}
