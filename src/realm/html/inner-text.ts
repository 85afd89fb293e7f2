// `innerText`, judged by tags and inline styles alone: reading it does not fetch style sheets.

import { plainDisplay } from '../css/cascade/defaults.ts';
import { inlineDeclarations } from '../css/cascade/inline.ts';
import { insertNode, insertText } from '../dom/tree/mutate.ts';
import {
  type DomElement,
  type DomFragment,
  type DomNode,
  HTML_NS,
  isElement,
  isTag,
  isText,
  newElement,
  newFragment,
} from '../dom/tree/nodes.ts';
import { elementFrom, textContent } from '../dom/tree/walk.ts';

/** Text, or a number of line breaks that must part its neighbours. */
type Piece = string | number;

function piecesOf(root: DomElement): Piece[] {
  const pieces: Piece[] = [];
  const agenda: (Piece | DomNode)[] = [];
  const preformatted = new Set<DomNode | null>();
  const enter = (element: DomElement) => {
    const keepsSpace = /^pre(?:-wrap)?$/.test(inlineDeclarations(element).get('white-space')?.value ?? '');
    if (keepsSpace || /^(?:pre|listing|xmp)$/.test(element.localName) || preformatted.has(element.parent))
      preformatted.add(element);
    for (let child = element.last; child !== null; child = child.previous) agenda.push(child);
  };
  enter(root);
  for (let item = agenda.pop(); item !== undefined; item = agenda.pop()) {
    if (typeof item !== 'object') pieces.push(item);
    // A NUL, which parsed text never holds, marks a space that may collapse.
    else if (isText(item))
      pieces.push(preformatted.has(item.parent) ? item.data : item.data.replace(/[ \t\n\r\f]+/g, '\0'));
    else if (isTag(item, 'br')) pieces.push('\n');
    else if (isElement(item) && !isTag(item, 'textarea')) {
      const display = plainDisplay(item);
      if (display === 'none') continue;
      if (display === 'table-cell') agenda.push(elementFrom(item.next) ? '\t' : '');
      else if (!display.startsWith('inline') && display !== 'contents') {
        const breaks = isTag(item, 'p') ? 2 : 1;
        pieces.push(breaks);
        agenda.push(breaks);
      }
      enter(item);
    }
  }
  return pieces;
}

export function innerText(element: DomElement): string {
  if (!element.connected || plainDisplay(element) === 'none') return textContent(element);
  let text = '';
  let breaks = 0;
  for (const piece of piecesOf(element)) {
    if (typeof piece === 'number') breaks = Math.max(breaks, piece);
    else if (piece !== '' && !(piece === '\0' && (breaks > 0 || text === ''))) {
      text += text === '' ? piece : '\n'.repeat(breaks) + piece;
      breaks = 0;
    }
  }
  return text
    .replace(/\0+/g, '\0')
    .replace(/(?<=^|[\n\t])\0|\0(?=$|[\n\t])/g, '')
    .replaceAll('\0', ' ');
}

/** The text, with `<br>` for its line ends. */
export function textFragment({ document }: DomElement, text: string): DomFragment {
  const fragment = newFragment(document);
  text.split(/\r\n?|\n/).forEach((line, index) => {
    if (index > 0) insertNode(fragment, newElement(document, 'br', HTML_NS));
    if (line !== '') insertText(fragment, line);
  });
  return fragment;
}
