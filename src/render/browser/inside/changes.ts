// Watches the document and its shadow trees.
import { wrap } from './wrap.ts';

const WATCHED = { subtree: true, childList: true, characterData: true, attributeFilter: ['href', 'hidden'] };
const { querySelector } = DocumentFragment.prototype;
const createWalker = document.createTreeWalker.bind(document);

const shadows = new WeakMap<Node, ShadowRoot>();
const seen = new Set<string>();
let mostTexts = 0;
let changed = false;
const observer = new MutationObserver(() => {
  changed = true;
});

export function takeChanged(): boolean {
  const result = changed;
  changed = false;
  return result;
}

function walk(visit: (node: Node) => void): void {
  const roots: Node[] = [document];
  for (let root = roots.pop(); root; root = roots.pop()) {
    const walker = createWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node: Node | null = root; node; node = walker.nextNode()) {
      const shadow = shadows.get(node) ?? (node as Element).shadowRoot;
      if (shadow) roots.push(shadow);
      visit(node);
    }
  }
}

/** Whether there is a new link, a new text (digits aside, so a clock has none) or more texts than at any earlier call. */
export function showsSomethingNew(): boolean {
  const known = seen.size;
  let texts = 0;
  walk((node) => {
    if (node.nodeName === 'A') seen.add((node as Element).getAttribute('href') ?? '');
    if (node.nodeType !== 3 || /^(script|style)$/i.test(node.parentNode?.nodeName ?? '')) return;
    texts++;
    seen.add((node as Text).data.replace(/\d+/g, ''));
  });
  const grew = texts > mostTexts;
  if (grew) mostTexts = texts;
  return grew || seen.size > known;
}

export function isMatched(selector: string): boolean | 'invalid' {
  try {
    let found = document.querySelector(selector) !== null;
    if (found) return true;
    walk((node) => {
      found ||= node.nodeType === 11 && querySelector.call(node, selector) !== null;
    });
    return found;
  } catch {
    return 'invalid';
  }
}

export function watchChanges(): void {
  observer.observe(document, WATCHED);
  wrap(Element.prototype, 'attachShadow', (call, args, host) => {
    const root = call(...args) as ShadowRoot;
    shadows.set(host, root);
    observer.observe(root, WATCHED);
    return root;
  });
}
