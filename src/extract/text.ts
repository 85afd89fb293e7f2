import { collapseSpaces, isBlock, isBox, isPreformatted, printable, type Unshown } from './display.ts';
import { isElement, type Parent, textOf } from './tree.ts';

/** Text as a reader sees it: a line for each block, with inline markup leaving words whole. */
export function plainText(root: Parent, isUnshown: Unshown): string {
  const parts: string[] = [];
  let gap: '' | ' ' | '\n' = '';

  const write = (text: string) => {
    if (parts.length > 0) parts.push(gap);
    parts.push(text);
    gap = '';
  };
  const writeFlowing = (raw: string) => {
    const text = collapseSpaces(raw);
    const words = text.slice(text.startsWith(' ') ? 1 : 0, text.endsWith(' ') ? -1 : undefined);
    if (text.startsWith(' ')) gap ||= ' ';
    if (words) write(words);
    if (text.endsWith(' ')) gap ||= ' ';
  };
  const read = (parent: Parent, preformatted: boolean) => {
    for (const node of parent.childNodes) {
      if (!isElement(node)) {
        const text = textOf(node);
        if (text) (preformatted ? write : writeFlowing)(text);
      } else if (!isUnshown(node)) {
        const edge = isBlock(node) || node.tagName === 'br' ? '\n' : isBox(node) ? ' ' : '';
        if (edge && gap !== '\n') gap = edge;
        read(node, preformatted || isPreformatted(node));
        if (edge && gap !== '\n') gap = edge;
      }
    }
  };

  read(root, 'tagName' in root && isPreformatted(root));
  return printable(parts.join('')).trim();
}

export const oneLine = (text: string, maxLength: number): string =>
  collapseSpaces(printable(text.trimStart().slice(0, maxLength * 4)))
    .slice(0, maxLength)
    .replace(/[\ud800-\udbff]$/, '')
    .trim();
