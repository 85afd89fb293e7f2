// Weighs each region of the body by how much of its text reads as prose.
import { isToken } from '../appearance/code.ts';
import { codeAt, collapsedText, isBlock, isPreformatted, type Unshown } from '../display.ts';
import { anyTag } from '../tags.ts';
import { attribute, type Element, isElement, type Node } from '../tree.ts';
import { isWorded, namingOf } from './clutter.ts';
import type { Region } from './regions.ts';

const isFormControl = anyTag('textarea select button');
const SENTENCE_MARK = /[.!?,;:](\s|$)|[。，！？；、…،؟।]/;
/** A Chinese character says about as much as this many letters. */
const WIDE_LETTER = 2.5;
/** An inline element amid this much text is part of a sentence, whatever it is called. */
const SENTENCE = 30;

function sizeOf(collapsed: string): number {
  let letters = 0;
  let wide = 0;
  for (let at = 0, { length } = collapsed; at < length; at++) {
    const code = codeAt(collapsed, at);
    // One for all but a space. A branch here would be mispredicted at every word.
    if (code < 0x3000) letters += (32 - code) >>> 31;
    else if (code > 0x3000) wide++;
  }
  return letters + wide * WIDE_LETTER;
}

/** Its text is there to be clicked or edited, and counts as a link's does. */
const isControl = (element: Element) =>
  element.tagName === 'a' ? attribute(element, 'href') !== undefined : isFormControl(element) && !isWorded(element);

const isPlainToken = (element: Element) =>
  isToken(element) &&
  element.childNodes.length === 1 &&
  !isElement(element.childNodes[0] as Node) &&
  !namingOf(element).byMarkup;

/** The text between two blocks' edges, and the first `count` of the regions that it comes from. */
const emptyLine = () => ({
  regions: [] as Region[],
  sizes: [] as number[],
  count: 0,
  linked: 0,
  free: 0,
  hasSentence: false,
});

/** From 0 for a label or a row of links to 1 for a paragraph. */
function proseShare({ linked, free, hasSentence }: ReturnType<typeof emptyLine>): number {
  if (linked > 2.3 * free && free < 60) return 0;
  return Math.min(1, Math.max(0, hasSentence ? (free - 10) / 50 : (free - 25) / 120));
}

const NO_CHILDREN: readonly Region[] = [];

function childrenOf({ first, last }: Region, regions: Region[]): Region[] {
  let child = regions[first + 1] as Region;
  const children = [child];
  while (child.last < last) {
    child = regions[child.last + 1] as Region;
    children.push(child);
  }
  return children;
}

/** Every region that shows, in document order, with the weight of its own text. The first is the body. */
export function regionsOf(body: Element, isUnshown: Unshown): Region[] {
  const regions: Region[] = [];
  const line = emptyLine();

  const endLine = () => {
    if (line.count === 0) return;
    const share = proseShare(line);
    for (let at = 0; at < line.count; at++) (line.regions[at] as Region).prose += share * (line.sizes[at] as number);
    line.count = line.linked = line.free = 0;
    line.hasSentence = false;
  };
  const addText = (region: Region, node: Node, inLink: boolean) => {
    const size = sizeOf(collapsedText(node));
    if (size === 0) return;
    line.regions[line.count] = region;
    line.sizes[line.count++] = size;
    region.own += size;
    if (inLink) region.linked += size;
    if (inLink) line.linked += size;
    else line.free += size;
    line.hasSentence ||= !inLink && SENTENCE_MARK.test(collapsedText(node));
  };
  const read = (element: Element, parent: Region | undefined, inLink: boolean, inCode: boolean) => {
    const { names, clutter, byMarkup } = namingOf(element);
    const region: Region = {
      element,
      parent,
      children: NO_CHILDREN,
      first: regions.length,
      last: 0,
      // A highlighter's classes, such as `comment` and `meta`, name parts of the code.
      names: inCode ? '' : names,
      clutter: parent && (inCode ? byMarkup : clutter),
      asides: 0,
      remarks: 0,
      size: 0,
      linked: 0,
      prose: 0,
      own: 0,
      whole: 0,
    };
    regions.push(region);
    const isLink = inLink || isControl(element);
    const isCode = inCode || isPreformatted(element) || element.tagName === 'code';
    const isListing = element.tagName === 'pre';
    const breaks = isBlock(element) || element.tagName === 'td';
    if (breaks) endLine();
    if (element.appearance?.tex !== undefined) region.own += element.appearance.tex.length;
    for (let at = 0; at < element.childNodes.length && element.appearance?.tex === undefined; at++) {
      const node = element.childNodes[at] as Node;
      if (!isElement(node)) addText(region, node, isLink);
      else if (isUnshown(node)) continue;
      // A highlighter's tokens may be most of a page's elements, and none is ever chosen or left out.
      else if (isListing && isPlainToken(node)) addText(region, node.childNodes[0] as Node, isLink);
      else read(node, region, isLink, isCode);
    }
    if (breaks) endLine();
    region.last = regions.length - 1;
    if (region.last > region.first) region.children = childrenOf(region, regions);
  };

  read(body, undefined, false, false);
  return regions;
}

const isInSentence = ({ element, parent, clutter }: Region) =>
  clutter !== 'chrome' && parent && parent.own > SENTENCE && !isBlock(element) && !namingOf(element).byMarkup;

/** Adds each region's weight to its parent's, once it is settled what is clutter. */
export function addUp(regions: Region[]): void {
  for (let at = regions.length - 1; at >= 0; at--) {
    const region = regions[at] as Region;
    region.size += region.own;
    region.whole += region.own;
    const { parent } = region;
    if (!parent) continue;
    parent.whole += region.whole;
    if (region.clutter && !isInSentence(region)) continue;
    region.clutter = undefined;
    parent.size += region.size;
    parent.linked += region.linked;
    parent.prose += region.prose;
  }
  for (let at = 0; at < regions.length; at++) {
    const region = regions[at] as Region;
    const { parent, clutter } = region;
    region.asides = (parent?.asides ?? 0) + Number(clutter === 'chrome' || clutter === 'aside');
    region.remarks = (parent?.remarks ?? 0) + Number(clutter === 'remarks');
  }
}
