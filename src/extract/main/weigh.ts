// Weighs each region of the body by how much of its text reads as prose.
import { isBlock, isPreformatted, type Unshown } from '../display.ts';
import { attribute, type Element, isElement, tagSet, textOf } from '../tree.ts';
import { type Clutter, clutterByMarkup, clutterByName } from './clutter.ts';
import { labelOf, wordsOf } from './names.ts';
import type { Region } from './regions.ts';

const CONTROLS = tagSet('textarea select button');
const SENTENCE_MARK = /[.!?,;:](\s|$)|[。，！？；、…،؟।]/;
/** A Chinese character says about as much as this many letters. */
const WIDE_LETTER = 2.5;
/** An inline element amid this much text is part of a sentence, whatever it is called. */
const SENTENCE = 30;

function sizeOf(text: string): number {
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x3000) size += WIDE_LETTER;
    else if (code > 32 && code !== 0xa0 && code !== 0x3000) size++;
  }
  return size;
}

/** Its text is there to be clicked or edited, and counts as a link's does. */
const isControl = (element: Element) =>
  element.tagName === 'a' ? attribute(element, 'href') !== undefined : CONTROLS.has(element.tagName);

const emptyLine = () => ({ pieces: [] as [Region, number][], linked: 0, free: 0, hasSentence: false });

/** From 0 for a label or a row of links to 1 for a paragraph. */
function proseShare({ linked, free, hasSentence }: ReturnType<typeof emptyLine>): number {
  if (linked > 2.3 * free && free < 60) return 0;
  return Math.min(1, Math.max(0, hasSentence ? (free - 10) / 50 : (free - 25) / 120));
}

/** Every region that shows, in document order, with the weight of its own text. The first is the body. */
export function regionsOf(body: Element, isUnshown: Unshown): Region[] {
  const regions: Region[] = [];
  const named = new Map<string, { names: string; clutter?: Clutter }>([['', { names: '' }]]);
  let line = emptyLine();

  const endLine = () => {
    if (line.pieces.length === 0) return;
    const share = proseShare(line);
    for (const [region, size] of line.pieces) region.prose += share * size;
    line = emptyLine();
  };
  const addText = (region: Region, text: string, inLink: boolean) => {
    const size = sizeOf(text);
    if (size === 0) return;
    line.pieces.push([region, size]);
    region.own += size;
    if (inLink) region.linked += size;
    line[inLink ? 'linked' : 'free'] += size;
    line.hasSentence ||= !inLink && SENTENCE_MARK.test(text);
  };
  const nameOf = (label: string) => {
    let name = named.get(label);
    if (!name) {
      const names = wordsOf(label);
      name = { names, clutter: clutterByName(names) };
      named.set(label, name);
    }
    return name;
  };
  const read = (element: Element, parent: Region | undefined, inLink: boolean, inCode: boolean) => {
    // A highlighter's classes, such as `comment` and `meta`, name parts of the code.
    const { names, clutter } = nameOf(inCode ? '' : labelOf(element));
    const region: Region = {
      element,
      parent,
      children: [],
      first: regions.length,
      last: 0,
      names,
      clutter: parent && (clutter === 'chrome' ? clutter : (clutterByMarkup(element) ?? clutter)),
      asides: 0,
      remarks: 0,
      size: 0,
      linked: 0,
      prose: 0,
      own: 0,
      whole: 0,
    };
    regions.push(region);
    parent?.children.push(region);
    const isLink = inLink || isControl(element);
    const isCode = inCode || isPreformatted(element) || element.tagName === 'code';
    const breaks = isBlock(element) || element.tagName === 'td';
    if (breaks) endLine();
    for (const node of element.childNodes) {
      if (!isElement(node)) addText(region, textOf(node) ?? '', isLink);
      else if (!isUnshown(node)) read(node, region, isLink, isCode);
    }
    if (breaks) endLine();
    region.last = regions.length - 1;
  };

  read(body, undefined, false, false);
  return regions;
}

const isInSentence = ({ element, parent, clutter }: Region) =>
  clutter !== 'chrome' && parent && parent.own > SENTENCE && !isBlock(element) && !clutterByMarkup(element);

/** Adds each region's weight to its parent's, once it is settled what is clutter. */
export function addUp(regions: Region[]): void {
  for (const region of regions.toReversed()) {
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
  for (const region of regions) {
    const { parent, clutter } = region;
    region.asides = (parent?.asides ?? 0) + Number(clutter === 'chrome' || clutter === 'aside');
    region.remarks = (parent?.remarks ?? 0) + Number(clutter === 'remarks');
  }
}
