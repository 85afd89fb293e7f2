// The main content, read into blocks and written as text and as Markdown.
import type { ContentRules } from '../core/source.ts';
import type { PageText } from '../core/visit.ts';
import type { Unshown } from './display.ts';
import { emphasisIn } from './emphasis.ts';
import type { PageClues } from './main/choose.ts';
import { type MainContent, mainContent } from './main/index.ts';
import { toMarkdown } from './model/markdown.ts';
import { readBlocks } from './model/read.ts';
import { toText } from './model/text.ts';
import type { Resolve } from './resolve.ts';
import { matcher, selectAll } from './select.ts';
import { type Element, isElement, type Node, type Parent } from './tree.ts';

export interface MainText extends Omit<PageText, 'fullText'> {
  /** The page is one article or thread, not a list of others. */
  isOneText: boolean;
}

interface MainTextSource extends PageClues {
  document: Parent;
  body: Element | undefined;
  resolve: Resolve;
  isUnshown: Unshown;
  setsMaths?: boolean;
}

/** A heading that was never closed may hold the very posts that follow it. */
function outermost(elements: Element[]): Element[] {
  const all = new Set<Parent>(elements);
  const isInside = ({ parentNode }: Element): boolean =>
    parentNode !== null && (all.has(parentNode) || (isElement(parentNode) && isInside(parentNode)));
  return elements.length > 1 ? elements.filter((element) => !isInside(element)) : elements;
}

export function mainTextOf(page: MainTextSource, { main, remove = [], comments }: ContentRules): MainText {
  const { document, body, resolve, setsMaths } = page;
  const isRemoved = remove.length > 0 ? matcher(remove.join(',')) : undefined;
  const isUnshown = isRemoved ? (element: Element) => page.isUnshown(element) || isRemoved(element) : page.isUnshown;

  const write = (content: MainContent): MainText => {
    const { kind, headline, isUnshown, isAside, isOneText } = content;
    const roots = outermost(content.roots);
    const context = { resolve, isUnshown, isAside, isRemoved, setsMaths };
    const blocks = readBlocks(roots, context);
    // The headline is left out where it stands, and opens the Markdown.
    const isUnshownBelow = (element: Element) => element !== headline && isUnshown(element);
    const head = headline ? readBlocks([headline], { ...context, isUnshown: isUnshownBelow }) : [];
    const stressed = { childNodes: (headline ? [headline, ...roots] : roots) as Node[] } as Parent;
    return {
      ...toText(blocks),
      ...toMarkdown(head.concat(blocks)),
      kind,
      emphasis: emphasisIn(stressed, isUnshownBelow),
      isOneText,
    };
  };

  const found = body && mainContent(body, { ...page, keepsComments: comments }, isUnshown);
  const kind = found?.kind ?? 'article';
  const named = main ? selectAll(document, main, { nested: false }) : [];
  const chosen = named.length > 0 ? write({ kind, isOneText: true, roots: named, isUnshown }) : undefined;
  if (chosen?.markdown) return { ...chosen, isChosen: true };
  const written = found && write(found);
  if (written?.text) return written;
  // Where the captions are all that a page says, they are its text.
  if (found && written?.asides) return write({ ...found, isAside: undefined });
  return write({ kind, isOneText: false, roots: body ? [body] : [], isUnshown });
}
