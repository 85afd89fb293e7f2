// What a page shows, and whether that may have changed.
import { LINK, UNSEEN, type View } from '../protocol.ts';
import { parentOf, platform } from './platform.ts';
import { hides, type Item, itemsOf, rootOf } from './tags.ts';

export const UNSHOWN = new Set(['script', 'style', 'template', 'noscript', 'head']);
const MAX_ROW_LENGTH = 200;
const PICTURE_NAME_LENGTH = 100;
const STATES = ['disabled', 'open', 'aria-expanded', 'aria-selected', 'aria-checked', 'aria-disabled', 'aria-hidden'];
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeOldValue: true,
  attributeFilter: ['hidden', 'href', 'src', 'style', 'onclick', ...STATES],
};

/** An Export button makes a link to a new `blob:` each time. */
const NO_PAGE = /^(?:javascript|blob|data):/;

const CLOCK = /^\D{0,20}\d+(?::\d\d)+\D{0,20}$/;

/** What may be out of date. Looking again costs a walk over the whole page. */
let stale = { actions: true, content: true };
/** Counts changes to the tree and its text, but not to attributes, nor a clock's. */
export let rewrites = 0;

/** Moves with each look at the page. */
let looks = 1;
/** The look before which an element's content last changed. */
const changes = new WeakMap<Node, number>();

/** The same for as long as nothing inside the element changes. */
export const versionOf = (element: Element): number => changes.get(element) ?? 0;

function note({ type, target, attributeName, oldValue, addedNodes }: MutationRecord): void {
  if (type !== 'attributes') {
    const text = type === 'characterData' ? target : addedNodes.length === 1 ? addedNodes[0] : undefined;
    stale.content = true;
    for (let at: Node | null = target; at && changes.get(at) !== looks; at = parentOf(at)) changes.set(at, looks);
    if (text?.nodeType === 3 && CLOCK.test((text as Text).data)) return;
    rewrites++;
    stale.actions = true;
  } else if (attributeName !== 'style') {
    stale.actions = true;
    stale.content ||= !STATES.includes(attributeName as string);
  } else if (hides(oldValue) !== hides((target as Element).getAttribute('style'))) doubtAll();
}

const observer = new MutationObserver((records) => records.forEach(note));

export const watch = (root: Document | ShadowRoot): void => observer.observe(root, WATCHED);

/** For a state that no attribute tells, such as that of a radio button. */
export function doubtActions(): void {
  stale.actions = true;
}

export function doubtAll(): void {
  stale = { actions: true, content: true };
}

let shadows = 0;

export function takeStale(): typeof stale {
  if (shadows !== platform.countShadows()) doubtAll();
  shadows = platform.countShadows();
  const was = stale;
  looks++;
  stale = { actions: false, content: false };
  return was;
}

/** The page's elements in document order, with those of shadow trees. */
export function allElements(root: Document | ShadowRoot = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const shadow = platform.shadowOf(element);
    return shadow ? [element, ...allElements(shadow)] : element;
  });
}

export function contentOf(): Pick<View, 'content' | 'codeLength' | 'linkTexts' | 'pictures'> {
  const content: string[] = [];
  let codeLength = 0;
  const linkTexts: number[] = [];
  const pictures: string[] = [];
  const pending = [{ parent: rootOf(document), mark: '', isCode: false, isLink: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { parent, mark, isCode, isLink } = next;
    const items = itemsOf(parent);
    for (let at = 0; at < items.length; at++) {
      const item = items[at] as Item;
      if (typeof item === 'string') {
        const text = item.trim();
        content.push(mark + text);
        if (isCode) codeLength += text.length;
        if (isLink) linkTexts.push(content.length - 1);
        continue;
      }
      const { node: element, localName } = item;
      const target =
        localName === 'a' || localName === 'area'
          ? element.getAttribute('href')
          : localName === 'iframe' && element.getAttribute('src');
      if (target && !NO_PAGE.test(target)) content.push(LINK + target);
      if (localName === 'img') pictures.push((element.getAttribute('src') ?? '').slice(-PICTURE_NAME_LENGTH));
      if (item.isHidden || UNSHOWN.has(localName)) continue;
      const inner = mark || (item.isStyledAway ? UNSEEN : '');
      // A row may be new though each of its cells has been seen before.
      const row = localName === 'tr' && element.childElementCount > 1 ? element.textContent : '';
      if (row && row.length < MAX_ROW_LENGTH) content.push(inner + row);
      pending.push({
        parent: item,
        mark: inner,
        isCode: isCode || localName === 'pre',
        isLink: isLink || localName === 'a',
      });
      const shadow = platform.shadowOf(element);
      if (shadow) pending.push({ parent: rootOf(shadow), mark: inner, isCode, isLink });
    }
  }
  return { content, codeLength, linkTexts, pictures };
}
