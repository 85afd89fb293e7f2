import type { Emphasis } from '../core/visit.ts';
import { isHeading, type Unshown } from './display.ts';
import { oneLine, plainText } from './text.ts';
import { TRAIT, walkTo } from './traits.ts';
import { attribute, type Element, type Parent } from './tree.ts';

/** A longer passage is merely set in that type: nothing in it stands out. */
const MAX_PHRASE_LENGTH = 200;
const MAX_PHRASES = 500;
/** The least size that counts as large, in each unit. */
const LARGE: Record<string, number> = { px: 19, pt: 14, em: 1.2, rem: 1.2, '%': 120 };

function isLarge(element: Element, style: string): boolean {
  if (element.tagName === 'big') return true;
  if (element.tagName === 'font' && /^\s*([4-7]|\+[1-6])/.test(attribute(element, 'size') ?? '')) return true;
  if (style === '') return false;
  const [, word, number, unit = ''] = /font-size\s*:\s*(?:((?:x+-)?large)|([\d.]+)(px|pt|r?em|%))/.exec(style) ?? [];
  return word !== undefined || Number(number) >= (LARGE[unit] ?? Infinity);
}

function kindOf(element: Element): keyof Emphasis | undefined {
  const { tagName } = element;
  if (isHeading(element)) return 'headings';
  const style = attribute(element, 'style')?.toLowerCase() ?? '';
  if (isLarge(element, style)) return 'large';
  return tagName === 'b' || tagName === 'strong' || (style && /font-weight\s*:\s*(bold|[6-9]00)/.test(style))
    ? 'bold'
    : undefined;
}

/** The phrases that stand out, each under the strongest kind that its outermost element has. */
export function emphasisIn(root: Parent, isUnshown: Unshown): Emphasis {
  const emphasis: Emphasis = { headings: [], bold: [], large: [] };
  const look = (parent: Parent, inPassage: keyof Emphasis | undefined) =>
    walkTo(TRAIT.emphasis, parent, (element) => {
      if (isUnshown(element)) return false;
      const kind = kindOf(element);
      if (!kind || emphasis[kind].length >= MAX_PHRASES || (inPassage && (kind === inPassage || kind === 'large')))
        return true;
      const phrase = plainText(element, isUnshown);
      if (phrase.length > MAX_PHRASE_LENGTH && kind !== 'headings') look(element, kind);
      else if (phrase) emphasis[kind].push(oneLine(phrase, MAX_PHRASE_LENGTH));
      return false;
    });
  look(root, undefined);
  // A headline is met again where it stands.
  if (emphasis.headings[0] === emphasis.headings[1]) emphasis.headings.shift();
  return emphasis;
}
