// How elements show their text, as far as that can be known with no style sheet.
import { attribute, type Element, type Node, type TextNode, tagSet } from './tree.ts';

const UNSHOWN = tagSet('script style template head title iframe noembed noframes datalist desc metadata');

const BLOCKS = tagSet(`address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup option p
  plaintext pre search section select summary table tbody textarea tfoot thead tr ul xmp`);

/** Boxes in a line, whose words do not run into their neighbours'. */
const BOXES = tagSet('td th button input img svg text video audio canvas object embed meter progress marquee rt');

export const HEADINGS = tagSet('h1 h2 h3 h4 h5 h6');

const PREFORMATTED = tagSet('pre listing plaintext xmp textarea');

export const isBlock = (element: Element): boolean => BLOCKS.has(element.tagName);
export const isBox = (element: Element): boolean => BOXES.has(element.tagName);
export const isPreformatted = (element: Element): boolean => PREFORMATTED.has(element.tagName);

/** Decides which elements' text is left out. */
export type Unshown = (element: Element) => boolean;

export function unshownWhen({ scripted }: { scripted: boolean }): Unshown {
  return (element) => {
    if (UNSHOWN.has(element.tagName) || (scripted && element.tagName === 'noscript')) return true;
    const hidden = attribute(element, 'hidden');
    return hidden !== undefined && hidden !== 'until-found';
  };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
const CONTROLS = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\xad]/g;

/** Without control characters, text is safe to print to a terminal. Soft hyphens would split words. */
export const printable = (text: string): string => text.replace(CONTROLS, '');

export const collapseSpaces = (text: string): string => text.replace(/[ \t\n\r\f\xa0]{2,}|[\t\n\r\f\xa0]/g, ' ');

/** Empty for a comment. */
export function collapsedText(node: Node): string {
  const text = node as TextNode;
  if (text.value === undefined) return '';
  text.collapsed ??= collapseSpaces(text.value);
  return text.collapsed;
}
