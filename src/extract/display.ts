// How elements show their text, by their tags. `appearance/` finds what styles and libraries add to that.
import { anyTag } from './tags.ts';
import type { Element, Node, TextNode } from './tree.ts';

const isNeverShown = anyTag(
  'script style template head title iframe noembed noframes datalist desc metadata rt rp rtc',
);

export const isBlock =
  anyTag(`address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup option p
  plaintext pre search section select summary table tbody textarea tfoot thead tr ul xmp`);

/** Boxes in a line, whose words do not run into their neighbours'. */
export const isBox = anyTag('td th button input img svg text video audio canvas object embed meter progress marquee');

export const isHeading = anyTag('h1 h2 h3 h4 h5 h6');

const isPreformattedTag = anyTag('pre listing plaintext xmp textarea');

export const isPreformatted = (element: Element): boolean =>
  isPreformattedTag(element) || element.appearance?.isCode === true;

/** Decides which elements' text is left out. */
export type Unshown = (element: Element) => boolean;

const isUnshown: Unshown = (element) =>
  element.isHidden || (isNeverShown(element) && element.appearance?.tex === undefined);

const isUnshownWithScripts: Unshown = (element) => element.tagName === 'noscript' || isUnshown(element);

export const unshownWhen = ({ scripted }: { scripted: boolean }): Unshown =>
  scripted ? isUnshownWithScripts : isUnshown;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
const CONTROLS = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\xad]/g;

/** Without control characters, text is safe to print to a terminal. Soft hyphens would split words. */
export const printable = (text: string): string => text.replace(CONTROLS, '');

export const collapseSpaces = (text: string): string => text.replace(/[ \t\n\r\f\xa0]{2,}|[\t\n\r\f\xa0]/g, ' ');

/** V8 has a dozen kinds of string, and where it meets many of them it looks the method up at every call. */
export const codeAt = (text: string, at: number): number => String.prototype.charCodeAt.call(text, at);

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
const UNTIDY = /[\0-\x1f\x7f-\xa0\xad]| {2}/;

/** It is printable, and empty for a comment. */
export function collapsedText(node: Node): string {
  const text = node as TextNode;
  if (text.value === undefined) return '';
  text.collapsed ??= UNTIDY.test(text.value) ? collapseSpaces(printable(text.value)) : text.value;
  return text.collapsed;
}
