// Blocks as Markdown: CommonMark, with GitHub's tables, `~~` and `$`.
import { markdownLines } from '../../core/lines.ts';
import { MAX_TITLE_LENGTH, type Place } from '../../core/sections.ts';
import type { Block, Table } from './blocks.ts';
import { fenceFor, inertTex, inlineMarkdown } from './inline-markdown.ts';
import { tableLines } from './table-markdown.ts';
import { inlineText, toText } from './text.ts';

const MAX_PLACES = 5000;

export const proseLine = (line: string): string =>
  /^[#>+=|:\d-]/.test(line) ? line.replace(/^[#>+=|-]|^:(?=-)/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2') : line;

function notePlace(places: Place[], line: string, title: string, level: number, anchor?: string): void {
  if (places.length === MAX_PLACES) return;
  const key = markdownLines(line)[0]?.key ?? 0;
  places.push({ level, title: (title.split('\n', 1)[0] ?? '').slice(0, MAX_TITLE_LENGTH), anchor, key });
}

function list(start: number | undefined, items: Block[][], places: Place[], isAfterList: boolean): string {
  // Only another marker keeps two lists apart.
  const [bullet, dot] = isAfterList ? ['* ', ') '] : ['- ', '. '];
  let markdown = '';
  for (let at = 0; at < items.length; at++) {
    const marker = start === undefined ? bullet : `${start + at}${dot}`;
    const item = write(items[at] as Block[], places, true);
    const indented = item.includes('\n') ? item.replace(/\n(?=[^\n])/g, `\n${' '.repeat(marker.length)}`) : item;
    markdown += (at > 0 ? '\n' : '') + marker + indented;
  }
  return markdown;
}

function table(block: Table, places: Place[]): string {
  const lines = tableLines(block);
  const offset = lines.length - block.rows.length - Number(lines[0] === '<table>');
  block.rows.forEach(({ anchor, cells }, y) => {
    if (anchor && y >= block.headRows)
      notePlace(places, lines[offset + y] ?? '', toText(cells[0]?.blocks ?? []).text, 0, anchor);
  });
  return lines.join('\n');
}

function writeBlock(block: Block, places: Place[], isAfterList: boolean): string {
  switch (block.type) {
    case 'heading': {
      const words = inlineMarkdown(block.spans).replaceAll('\n', ' ');
      const line = `${'#'.repeat(block.level)} ${words.endsWith('#') ? `${words.slice(0, -1)}\\#` : words}`;
      notePlace(places, line, inlineText(block.spans), block.level, block.anchor);
      return line;
    }
    case 'paragraph': {
      const text = inlineMarkdown(block.spans);
      const markdown = text.includes('\n') ? text.split('\n').map(proseLine).join('  \n') : proseLine(text);
      if (block.anchor) notePlace(places, markdown, inlineText(block.spans), 0, block.anchor);
      return markdown;
    }
    case 'list':
      return list(block.start, block.items, places, isAfterList);
    case 'code': {
      const fence = fenceFor(block.code, 3);
      return `${fence}${block.language}\n${block.code}\n${fence}`;
    }
    case 'formula':
      return `$$${inertTex(block.tex)}$$`;
    case 'rule':
      return '---';
    case 'table':
      return table(block, places);
    default:
      return `> ${write(block.blocks, places).replaceAll('\n', '\n> ')}`;
  }
}

/** Markdown has no marks for figures and asides. */
const unwrapped = (blocks: Block[]): Block[] =>
  blocks.some(({ type }) => type === 'figure' || type === 'aside')
    ? blocks.flatMap((block) => (block.type === 'figure' || block.type === 'aside' ? unwrapped(block.blocks) : block))
    : blocks;

function write(given: Block[], places: Place[], isItem = false): string {
  const blocks = unwrapped(given);
  let markdown = '';
  let isAfterList = false;
  for (let at = 0; at < blocks.length; at++) {
    const before = at > 0 ? blocks[at - 1] : undefined;
    const block = blocks[at] as Block;
    const isList = block.type === 'list';
    isAfterList =
      isList && before?.type === 'list' && !isAfterList && (before.start === undefined) === (block.start === undefined);
    // A list inside an item follows its first line directly.
    const isTight = isItem && isList && before?.type === 'paragraph' && (block.start ?? 1) === 1;
    const written = isItem && block.type === 'rule' ? '___' : writeBlock(block, places, isAfterList);
    markdown += (at === 0 ? '' : isTight ? '\n' : '\n\n') + written;
  }
  return markdown;
}

export function toMarkdown(blocks: Block[]): { markdown: string; places: Place[] } {
  const places: Place[] = [];
  return { markdown: write(blocks, places), places };
}
