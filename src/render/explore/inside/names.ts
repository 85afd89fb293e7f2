// How a control is known again: by what it says, and by what it looks like.
import { parentOf } from './platform.ts';
import { type Item, shownItems, type Tag, tagOf } from './tags.ts';

export const MAX_LABEL_LENGTH = 80;
const MAX_HINT_LENGTH = 300;
const MAX_SHAPES = 2000;
const MAX_DEPTH = 30;

/** Classes that tell a state, and would make one action look like two. */
const STATE_CLASS =
  /(?:^|[_-])(?:active|current|cur|on|selected|checked|open(?:ed)?|closed?|show|expanded|collapsed|hover(?:ing)?|focus(?:ed)?|loading|disabled|first|last|odd|even)$/i;

const NOTES = ['role', 'id', 'name', 'rel', 'aria-label', 'title', 'href', 'onclick', 'data-action', 'data-method'];

export const brief = (text: string | null | undefined, length: number): string =>
  (text ?? '')
    .trimStart()
    .slice(0, 4 * length)
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, length);

const lasting = new Map<string, string>();

function lastingClassesOf(element: Element | null): string {
  const classes = element?.getAttribute('class');
  if (!classes) return '';
  let kept = lasting.get(classes);
  if (kept === undefined) {
    if (lasting.size === MAX_SHAPES) lasting.clear();
    const names = classes.split(/\s+/).filter((name) => name && !STATE_CLASS.test(name));
    kept = names.map((name) => `.${name.replace(/\d+/g, '')}`).join('');
    lasting.set(classes, kept);
  }
  return kept;
}

export function shapeOf(element: Element | null): string {
  if (!element) return '';
  const tag = tagOf(element).withClass();
  tag.shape ??= tag.localName + lastingClassesOf(element);
  return tag.shape;
}

export function groupOf(element: Element): string {
  const parent = parentOf(element);
  return `${shapeOf(parent && parentOf(parent))} ${shapeOf(parent)} ${shapeOf(element)}`.slice(-MAX_HINT_LENGTH);
}

/** Up to `most` of an element's texts, without those of the parts that it `skips`. */
export function textsOf(root: Element, most: number, skips: (tag: Tag) => boolean): string[] {
  const texts: string[] = [];
  function read(tag: Tag, depth: number): void {
    const items = shownItems(tag);
    for (let at = 0; at < items.length && texts.length < most; at++) {
      const item = items[at] as Item;
      if (typeof item === 'string') texts.push(item);
      else if (depth < MAX_DEPTH && item.localName !== 'style' && item.localName !== 'script' && !skips(item))
        read(item, depth + 1);
    }
  }
  read(tagOf(root), 0);
  return texts;
}

/** A branch of a tree or a menu is not named after the items that it has opened. */
const isBranch = ({ role }: Tag) => role !== '' && /^(?:group|menu|listbox|treeitem)$/.test(role);

const wordsOf = (element: Element) => brief(textsOf(element, 8, isBranch).join(' '), MAX_LABEL_LENGTH);

export function labelOf(element: Element): string {
  const described = (each: Element | null) =>
    ['aria-label', 'title', 'alt', 'placeholder', 'value'].map((name) => each?.getAttribute(name)).find(Boolean);
  const input = element as HTMLInputElement;
  const isToggle = element.localName === 'input' && /^(?:radio|checkbox)$/.test(input.type);
  const shown = isToggle ? (input.labels?.[0] ?? element.closest('label') ?? element) : element;
  return (
    wordsOf(shown) ||
    brief(described(element) ?? described(element.querySelector('img, [aria-label]')), MAX_LABEL_LENGTH)
  );
}

function notesOf({ node: element, names }: Tag): string {
  const marks = names.filter((name) => /confirm|contenteditable|data-method/.test(name));
  const notes = NOTES.map((name) => names.includes(name) && element.getAttribute(name));
  return [...marks, ...notes, lastingClassesOf(element).replaceAll('.', ' ')].filter(Boolean).join(' ');
}

export function hintOf(element: Element): string {
  const tag = tagOf(element).withClass();
  tag.notes ??= notesOf(tag);
  return brief(`${tag.notes} ${element.firstElementChild?.getAttribute('class') ?? ''}`, MAX_HINT_LENGTH);
}
