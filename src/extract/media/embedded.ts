// The images, sound and video that a page shows, each with the words that describe it there.
import { kindOfPath, type ResourceKind, type ResourceType } from '../../core/resource-type.ts';
import { anchorOf, type FoundLink, MAX_LINKS } from '../links.ts';
import { oneLine, plainText } from '../text.ts';
import { attribute, type Element, find, isElement, type Parent, walk } from '../tree.ts';
import type { View } from '../view.ts';

const MAX_DESCRIPTION_LENGTH = 600;
/** A lazy loader keeps the real URL in one of these, and a placeholder in `src`. */
const LAZY_SOURCES = ['data-src', 'data-original', 'data-lazy-src'];
const CAPTION_CLASS = /caption/i;
/** A caption stands beside its picture, or beside the link or box around it. */
const CAPTION_REACH = 3;

const elementAbove = (element: Element) =>
  element.parentNode && isElement(element.parentNode) ? element.parentNode : undefined;

/** The largest candidate of a `srcset`. A URL may hold commas, so only one before a space or after a size parts. */
function largestIn(sourceSet = ''): string | undefined {
  const candidates = [...sourceSet.matchAll(/([^\s,]\S*[^\s,])(?:\s+([\d.]+)[wx])?/g)];
  return candidates.sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1))[0]?.[1];
}

function sourcesOf(element: Element): [ResourceKind | undefined, string | undefined][] {
  const value = (name: string) => attribute(element, name)?.trim() || undefined;
  switch (element.tagName) {
    case 'img': {
      const named = [...LAZY_SOURCES, 'src'].map(value).find((source) => source && !source.startsWith('data:'));
      return [['image', named ?? largestIn(value('data-srcset') ?? value('srcset'))]];
    }
    case 'video':
      return [
        ['video', value('src')],
        ['image', value('poster')],
      ];
    case 'audio':
      return [['audio', value('src')]];
    case 'source': {
      const owner = elementAbove(element)?.tagName;
      return owner === 'audio' || owner === 'video' ? [[owner, value('src')]] : [];
    }
    case 'a':
    case 'embed':
    case 'object': {
      const source = value('href') ?? value('src') ?? value('data');
      return [[kindOfPath(source?.replace(/[?#].*/s, '') ?? ''), source]];
    }
    default:
      return [];
  }
}

const isCaption = (element: Element) =>
  element.tagName === 'figcaption' || CAPTION_CLASS.test(attribute(element, 'class') ?? '');

/** Returns a function that finds an element's caption. A gallery's items share a parent, which is looked at once. */
function captionFinder({ isUnshown }: View): (element: Element) => string {
  const known = new Map<Parent, string>();
  const captionIn = (parent: Element) => {
    const captions = parent.childNodes
      .filter(isElement)
      .filter((one) => isCaption(one) && !find(one, ({ tagName }) => tagName === 'img'));
    return captions.length === 1 && captions[0] ? plainText(captions[0], isUnshown) : '';
  };
  return (element) => {
    let parent = elementAbove(element);
    for (
      let step = 0;
      parent && parent.tagName !== 'body' && step < CAPTION_REACH;
      step++, parent = elementAbove(parent)
    ) {
      const caption = known.get(parent) ?? captionIn(parent);
      known.set(parent, caption);
      if (caption || parent.tagName === 'figure') return caption;
    }
    return '';
  };
}

/** Those of the wanted types. A link to one is here only if a caption says more of it than the link does. */
export function mediaOf(view: View, types: ResourceType[]): FoundLink[] {
  const wanted = new Set<unknown>(types.filter((type) => type !== 'html' && type !== 'document'));
  if (wanted.size === 0) return [];
  const captionOf = captionFinder(view);
  const media: FoundLink[] = [];
  walk(view.root, (element) => {
    for (const [kind, source] of media.length < MAX_LINKS ? sourcesOf(element) : []) {
      const url = source && wanted.has(kind) ? view.resolve(source) : undefined;
      if (!url) continue;
      const shown = (element.tagName === 'source' && elementAbove(element)) || element;
      const caption = captionOf(shown);
      const words = new Set([anchorOf(shown, view.isUnshown), caption].filter(Boolean));
      if (caption || element.tagName !== 'a')
        media.push({ url: url.href, text: oneLine([...words].join(' – '), MAX_DESCRIPTION_LENGTH) });
    }
  });
  return media;
}
