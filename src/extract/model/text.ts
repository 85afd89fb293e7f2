// Blocks as plain text: a line for each paragraph, item and row.
import { shiftedText } from '../appearance/shifted.ts';
import { type Block, MARK, type Span } from './blocks.ts';

function wordsOf({ type, text, marks, source }: Span): string {
  if (type === 'image' || type === 'embed') return ' ';
  if (type === 'break') return '\n';
  if (type === 'formula') return source ?? `$${text}$`;
  return marks & (MARK.raised | MARK.lowered) ? shiftedText(text, (marks & MARK.raised) !== 0) : text;
}

function struckOut(words: string): string {
  const core = words.trim();
  return core ? words.replace(core, () => `~~${core}~~`) : words;
}

export function inlineText(spans: Span[]): string {
  let text = '';
  let struck = '';
  let hasGaps = false;
  for (let at = 0; at < spans.length; at++) {
    const span = spans[at] as Span;
    hasGaps ||= span.type === 'image' || span.type === 'embed';
    if (span.marks & MARK.struck) struck += wordsOf(span);
    else {
      text += struck === '' ? wordsOf(span) : struckOut(struck) + wordsOf(span);
      struck = '';
    }
  }
  if (struck !== '') text += struckOut(struck);
  return hasGaps
    ? text
        .replace(/ {2,}/g, ' ')
        .replace(/ ?\n[ \n]*/g, '\n')
        .trim()
    : text;
}

interface Lines {
  text: string[];
  asides: string[];
  numbersItems: boolean;
}

function write(blocks: Block[], into: string[], lines: Lines): void {
  for (const block of blocks) {
    if ('spans' in block) {
      const text = inlineText(block.spans);
      if (text) into.push(text);
    } else if ('blocks' in block) write(block.blocks, block.type === 'aside' ? lines.asides : into, lines);
    else if (block.type === 'code') into.push(block.code);
    else if (block.type === 'formula') into.push(`$$${block.tex}$$`);
    else if (block.type === 'list') {
      for (const [at, item] of block.items.entries()) {
        const first = into.length;
        write(item, into, lines);
        if (lines.numbersItems && block.start !== undefined && into.length > first)
          into[first] = `${block.start + at}. ${into[first]}`;
      }
    } else if (block.type === 'table') {
      for (const { cells } of block.rows) {
        const parts: string[] = [];
        for (const cell of cells) write(cell.blocks, parts, lines);
        if (parts.length > 0) into.push(parts.join(cells.some((cell) => cell.blocks.length > 1) ? '\n' : ' '));
      }
    }
  }
}

/** `numbersItems` is for documents, whose clauses cite each other by number. */
export function toText(blocks: Block[], { numbersItems = false } = {}): { text: string; asides: string } {
  const lines: Lines = { text: [], asides: [], numbersItems };
  write(blocks, lines.text, lines);
  return { text: lines.text.join('\n').trim(), asides: lines.asides.join('\n') };
}
