// `innerHTML +=` in a loop would parse all that is there again each time. While no script has been handed any of those
// nodes, none can tell whether they were made anew, so only what is added is parsed.
import { isObserving } from '../observers/mutations.ts';
import { insertNode, insertText, removeNode } from '../tree/mutate.ts';
import { type DomElement, type DomNode, isInHtml, isText } from '../tree/nodes.ts';
import { versions } from '../tree/versions.ts';
import { objectsMade } from '../wrap.ts';
import { toHtml } from './html.ts';
import { parseFragment, setInnerMarkup } from './parse.ts';
import { innerMarkup } from './xml.ts';

/** In these, what follows closed elements is parsed just as it would be at the start. */
const PLAIN_PARENT = /^(?:div|span|p|[oud]l|li|section|article|main|aside|nav|body|tbody|tr|td|select)$/;
/** Markup with these runs again, or does not read back as it was written. */
const UNREPEATABLE = /<(?:script|style|link|iframe|img[^>]*\son|pre|textarea|listing|plaintext|template|form|[a-z]+-)/i;

/** The element that was last set. `markup` is its content, once that has been read. */
let last: { element: DomElement; changes: number; objects: number; markup: string | undefined } | null = null;

const changes = () => versions.styles + versions.content;
const untouched = (element: DomElement) =>
  last?.element === element && last.changes === changes() && last.objects === objectsMade && !isObserving ? last : null;

export function readInnerHtml(element: DomElement): string {
  const known = untouched(element);
  const markup = known?.markup ?? innerMarkup(element);
  if (known) known.markup = markup;
  return markup;
}

function append(element: DomElement, fragment: DomNode): void {
  const { first } = fragment;
  if (first !== null && isText(first)) {
    removeNode(first);
    insertText(element, first.data);
  }
  insertNode(element, fragment);
}

export function writeInnerHtml(element: DomElement, given: string): void {
  const before = untouched(element)?.markup;
  const added = before && given.slice(0, before.length) === before ? given.slice(before.length) : undefined;
  const isRepeatable =
    element.connected &&
    isInHtml(element) &&
    PLAIN_PARENT.test(element.localName) &&
    !UNREPEATABLE.test(added ?? given);
  const objects = objectsMade;
  let markup: string | undefined;
  if (added === undefined || !isRepeatable) setInnerMarkup(element, given);
  else {
    const fragment = parseFragment(added, element);
    markup = before + toHtml(fragment, false);
    append(element, fragment);
  }
  last = isRepeatable ? { element, changes: changes(), objects, markup } : null;
}
