// The real addresses of pictures and films, wherever a lazy loader keeps them.

import { parseMarkup } from '../parse/index.ts';
import type { Resolve } from '../resolve.ts';
import { oneLine } from '../text.ts';
import { attribute, classOf, type Element, find, isElement, ownText, parentOf } from '../tree.ts';

const LAZY_SOURCE = /^(?:data-(?:[\w-]*-)?(?:src|original|lazy|lazyload|echo|actualsrc|url)|zoomfile|file)$/;
const PLACEHOLDER =
  /(?:^|[/_.-])(?:blank|spacer|placeholder|transparent|pixel|lazy\w{0,30}|loading|grey|1x1|none)\.(?:gif|png|svg)(?:\?|$)/i;
const PLAYER = /embed|player|video|youtu|vimeo|bilibili|\/maps?\b/i;
const MAX_DESCRIPTION_LENGTH = 1000;

export interface Shown {
  url: string | undefined;
  text: string;
}

/** The largest of a `srcset`. A URL may hold commas, so candidates are told by their spaces. */
function largestOf(srcset: string | undefined): string | undefined {
  let [best, most]: [string | undefined, number] = [undefined, 0];
  for (const [, url, size = '1'] of srcset
    ?.slice(0, 10_000)
    .matchAll(/[\s,]*([^\s,](?:\S*[^\s,])?)(?:\s+([\d.]+)[wx])?/gy) ?? [])
    if (Number(size) > most) [best, most] = [url, Number(size)];
  return best;
}

const setOf = (element: Element) =>
  largestOf(
    attribute(element, 'data-srcset') ?? attribute(element, 'data-lazy-srcset') ?? attribute(element, 'srcset'),
  );

function addressOf(element: Element, resolve: Resolve): string | undefined {
  const real = (href: string | undefined) =>
    href?.trim() && !PLACEHOLDER.test(href) ? resolve(href)?.href : undefined;
  for (const { name, value } of element.attrs) {
    const url = LAZY_SOURCE.test(name) && /[./]/.test(value) ? real(value) : undefined;
    if (url) return url;
  }
  const lazySet = attribute(element, 'data-srcset') === undefined ? undefined : real(setOf(element));
  const own = lazySet ?? real(attribute(element, 'src')) ?? real(setOf(element));
  if (own) return own;
  const outer = element.parentNode?.nodeName === 'picture' ? element.parentNode : element;
  const source = find(outer, ({ tagName }) => tagName === 'source');
  return source && (real(attribute(source, 'src') ?? attribute(source, 'data-src')) ?? real(setOf(source)));
}

const isSpeck = (element: Element) =>
  /^[01](?:px)?$/.test(attribute(element, 'width') ?? '') && /^[01](?:px)?$/.test(attribute(element, 'height') ?? '');

/** An emoji that is drawn as a picture gives its character, and no URL. */
export function imageOf(image: Element, resolve: Resolve): Shown | undefined {
  const text = oneLine(attribute(image, 'alt') ?? '', MAX_DESCRIPTION_LENGTH);
  if (/emoji|smiley/.test(classOf(image)) && /^\p{Extended_Pictographic}\P{L}{0,10}$/u.test(text))
    return { url: undefined, text };
  const isLazy = image.attrs.some(({ name }) => LAZY_SOURCE.test(name));
  const url = isSpeck(image) && !isLazy ? undefined : addressOf(image, resolve);
  return url ? { url, text } : undefined;
}

/** The picture for visitors without scripts, unless the one beside it has an address. */
export function imageInNoscript(noscript: Element, resolve: Resolve): Shown | undefined {
  const isImage = ({ tagName }: Element) => tagName === 'img';
  const markup = ownText(noscript);
  const image =
    find(noscript, isImage) ??
    (markup.length < 10_000 && /<img/i.test(markup) ? find(parseMarkup(markup, false), isImage) : undefined);
  const shown = image && imageOf(image, resolve);
  if (!shown?.url) return undefined;
  const siblings = noscript.parentNode?.childNodes ?? [];
  const at = siblings.length > 1000 ? 0 : siblings.indexOf(noscript);
  const isBeside = siblings.slice(Math.max(at - 2, 0), at + 3).some((node) => {
    const other = node !== noscript && isElement(node) ? (isImage(node) ? node : find(node, isImage)) : undefined;
    const url = other && node.nodeName !== 'noscript' ? imageOf(other, resolve) : undefined;
    return url && (url.text === shown.text || url.url === shown.url);
  });
  return isBeside ? undefined : shown;
}

/** A film, a sound, or a frame that plays or shows something. Other frames hold adverts and trackers. */
export function embedOf(element: Element, resolve: Resolve): Shown | undefined {
  const url = isSpeck(element) ? undefined : addressOf(element, resolve);
  if (!url) return undefined;
  const { tagName } = element;
  const isPlayer =
    tagName !== 'iframe' ||
    attribute(element, 'allowfullscreen') !== undefined ||
    PLAYER.test(url) ||
    parentOf(element)?.tagName === 'figure';
  const name = oneLine(attribute(element, 'title') ?? attribute(element, 'aria-label') ?? '', MAX_DESCRIPTION_LENGTH);
  return isPlayer
    ? { url, text: name || (tagName === 'audio' ? 'Audio' : tagName === 'video' ? 'Video' : 'Embedded content') }
    : undefined;
}
