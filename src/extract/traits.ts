// Most readers look for a few kinds of element. Each element notes which kinds are in it, so that they can pass over the rest.
import type { Token } from 'parse5';
import { type Element, isElement, type Node, type Parent } from './tree.ts';

/** As bits. Each is true of all that its reader looks for, and may be true of more. */
export const TRAIT = {
  link: 1,
  landmark: 2,
  /** It says something of the page's author, dates or the like. */
  declaration: 4,
  emphasis: 8,
  /** A script, or what one may be bound to or fill. */
  script: 16,
  /** It may not appear as plain text in its parent's line or in a block of its own. */
  appearance: 32,
  /** Its own attributes give it a style. */
  style: 64,
  shadowRoot: 128,
} as const;

const TAGS: [trait: number, names: string][] = [
  [TRAIT.link, 'a area iframe frame meta'],
  [TRAIT.landmark, 'head body title base meta style script h1 main'],
  [TRAIT.declaration, 'html meta link script time'],
  [TRAIT.emphasis, 'h1 h2 h3 h4 h5 h6 b strong big font'],
  [TRAIT.script, 'script button input div section main article aside nav ul ol table tbody select'],
  [TRAIT.appearance, 'math script svg table pre listing plaintext xmp textarea sup sub s strike del div'],
];
const OF_TAG = new Map<string, number>();
for (const [trait, names] of TAGS)
  for (const name of names.split(' ')) OF_TAG.set(name, trait | (OF_TAG.get(name) ?? 0));

/** Any other may bear on its element's appearance. */
const OF_ATTRIBUTE = new Map<string, number>([
  ['href', 0],
  ['title', 0],
  ['rel', TRAIT.declaration],
  ['itemprop', TRAIT.declaration],
  ['role', TRAIT.appearance | TRAIT.landmark],
  ['style', TRAIT.appearance | TRAIT.emphasis | TRAIT.style],
  ['shadowrootmode', TRAIT.shadowRoot],
]);

function traitsOfClass(names: string): number {
  return (
    (/author|byline/i.test(names) ? TRAIT.declaration : 0) |
    (/line-through|flex|grid|block|count\b|badge/.test(names) ? TRAIT.style | TRAIT.appearance : 0) |
    (/math|tex|equation|mjx|price|tab|accordion|more|faq|icons|symbols/i.test(names) ? TRAIT.appearance : 0)
  );
}

export const isScriptUrl = (href: string): boolean => /^\s*javascript:/i.test(href);

export function traitsOf(tagName: string, attrs: Token.Attribute[]): number {
  let traits = OF_TAG.get(tagName) ?? (tagName.includes('-') ? TRAIT.script | TRAIT.appearance : 0);
  for (let at = 0; at < attrs.length; at++) {
    const { name, value } = attrs[at] as Token.Attribute;
    traits |= name === 'class' ? traitsOfClass(value) : (OF_ATTRIBUTE.get(name) ?? TRAIT.appearance);
    if (name === 'href' ? isScriptUrl(value) : name.startsWith('on')) traits |= TRAIT.script;
  }
  return traits;
}

/** For a tree that has been put together or changed. Gives the traits that are found below `parent`. */
export function noteTraits({ childNodes }: Parent): number {
  let traits = 0;
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (!isElement(node)) continue;
    node.holds = node.tag.traits | noteTraits(node);
    traits |= node.holds;
  }
  return traits;
}

/** As `walk`, but only to the elements that have a trait, and to those around them. */
export function walkTo(trait: number, { childNodes }: Parent, visit: (element: Element) => unknown): void {
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (isElement(node) && node.holds & trait && visit(node) !== false) walkTo(trait, node, visit);
  }
}
