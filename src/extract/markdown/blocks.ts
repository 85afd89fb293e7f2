import { collapseSpaces, isBlock, isHeading, isPreformatted } from '../display.ts';
import { anyTag } from '../tags.ts';
import { plainText } from '../text.ts';
import { attribute, type Element, find, isElement, type Node, type Parent, walk } from '../tree.ts';
import { type Context, fenceFor, inline, inlineNode } from './inline.ts';

/** Deeper lists and quotations are not indented further, or their text would be copied at every level. */
const MAX_NESTING = 8;
const MAX_COLUMNS = 100;
const isSignOfLayout = anyTag('table h1 h2 h3 h4 h5 h6 pre ul ol');

const oneLine = (nodes: Node[], context: Context) => collapseSpaces(inline(nodes, context)).trim();

function proseLine(text: string): string {
  // Each piece of it has had its spaces collapsed.
  const line = (text.includes('  ') ? collapseSpaces(text) : text).trim();
  return /^[#>+=|\d-]/.test(line) ? line.replace(/^[#>+=|-]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2') : line;
}

function paragraph(text: string): string {
  if (text === '' || text === ' ') return '';
  return text.includes('\n') ? text.split('\n').map(proseLine).filter(Boolean).join('  \n') : proseLine(text);
}

/** A list inside an item follows its first line directly. */
const indented = (item: string, width: number) =>
  item.replace(/^(.*)\n\n(?=- |1\. )/, '$1\n').replace(/\n(?=.)/g, `\n${' '.repeat(width)}`);

function list(element: Element, context: Context, nesting: number): string {
  const start = Number.parseInt(attribute(element, 'start') ?? '', 10);
  let number = start >= 0 ? start : 1;
  let items = '';
  for (const node of element.childNodes) {
    const item = blocksOf([node], context, nesting + 1);
    if (!item) continue;
    const marker = element.tagName === 'ol' ? `${number++}. ` : '- ';
    items += (items && '\n') + marker + (item.includes('\n') ? indented(item, marker.length) : item);
  }
  return items;
}

function codeBlock(element: Element, context: Context): string {
  const code = plainText(element, context.isUnshown);
  const classes = [element, ...element.childNodes.filter(isElement)].map((node) => attribute(node, 'class')).join(' ');
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? '';
  const fence = fenceFor(code, 3);
  return code && `${fence}${language}\n${code}\n${fence}`;
}

/** A table of data. One that lays out the page gives nothing, and its cells are then read as blocks. */
function table(element: Element, context: Context): string | undefined {
  if (find(element, isSignOfLayout)) return undefined;
  const rows: Element[][] = [];
  const captions: string[] = [];
  walk(element, (part) => {
    if (context.isUnshown(part)) return false;
    if (part.tagName === 'caption') captions.push(paragraph(inline(part.childNodes, context)));
    if (part.tagName === 'tr') rows.push(part.childNodes.filter(isElement).filter((cell) => !context.isUnshown(cell)));
    return part.tagName !== 'tr';
  });
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (rows.length < 2 || columns < 2 || columns > MAX_COLUMNS) return undefined;
  const lines = rows.map((row) => {
    let line = '|';
    for (const cell of row) line += ` ${oneLine(cell.childNodes, context).replaceAll('|', '\\|')} |`;
    return line + '  |'.repeat(columns - row.length);
  });
  return [...captions, lines.toSpliced(1, 0, `|${' --- |'.repeat(columns)}`).join('\n')].join('\n\n');
}

/** Gives nothing for an element that only holds other blocks. */
function block(element: Element, context: Context, nesting: number): string | undefined {
  const { tagName, childNodes } = element;
  if (isHeading(element)) {
    const heading = oneLine(childNodes, context);
    return heading && `${'#'.repeat(Number(tagName[1]))} ${heading}`;
  }
  if (tagName === 'hr') return '---';
  if (isPreformatted(element)) return codeBlock(element, context);
  if (nesting < MAX_NESTING && (tagName === 'ul' || tagName === 'ol')) return list(element, context, nesting);
  if (nesting < MAX_NESTING && tagName === 'blockquote') {
    const quoted = blocksOf(childNodes, context, nesting + 1);
    return quoted ? quoted.replace(/^/gm, '> ') : '';
  }
  return tagName === 'table' ? table(element, context) : undefined;
}

/** A link stays a link whatever it wraps. Any other inline element that holds blocks is read as a block. */
const breaksLine = (element: Element) =>
  isBlock(element) ||
  element.tagName === 'td' ||
  element.tagName === 'th' ||
  (element.tagName !== 'a' && find(element, isBlock) !== undefined);

const joined = (blocks: string, next: string) => (blocks && next ? `${blocks}\n\n${next}` : blocks || next);

function blocksOf(nodes: Node[], context: Context, nesting: number): string {
  let blocks = '';
  let run = '';
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at] as Node;
    if (isElement(node) && context.isUnshown(node)) continue;
    if (isElement(node) && breaksLine(node)) {
      const inner = block(node, context, nesting) ?? blocksOf(node.childNodes, context, nesting);
      blocks = joined(joined(blocks, paragraph(run)), inner);
      run = '';
    } else run += inlineNode(node, context);
  }
  return joined(blocks, paragraph(run));
}

export const toMarkdown = (root: Parent, context: Context): string => blocksOf(root.childNodes, context, 0);
