import { collapseSpaces, isBlock, isHeading, isPreformatted, printable } from '../display.ts';
import { anyTag } from '../tags.ts';
import { plainText } from '../text.ts';
import { attribute, type Element, find, isElement, type Node, type Parent, walk } from '../tree.ts';
import { type Context, fenceFor, inline } from './inline.ts';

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

function paragraph(nodes: Node[], context: Context): string {
  const text = inline(nodes, context);
  if (text === ' ') return '';
  return text.includes('\n') ? text.split('\n').map(proseLine).filter(Boolean).join('  \n') : proseLine(text);
}

const indented = (text: string, first: string, rest: string) => first + text.replace(/\n(?=.)/g, `\n${rest}`);

function list(element: Element, context: Context, nesting: number): string {
  const start = Number.parseInt(attribute(element, 'start') ?? '', 10);
  const items = element.childNodes
    .map((node) => blocksOf([node], context, nesting + 1).join('\n\n'))
    .filter(Boolean)
    .map((item) => item.replace(/^(.*)\n\n(?=- |1\. )/, '$1\n'));
  const marker = (index: number) => (element.tagName === 'ol' ? `${(start >= 0 ? start : 1) + index}. ` : '- ');
  return items.map((item, index) => indented(item, marker(index), ' '.repeat(marker(index).length))).join('\n');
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
    if (part.tagName === 'caption') captions.push(paragraph(part.childNodes, context));
    if (part.tagName === 'tr') rows.push(part.childNodes.filter(isElement).filter((cell) => !context.isUnshown(cell)));
    return part.tagName !== 'tr';
  });
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (rows.length < 2 || columns < 2 || columns > MAX_COLUMNS) return undefined;
  const line = (cell: (column: number) => string) =>
    `| ${Array.from({ length: columns }, (_, at) => cell(at)).join(' | ')} |`;
  const lines = rows.map((row) => line((at) => oneLine(row[at]?.childNodes ?? [], context).replaceAll('|', '\\|')));
  return [
    ...captions,
    lines
      .toSpliced(
        1,
        0,
        line(() => '---'),
      )
      .join('\n'),
  ].join('\n\n');
}

function block(element: Element, context: Context, nesting: number): string[] {
  const { tagName, childNodes } = element;
  if (isHeading(element)) {
    const heading = oneLine(childNodes, context);
    return heading ? [`${'#'.repeat(Number(tagName[1]))} ${heading}`] : [];
  }
  if (tagName === 'hr') return ['---'];
  if (isPreformatted(element)) return [codeBlock(element, context)];
  if (nesting < MAX_NESTING && (tagName === 'ul' || tagName === 'ol')) return [list(element, context, nesting)];
  if (nesting < MAX_NESTING && tagName === 'blockquote') {
    const quoted = blocksOf(childNodes, context, nesting + 1).join('\n\n');
    return quoted ? [quoted.replace(/^/gm, '> ')] : [];
  }
  const asTable = tagName === 'table' ? table(element, context) : undefined;
  return asTable ? [asTable] : blocksOf(childNodes, context, nesting);
}

/** A link stays a link whatever it wraps. Any other inline element that holds blocks is read as a block. */
const breaksLine = (element: Element) =>
  isBlock(element) ||
  element.tagName === 'td' ||
  element.tagName === 'th' ||
  (element.tagName !== 'a' && find(element, isBlock) !== undefined);

function blocksOf(nodes: Node[], context: Context, nesting: number): string[] {
  const blocks: string[] = [];
  let run: Node[] = [];
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at] as Node;
    if (isElement(node) && context.isUnshown(node)) continue;
    if (isElement(node) && breaksLine(node)) {
      if (run.length > 0) blocks.push(paragraph(run, context));
      run = [];
      for (const inner of block(node, context, nesting)) blocks.push(inner);
    } else run.push(node);
  }
  if (run.length > 0) blocks.push(paragraph(run, context));
  return blocks.filter(Boolean);
}

export const toMarkdown = (root: Parent, context: Context): string =>
  printable(blocksOf(root.childNodes, context, 0).join('\n\n'));
