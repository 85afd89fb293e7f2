// What stands in a page's content and is not part of it: skip links, print footers, readers' comments and their form.
import { isHeading } from '../display.ts';
import { attribute, textIn } from '../tree.ts';
import type { Choice } from './choose.ts';
import { isToggleLabel } from './clutter.ts';
import { anyWord } from './names.ts';
import { closest, counter, outermost, type Region } from './regions.ts';

const FURNITURE_NAMES = anyWord(
  'printfooter print.(?:footer|only|header) noprint catlinks respond (?:comment|reply).form jump.link share.(?:buttons?|bar|links) sharedaddy',
);
const JUMP =
  /^\s*(?:(?:skip|jump) (?:to|navigation)|(?:back|return|go) to (?:the )?top|(?:read|show|see) (?:more|less)\W*$|跳[到转至过]|返回顶部|zum inhalt|aller au contenu|saltar al)/i;
const SIGNATURE_NAMES = anyWord('reply.link reply avatar says');

const isJump = ({ element, size }: Region) =>
  element.tagName === 'a' &&
  size < 50 &&
  /^(?:#|javascript:)/.test(attribute(element, 'href') ?? '') &&
  JUMP.test(textIn(element));

const RESULTS_NAMES = anyWord('search.?results? no.?results?');

const isOnlyHeadings = ({ element, own, children }: Region): boolean =>
  isHeading(element) || (own === 0 && children.every(isOnlyHeadings));

/** A search in the page has yet to put anything under its headings, and until then a style sheet hides them. */
const isEmptyResults = (region: Region) =>
  region.names !== '' &&
  RESULTS_NAMES.test(region.names) &&
  region.linked === 0 &&
  !isHeading(region.element) &&
  isOnlyHeadings(region) &&
  !region.parent?.children.some((other) => other.first > region.last && other.size > 0);

/** The "Show" or "Hide" after the question in an accordion's button. */
function toggleLabelsIn(button: Region, regions: Region[]): Region[] {
  const all = textIn(button.element).trim();
  const isLabel = ({ element, whole }: Region) => {
    const words = whole < 20 ? textIn(element).trim() : '';
    return isToggleLabel(words) && all !== words && isToggleLabel(all.slice(all.lastIndexOf(words)));
  };
  return regions.slice(button.first + 1, button.last + 1).filter(isLabel);
}

export function furnitureIn(regions: Region[], { shape, roots }: Choice, keepsComments: boolean): Region[] {
  const [root] = roots;
  if (!root) return [];
  const within = ({ first, last }: Region) => regions.slice(first + 1, last + 1);
  const inside = roots.length === 1 ? within(root) : roots.flatMap(within);
  // Without a post above them, comments are all that the page has to say.
  const hasPost =
    shape === 'short' && inside.some(({ element, remarks }) => element.tagName === 'article' && remarks === 0);
  let fieldsIn: ((region: Region) => number) | undefined;
  const isCommentForm = (region: Region) => {
    if (
      region.element.tagName !== 'form' ||
      !(region.remarks > 0 || /comment|reply/i.test(attribute(region.element, 'action') ?? ''))
    )
      return false;
    fieldsIn ??= counter(regions, ({ element }) => element.tagName === 'textarea');
    return fieldsIn(region) > 0;
  };
  const isComments = ({ clutter, names, element }: Region) =>
    !keepsComments &&
    clutter === 'remarks' &&
    / comments /.test(names) &&
    root.size > 0 &&
    hasPost &&
    element.tagName !== 'a';
  // A manual has sections on anything, and a name alone never removes most of a page.
  const isNamed = (region: Region) =>
    region.names !== '' &&
    FURNITURE_NAMES.test(region.names) &&
    (region.prose < 300 || region.whole < 0.5 * root.whole) &&
    region.whole < root.whole;
  // The form's own box has its heading.
  const boxOf = (form: Region) =>
    closest(
      form,
      ({ parent }) => !parent || parent === root || parent.remarks === 0 || parent.whole - form.whole > 60,
    ) ?? form;
  const forms = inside.filter(isCommentForm).map(boxOf);
  const labels = inside
    .filter(({ element, clutter }) => !clutter && (element.tagName === 'button' || element.tag.role === 'button'))
    .flatMap((button) => toggleLabelsIn(button, regions));
  return inside
    .filter(
      (region) =>
        isJump(region) ||
        isNamed(region) ||
        isComments(region) ||
        (region.whole < root.whole && isEmptyResults(region)),
    )
    .concat(forms, labels);
}

/** Readers' comments below the content, less their controls and the form for another. */
export function commentsOf(regions: Region[], [root]: Region[]): { roots: Region[]; unwanted: Region[] } {
  const below = regions.slice((root?.first ?? 0) + 1);
  const roots = outermost(
    below.filter((region) => region.clutter === 'remarks' && region.asides === 0 && region.whole > 30),
  );
  const isControl = ({ element, names, whole }: Region) =>
    element.tagName === 'form' || FURNITURE_NAMES.test(names) || (whole < 20 && SIGNATURE_NAMES.test(names));
  return { roots, unwanted: roots.flatMap((each) => regions.slice(each.first + 1, each.last + 1).filter(isControl)) };
}
