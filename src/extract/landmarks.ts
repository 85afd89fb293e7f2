// The few elements that several readers look for, found in one walk.
import { TRAIT, walkTo } from './traits.ts';
import { attribute, type Element, type Parent } from './tree.ts';

export interface Landmarks {
  head?: Element;
  body?: Element;
  /** The first of each. */
  title?: Element;
  heading?: Element;
  main?: Element;
  base?: string;
  metas: Element[];
  styles: Element[];
  /** It loads a library that sets TeX. */
  setsMaths?: boolean;
}

export const isMainElement = (element: Element): boolean => element.tagName === 'main' || element.tag.role === 'main';

export function landmarksOf(document: Parent): Landmarks {
  const found: Landmarks = { metas: [], styles: [] };
  walkTo(TRAIT.landmark, document, (element) => {
    const { tagName } = element;
    if (tagName === 'title') found.title ??= element;
    else if (tagName === 'h1') found.heading ??= element;
    else if (tagName === 'head') found.head ??= element;
    else if (tagName === 'body') found.body ??= element;
    else if (tagName === 'base') found.base ??= attribute(element, 'href');
    else if (tagName === 'meta') found.metas.push(element);
    else if (tagName === 'style') found.styles.push(element);
    else if (tagName === 'script')
      found.setsMaths ||= /mathjax|katex/i.test(attribute(element, 'src') ?? attribute(element, 'type') ?? '');
    if (isMainElement(element)) found.main ??= element;
    return tagName !== 'svg';
  });
  return found;
}
