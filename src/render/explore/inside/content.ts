// What a page shows, and whether that may have changed.
import { platform } from './platform.ts';

const UNSHOWN = /^(?:script|style|template|noscript|head)$/;
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['hidden', 'href', 'src', 'style', 'disabled', 'aria-expanded'],
};

let changed = true;
/** Counts changes to the tree and its text, but not to attributes. */
export let rewrites = 0;

const observer = new MutationObserver((records) => {
  changed = true;
  if (records.some(({ type }) => type !== 'attributes')) rewrites++;
});

export function takeChanged(): boolean {
  const was = changed;
  changed = false;
  return was;
}

/** The page's elements in document order, with those of shadow trees. Each tree is watched from now on. */
export function allElements(root: Document | ShadowRoot = document): Element[] {
  observer.observe(root, WATCHED);
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const shadow = platform.shadowOf(element);
    return shadow ? [element, ...allElements(shadow)] : element;
  });
}

export function contentOf(): string[] {
  const content: string[] = [];
  const pending: Node[] = [document];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      const text = node.nodeType === 3 && (node as Text).data.trim();
      if (text) content.push(text);
      if (node.nodeType !== 1) continue;
      const element = node as Element;
      const { localName } = element;
      const target =
        localName === 'a' || localName === 'area'
          ? element.getAttribute('href')
          : localName === 'iframe' && element.getAttribute('src');
      if (target && !target.startsWith('javascript:')) content.push(`<${target}>`);
      if (UNSHOWN.test(localName) || element.hasAttribute('hidden')) continue;
      pending.push(element);
      const shadow = platform.shadowOf(element);
      if (shadow) pending.push(shadow);
    }
  }
  return content;
}
