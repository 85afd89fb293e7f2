// What a caller may want of a page besides its text: its content as HTML, its pictures, and attributes.
import { defaultTreeAdapter, serializeOuter } from 'parse5';
import type { ContentRules } from '../core/source.ts';
import { printable } from './display.ts';
import { mainContent } from './main/index.ts';
import { mediaOf } from './media/embedded.ts';
import type { ExtractedContent } from './raw-content.ts';
import { attributeOf, matcher, selectAll } from './select.ts';
import { type Element, isElement, type Parent, wordSet } from './tree.ts';

export interface RenditionOrder {
  html?: boolean;
  images?: boolean;
  attributes?: { selector: string; attribute: string }[];
}

export interface Renditions {
  /** The `main` rule matches nothing. */
  isEmpty: boolean;
  html?: string;
  images?: string[];
  attributes?: { selector: string; attribute: string; values: string[] }[];
}

const NO_CONTENT = wordSet('script style noscript link meta');

function htmlOf({ view, title, metas }: ExtractedContent, url: string, named: Element[], rules: ContentRules): string {
  const isRemoved = rules.remove?.length ? matcher(rules.remove.join(',')) : () => false;
  const isUnshown = (element: Element) => view.isUnshown(element) || isRemoved(element);
  const generator = metas.find(({ name }) => /^generator$/i.test(name))?.content ?? '';
  const { body } = view.landmarks;
  const found = rules.main || !body ? undefined : mainContent(body, { title, url, generator }, isUnshown);
  const roots = found ? [...(found.headline ? [found.headline] : []), ...found.roots] : named;
  const isLeftOut = (element: Element) => NO_CONTENT.has(element.tagName) || (found?.isUnshown ?? isUnshown)(element);
  const treeAdapter = {
    ...defaultTreeAdapter,
    getChildNodes: ({ childNodes }: Parent) =>
      childNodes.filter((node) => (isElement(node) ? !isLeftOut(node) : node.nodeName === '#text')),
    getAttrList: (element: Element) =>
      element.attrs.map((own) => ({ ...own, value: attributeOf(element, own.name, view.resolve) ?? own.value })),
  };
  const kept = roots.filter((root) => !isRemoved(root));
  return printable(kept.map((root) => serializeOuter(root, { treeAdapter })).join('\n'));
}

export function renditionsOf(
  page: ExtractedContent,
  url: string,
  rules: ContentRules,
  order: RenditionOrder,
): Renditions {
  const { view } = page;
  const named = rules.main ? selectAll(view.root, rules.main, { nested: false }) : [];
  const images = order.images ? mediaOf(view, ['image']).map((image) => image.url) : undefined;
  return {
    isEmpty: Boolean(rules.main) && !page.isChosen,
    html: order.html ? htmlOf(page, url, named, rules) : undefined,
    images: images && [...new Set(images)],
    attributes: order.attributes?.map(({ selector, attribute }) => ({
      selector,
      attribute,
      values: selectAll(view.root, selector).flatMap((element) => attributeOf(element, attribute, view.resolve) ?? []),
    })),
  };
}
