// Reads a tree of HTML into blocks.
import { codeOf, languageOf } from '../appearance/code.ts';
import { embedOf, imageInNoscript, imageOf } from '../appearance/media.ts';
import { collapsedText, collapseSpaces, isBlock, isBox, isHeading, isPreformatted, type Unshown } from '../display.ts';
import type { Resolve } from '../resolve.ts';
import { anyTag } from '../tags.ts';
import { plainText } from '../text.ts';
import { attribute, classOf, type Element, find, isElement, type Node, textIn } from '../tree.ts';
import { type Block, MARK, spanOf } from './blocks.ts';
import { Line, trimmed } from './line.ts';
import { continuesHead, dataTable, isTable, sideBySide, tableOf } from './read-table.ts';
import { inlineText } from './text.ts';

/** Deeper lists, quotations and tables are read as plain blocks, or their text would be copied at every level. */
const MAX_NESTING = 8;
/** Shorter asides, such as credits, repeat with reason. */
const MIN_REPEAT_LENGTH = 60;
const MAX_ANCHOR_LENGTH = 300;
const isCode = anyTag('code kbd samp tt');
const isEmbed = anyTag('iframe video audio');
const CALLOUT =
  /(?:^|\s)(?:(?:theme-)?admonition(?:block)?|callout|custom-block|markdown-alert|notecard|starlight-aside|alert)(?:\s|$)/;

export interface ReadingContext {
  resolve: Resolve;
  isUnshown: Unshown;
  /** What is the author's, but not the running text. */
  isAside?: (element: Element) => boolean;
  /** What the user has left out. Frames and `noscript` have no text to show, so `isUnshown` does not tell. */
  isRemoved?: (element: Element) => boolean;
  /** The page loads a library that sets TeX. */
  setsMaths?: boolean;
}

const idOf = (element: Element) =>
  (attribute(element, 'id') ?? (element.tagName === 'a' ? attribute(element, 'name') : undefined))?.slice(
    0,
    MAX_ANCHOR_LENGTH,
  ) || undefined;

const breaksCode = (inner: Element) => isBlock(inner) || inner.tagName === 'a' || inner.tagName === 'br';

function isCallout(element: Element): boolean {
  const { tag } = element;
  tag.isCallout ??=
    !/footnote|citation/.test(classOf(element)) &&
    (tag.role === 'note' || tag.role === 'doc-tip' || CALLOUT.test(classOf(element)));
  return tag.isCallout;
}

class Reader {
  blocks: Block[] = [];
  readonly #context: ReadingContext;
  readonly #line = new Line();
  readonly #asides = new Set<string>();
  readonly #firstWithId = new Map<string, Element>();
  #marks = 0;
  #link: string | undefined;
  /** A link around several blocks is written on the first that has words, and on headings. */
  #isLinkSpent = false;
  #nesting = 0;
  /** The id of an element that has begun since the last words. */
  #anchor: string | undefined;
  #isAnchorOfSection = false;
  #isInHeading = false;

  constructor(context: ReadingContext) {
    this.#context = context;
  }

  endParagraph(): void {
    if (this.#isInHeading) {
      this.#line.addText(' ', 0, undefined);
      return;
    }
    if (this.#line.isEmpty) return;
    const spans = this.#line.take(this.#context.setsMaths === true);
    if (this.#link !== undefined && spans.some(({ type }) => type === 'text')) this.#isLinkSpent = true;
    let from = 0;
    // TeX that was typed between `$$` or `\[` stands on a line of its own.
    for (let at = 0; at <= spans.length; at++) {
      const span = spans[at];
      if (span && !(span.type === 'formula' && /^(?:\$\$|\\[[b])/.test(span.source ?? ''))) continue;
      const before = from === 0 && !span ? spans : trimmed(spans.slice(from, at));
      if (before.length > 0) this.#add({ type: 'paragraph', spans: before });
      if (span) this.#add({ type: 'formula', tex: span.text });
      from = at + 1;
    }
  }

  /** A link leads to the first that has an id. The parser copies an `<a id=x/>`, which is never closed, into what follows. */
  #idOf(element: Element): string | undefined {
    const id = idOf(element);
    if (id === undefined) return undefined;
    if (!this.#firstWithId.has(id)) this.#firstWithId.set(id, element);
    return this.#firstWithId.get(id) === element ? id : undefined;
  }

  #innerId(element: Element): string | undefined {
    const target = find(element, (inner) => this.#idOf(inner) !== undefined);
    return target && idOf(target);
  }

  #add(block: Block): void {
    this.blocks.push(block);
    this.#anchor = undefined;
  }

  get #shownLink(): string | undefined {
    return this.#isLinkSpent && !this.#isInHeading ? undefined : this.#link;
  }

  nodes(nodes: Node[]): void {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] as Node;
      if (isElement(node)) this.#enter(node);
      else {
        const text = collapsedText(node);
        if (text !== '') this.#line.addText(text, this.#marks, this.#shownLink);
      }
    }
  }

  /** The blocks that `read` finds, apart from those around them. */
  #within(read: () => void): Block[] {
    this.endParagraph();
    const outer = this.blocks;
    this.blocks = [];
    this.#nesting++;
    read();
    this.endParagraph();
    this.#nesting--;
    const inner = this.blocks;
    this.blocks = outer;
    return inner;
  }

  #wrap(type: 'quote' | 'note' | 'figure' | 'aside', read: () => void): void {
    const blocks = this.#within(read);
    if (blocks.length > 0 && !(type === 'aside' && this.#repeatsAside(blocks))) this.#add({ type, blocks });
  }

  /** A gallery has each caption twice, for its small view and its large one. */
  #repeatsAside([block, other]: Block[]): boolean {
    const isWords = !other && block?.type === 'paragraph' && block.spans.every(({ type }) => type === 'text');
    const text = isWords ? inlineText(block.spans) : '';
    return text.length > MIN_REPEAT_LENGTH && this.#asides.size === this.#asides.add(text).size;
  }

  #enter(element: Element): void {
    const { isUnshown, isAside, isRemoved, resolve } = this.#context;
    if (isEmbed(element) || (element.tagName === 'noscript' && (isUnshown(element) || textIn(element).trim() === ''))) {
      const found =
        element.isHidden || isRemoved?.(element)
          ? undefined
          : isEmbed(element)
            ? embedOf(element, resolve)
            : imageInNoscript(element, resolve);
      if (found)
        this.#line.add(
          spanOf(isEmbed(element) ? 'embed' : 'image', found.text, this.#marks, this.#shownLink, found.url),
        );
    } else if (isUnshown(element)) return;
    else if (isAside?.(element) && !this.#isInHeading) this.#aside(element);
    else this.#element(element);
  }

  #aside(element: Element): void {
    this.#wrap('aside', () => this.#element(element));
  }

  #element(element: Element): void {
    const { appearance } = element;
    const mayOpen = this.#line.isEmpty && !(this.#anchor && this.#isAnchorOfSection);
    const id = mayOpen || element.tagName === 'a' ? this.#idOf(element) : undefined;
    if (id && mayOpen) {
      this.#anchor = id;
      this.#isAnchorOfSection = element.tagName === 'section';
    }
    if (appearance?.tex !== undefined) {
      this.#formula(appearance.tex, appearance.isDisplay === true);
      return;
    }
    if (appearance?.label) this.#label(appearance.label);
    const marks = this.#marks;
    this.#marks |= appearance?.marks ?? 0;
    if (
      isBlock(element) ||
      appearance?.isCode ||
      element.tagName === 'td' ||
      element.tagName === 'th' ||
      isTable(element)
    ) {
      this.endParagraph();
      if (this.#isInHeading || !this.#block(element)) this.nodes(element.childNodes);
      this.endParagraph();
    } else this.#inline(element);
    this.#marks = marks;
  }

  #label(words: string): void {
    this.endParagraph();
    // A panel's markup and the page's states may both tell its tab.
    const last = this.blocks.at(-1);
    if (last?.type === 'paragraph' && inlineText(last.spans) === words) return;
    this.blocks.push({ type: 'paragraph', spans: [spanOf('text', words, MARK.strong)] });
  }

  #formula(tex: string, isDisplay: boolean): void {
    if (tex === '') return;
    if (!isDisplay || this.#isInHeading) {
      this.#line.add(spanOf('formula', tex, 0, this.#shownLink));
      return;
    }
    this.endParagraph();
    this.#add({ type: 'formula', tex });
  }

  #inline(element: Element): void {
    const { tagName, childNodes } = element;
    const { resolve, isUnshown } = this.#context;
    const line = this.#line;
    if (tagName === 'a') {
      this.#linkTo(element);
      return;
    }
    if (tagName === 'br') {
      if (line.endsInBreak) this.endParagraph();
      else line.add(spanOf('break', '', this.#marks, this.#shownLink));
      return;
    }
    if (tagName === 'img') {
      const image = imageOf(element, resolve);
      if (image?.url) line.add(spanOf('image', image.text, this.#marks, this.#shownLink, image.url));
      else line.addText(image?.text ?? ' ', this.#marks, this.#shownLink);
      return;
    }
    if (isCode(element) && !find(element, breaksCode)) {
      const code = collapseSpaces(plainText(element, isUnshown));
      line.addText(code || (childNodes.length > 0 ? ' ' : ''), this.#marks, this.#shownLink, code ? 'code' : 'text');
      return;
    }
    if (tagName === 'b' || tagName === 'strong') this.#marks |= this.#isInHeading ? 0 : MARK.strong;
    else if (tagName === 'i' || tagName === 'em') this.#marks |= MARK.emphasis;
    // An item of a task list.
    if (
      tagName === 'input' &&
      attribute(element, 'type') === 'checkbox' &&
      attribute(element, 'disabled') !== undefined
    )
      line.addText(attribute(element, 'checked') === undefined ? '☐' : '☑', this.#marks, this.#shownLink);
    const standsApart = isBox(element);
    if (standsApart) line.addText(' ', this.#marks, this.#shownLink);
    this.nodes(childNodes);
    if (standsApart) line.addText(' ', this.#marks, this.#shownLink);
  }

  #linkTo(element: Element): void {
    const href = attribute(element, 'href');
    const link = this.#link;
    const isSpent = this.#isLinkSpent;
    // A heading that links to itself leads nowhere.
    if (href !== undefined && !(this.#isInHeading && /^#(?![/!])/.test(href) && this.#marks === 0)) {
      this.#link = this.#context.resolve.href(href);
      this.#isLinkSpent = false;
    }
    this.nodes(element.childNodes);
    this.#link = link;
    this.#isLinkSpent = isSpent;
  }

  /** Returns false for an element that only holds other blocks. */
  #block(element: Element): boolean {
    const { tagName, childNodes } = element;
    const inner = () => this.nodes(childNodes);
    if (isHeading(element) || element.tag.role === 'heading') return this.#heading(element);
    if (isPreformatted(element)) {
      const code = codeOf(element, this.#context.isUnshown);
      if (code) this.#add({ type: 'code', language: languageOf(element), code });
      for (const annotation of element.appearance?.annotations ?? []) this.#annotation(annotation);
    } else if (tagName === 'hr') this.#add({ type: 'rule' });
    else if (tagName === 'dt' || tagName === 'tr' || (tagName === 'p' && this.#idOf(element)?.startsWith('page=')))
      this.#place(element);
    else if (this.#nesting >= MAX_NESTING) return false;
    else if (tagName === 'ul' || tagName === 'ol') this.#list(element);
    else if (isTable(element)) return this.#table(element);
    else if (tagName === 'blockquote') this.#wrap('quote', inner);
    else if (tagName === 'figure') this.#wrap('figure', inner);
    else if (isCallout(element)) this.#wrap('note', inner);
    else return false;
    return true;
  }

  #annotation(element: Element): void {
    if (this.#nesting < MAX_NESTING) this.#wrap('note', () => this.#enter(element));
    else this.#enter(element);
  }

  #heading(element: Element): boolean {
    // One that was never closed holds the text that follows it.
    if (find(element, (inner) => inner.tagName === 'table' || inner.tagName === 'ul' || isPreformatted(inner)))
      return false;
    const anchor =
      this.#idOf(element) ??
      (this.#isAnchorOfSection ? this.#anchor : undefined) ??
      this.#innerId(element) ??
      this.#anchor;
    this.#isInHeading = true;
    this.nodes(element.childNodes);
    this.#isInHeading = false;
    const spans = this.#line.take(this.#context.setsMaths === true);
    const level =
      Number(isHeading(element) ? element.tagName[1] : /^[1-6]$/.exec(attribute(element, 'aria-level') ?? '')?.[0]) ||
      2;
    if (spans.length > 0) this.#add({ type: 'heading', level, spans, anchor });
    if (this.#link !== undefined) this.#isLinkSpent = true;
    return true;
  }

  #place(element: Element): void {
    const first = this.blocks.length;
    this.nodes(element.childNodes);
    this.endParagraph();
    const block = this.blocks[first];
    if (block?.type === 'paragraph') block.anchor ??= this.#idOf(element) ?? this.#innerId(element);
  }

  #list(element: Element): void {
    const numberIn = (owner: Element, name: string) => /^\s*\d{1,8}\s*$/.exec(attribute(owner, name) ?? '')?.[0];
    let start = element.tagName === 'ol' ? Number(numberIn(element, 'start') ?? 1) : undefined;
    let items: Block[][] = [];
    const end = () => items.length > 0 && this.#add({ type: 'list', start, items });
    for (const node of element.childNodes) {
      if (!isElement(node) && collapsedText(node).trim() === '') continue;
      const item = this.#within(() => this.nodes([node]));
      if (item.length === 0) continue;
      const value = start !== undefined && isElement(node) ? numberIn(node, 'value') : undefined;
      if (value !== undefined && Number(value) !== (start ?? 0) + items.length) {
        end();
        [start, items] = [Number(value), []];
      }
      // Editors put a list beside the item that it belongs to.
      const owner = node.nodeName === 'ul' || node.nodeName === 'ol' ? items.at(-1) : undefined;
      if (owner) for (const block of item) owner.push(block);
      else items.push(item);
    }
    end();
  }

  #table(element: Element): boolean {
    const parts = dataTable(element, this.#context.isUnshown);
    if (!parts) return false;
    for (const caption of parts.captions) this.#enter(caption);
    const rowAnchor = (row: Element) => {
      const first = row.childNodes.find(isElement);
      return this.#idOf(row) ?? (first && (this.#idOf(first) ?? this.#innerId(first)));
    };
    const table = tableOf(parts, (cell) => this.#within(() => this.#element(cell)), rowAnchor);
    const before = this.blocks.at(-1);
    const [row] = table.rows;
    if (!row) return true;
    if (continuesHead(before, table)) {
      before.headRows = before.rows.length;
      before.rows = before.rows.concat(table.rows);
    } else if (table.rows.length > 1 || row.cells.some(({ isHead }) => isHead)) this.#add(table);
    else for (const block of sideBySide(row)) this.#add(block);
    return true;
  }
}

/** Each root stands on lines of its own, even one that is inline where it comes from. */
export function readBlocks(roots: Node[], context: ReadingContext): Block[] {
  const reader = new Reader(context);
  for (const root of roots) {
    reader.nodes([root]);
    reader.endParagraph();
  }
  return reader.blocks;
}
