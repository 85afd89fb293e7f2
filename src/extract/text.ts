import { codeOf } from './appearance/code.ts';
import { isReferenceMark, shiftedText } from './appearance/shifted.ts';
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
import { MARK } from './model/blocks.ts';
import { attribute, type Element, find, isElement, type Node, type Parent, parentOf } from './tree.ts';

interface Writing {
  text: string;
  /** What will stand between the text so far and any more. */
  gap: '' | ' ' | '\n';
  /** Struck-out text goes between `~~`. */
  marksStruck: boolean;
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

function readMarked(writing: Writing, element: Element, marks: number, isUnshown: Unshown): void {
  const inner: Writing = { text: '', gap: '', marksStruck: writing.marksStruck && !(marks & MARK.struck) };
  read(inner, element, isUnshown);
  let { text } = inner;
  if (marks & (MARK.raised | MARK.lowered)) {
    const link =
      parentOf(element)?.tagName === 'a' ? parentOf(element) : find(element, ({ tagName }) => tagName === 'a');
    const isReference = marks & MARK.raised && link && attribute(link, 'href')?.includes('#') && isReferenceMark(text);
    text = isReference ? `[${text}]` : shiftedText(text, (marks & MARK.raised) !== 0);
  }
  if (element.childNodes[0] && collapsedText(element.childNodes[0]).startsWith(' ')) writing.gap ||= ' ';
  if (text) write(writing, marks & MARK.struck && writing.marksStruck ? `~~${text}~~` : text);
  writing.gap ||= inner.gap;
}

function read(writing: Writing, { childNodes }: Pick<Parent, 'childNodes'>, isUnshown: Unshown): void {
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (!isElement(node)) {
      const text = collapsedText(node);
      if (text) writeFlowing(writing, text);
    } else if (!isUnshown(node)) {
      const { appearance } = node;
      const isCode = isPreformatted(node);
      const edge =
        isCode || isBlock(node) || node.tagName === 'br' || appearance?.isDisplay ? '\n' : isBox(node) ? ' ' : '';
      if (edge && writing.gap !== '\n') writing.gap = edge;
      if (isCode || appearance?.tex !== undefined) {
        const dollars = appearance?.isDisplay ? '$$' : '$';
        const text = isCode ? codeOf(node, isUnshown) : appearance?.tex && dollars + appearance.tex + dollars;
        if (text) write(writing, text);
        if (appearance?.annotations) read(writing, { childNodes: appearance.annotations }, isUnshown);
      } else if (appearance?.marks) readMarked(writing, node, appearance.marks, isUnshown);
      else read(writing, node, isUnshown);
      if (edge && writing.gap !== '\n') writing.gap = edge;
    }
  }
}

/** Text as a reader sees it: a line for each block, with inline markup leaving words whole. */
export function plainText(root: Parent, isUnshown: Unshown, options?: { marksStruck: boolean }): string {
  if (isElement(root) && isPreformatted(root)) return codeOf(root, isUnshown).trim();
  const writing: Writing = { text: '', gap: '', marksStruck: options?.marksStruck === true };
  read(writing, root, isUnshown);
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
