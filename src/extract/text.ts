import {
  codeAt,
  collapsedText,
  collapseSpaces,
  isBlock,
  isBox,
  isPreformatted,
  printable,
  type Unshown,
} from './display.ts';
import { isElement, type Node, type Parent, textOf } from './tree.ts';

interface Writing {
  text: string;
  /** What will stand between the text so far and any more. */
  gap: '' | ' ' | '\n';
}

const SPACE = 32;

function write(writing: Writing, text: string): void {
  writing.text += writing.text === '' ? text : writing.gap + text;
  writing.gap = '';
}

function writeFlowing(writing: Writing, text: string): void {
  const { length } = text;
  const start = codeAt(text, 0) === SPACE ? 1 : 0;
  const end = codeAt(text, length - 1) === SPACE ? length - 1 : length;
  if (start === 1) writing.gap ||= ' ';
  if (start < end) write(writing, end - start === length ? text : text.slice(start, end));
  if (end < length) writing.gap ||= ' ';
}

function read(writing: Writing, { childNodes }: Parent, isUnshown: Unshown, preformatted: boolean): void {
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (!isElement(node)) {
      const text = preformatted ? printable(textOf(node) ?? '') : collapsedText(node);
      if (text && preformatted) write(writing, text);
      else if (text) writeFlowing(writing, text);
    } else if (!isUnshown(node)) {
      const startsBlock = isBlock(node);
      const edge = startsBlock || node.tagName === 'br' ? '\n' : isBox(node) ? ' ' : '';
      if (edge && writing.gap !== '\n') writing.gap = edge;
      read(writing, node, isUnshown, preformatted || (startsBlock && isPreformatted(node)));
      if (edge && writing.gap !== '\n') writing.gap = edge;
    }
  }
}

/** Text as a reader sees it: a line for each block, with inline markup leaving words whole. */
export function plainText(root: Parent, isUnshown: Unshown): string {
  const writing: Writing = { text: '', gap: '' };
  read(writing, root, isUnshown, isElement(root) && isPreformatted(root));
  return writing.text.trim();
}

/** Words of visible ASCII, a space apart. */
const TIDY = /^[!-~]+(?: [!-~]+)*$/;

export function oneLine(text: string, maxLength: number): string {
  if (text.length <= maxLength && TIDY.test(text)) return text;
  return collapseSpaces(printable(text.trimStart().slice(0, maxLength * 4)))
    .slice(0, maxLength)
    .replace(/[\ud800-\udbff]$/, '')
    .trim();
}
