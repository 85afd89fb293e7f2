// The item of a navigation tree that a control belongs to. Its link names it on all of the site's pages.
import type { Action } from '../protocol.ts';
import { childrenOf, type Tag, tagOf } from './tags.ts';

interface Control extends Pick<Action, 'label' | 'area'> {
  element: Element;
}

const CONTENT = 'main, article, [role=main]';
const LIST = /^[ou]l$/;
const ITEM = 'li, [role=treeitem]';
/** How far inside its item a link may stand. */
const MAX_LINK_DEPTH = 4;

/** A link that the crawl follows without help. */
export function leadsAway(link: Element): boolean {
  const href = link.getAttribute('href')?.trim() ?? '';
  return href !== '' && !/^javascript:|^#(?![/!])|^#[/!]$/i.test(href);
}

function ownLinkIn(tag: Tag, depth: number): Element | undefined {
  for (const child of childrenOf(tag)) {
    const { node, localName, role } = child;
    if (localName === 'a' && leadsAway(node)) return node;
    if (depth === MAX_LINK_DEPTH || LIST.test(localName) || /^(?:group|treeitem)$/.test(role)) continue;
    const link = ownLinkIn(child, depth + 1);
    if (link) return link;
  }
  return undefined;
}

/** The URL that the list item around a control links to, if that may be an item of the site's navigation. Or ''. */
export function branchOf({ element, label, area }: Control): string {
  // A button in the content that says what it does belongs to a card.
  if (area !== 'menu' && /[\p{L}\d]/u.test(label) && !LIST.test(element.localName)) return '';
  const item = element.closest(ITEM);
  if (!item || item.closest(`${CONTENT}, nav, aside`)?.matches(CONTENT)) return '';
  const href = (ownLinkIn(tagOf(item), 1) as HTMLAnchorElement | undefined)?.href;
  return typeof href === 'string' ? href : '';
}
