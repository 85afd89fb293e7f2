// What becomes of the URLs in a page that stands still.
import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import { mapCssUrls } from '../../core/css.ts';
import { LAZY, sourcesIn } from '../../core/resource.ts';
import { isRoute } from '../../core/url.ts';
import type { Relink } from '../folder/pages.ts';
import type { PageTree } from '../job.ts';
import { asIfDefined, type Look, NOTHING } from './look.ts';
import { attribute, setValue } from './tree.ts';

const URL_ATTRIBUTE = /^(href|src|poster|background|cite|longdesc|data|action|formaction)$/;
const DROPPED_ATTRIBUTE = /^(on\w+|integrity|crossorigin|nonce|ping|manifest|imagesrcset)$/;
/** No policy keeps a browser from connecting to the hosts that these name. */
const HINT = /(?<!\S)(preconnect|dns-prefetch|prefetch|prerender)(?!\S)/gi;

export interface Links extends Pick<PageTree, 'resolve'> {
  relink: Relink;
  /** With it, the page loads nothing from the web. */
  look?: Look;
}

/** `load` is given for a URL that the browser fetches by itself. */
type Load = Parameters<Look['locate']>[1];

/** The file that a URL has in the mirror, or else the URL in full. Nothing for one that may run or read. */
export function urlFor(href: string, { resolve, relink, look }: Links, load?: Load): string | undefined {
  const typed = href.trim();
  if (/^data:(image|font|audio|video)\//i.test(typed) || (typed.startsWith('#') && !isRoute(typed))) return typed;
  if (load?.isStyle && /^data:text\/css/i.test(typed)) return typed;
  const url = resolve(typed);
  if (!url || url.protocol === 'file:') return undefined;
  if (!look || !load) return relink(url.href) ?? url.href;
  return look.locate(url.href, load) ?? (load.isStyle ? undefined : [relink(url.href)].find(isLocal));
}

export function relinkedCss(css: string, links: Links): string {
  const relinked = mapCssUrls(
    css,
    (href, isStyle, isInVariable) => urlFor(href, links, { isStyle, isInCss: true, isInVariable }) ?? NOTHING,
  );
  return asIfDefined(relinked);
}

function loadOf(element: Tree.Element, name: string): Load | undefined {
  if (name !== 'href') return /^(src|poster|background|data)$/.test(name) ? {} : undefined;
  if (element.tagName !== 'link') return /^(image|use|feImage)$/.test(element.tagName) ? {} : undefined;
  const rel = attribute(element, 'rel') ?? '';
  return /\b(stylesheet|icon)\b/i.test(rel) ? { isStyle: /\bstylesheet\b/i.test(rel) } : undefined;
}

function relinkedValue(element: Tree.Element, name: string, value: string, links: Links): string | undefined {
  if (DROPPED_ATTRIBUTE.test(name)) return undefined;
  if (URL_ATTRIBUTE.test(name))
    return value === '' && name !== 'href' ? undefined : urlFor(value, links, loadOf(element, name));
  if (name === 'rel') return value.replace(HINT, '').trim();
  if (name === 'style') return relinkedCss(value, links);
  if (name !== 'srcset') return value;
  const items = sourcesIn(value).flatMap(({ href, size }) => {
    const input = urlFor(href, links, {});
    return input ? input + size : [];
  });
  return items.join(', ') || undefined;
}

export const isLocal = (input = ''): boolean => /^[^#]/.test(input) && !URL.canParse(input);

/** A browser prefers a `srcset` to `src`, so those that lie outside the mirror give way to a picture inside it. */
function preferLocalImage(image: Tree.Element): void {
  const candidates = [attribute(image, 'src'), ...sourcesIn(attribute(image, 'srcset') ?? '').map(({ href }) => href)];
  const local = candidates.find(isLocal);
  if (local === undefined) return;
  setValue(image, 'src', local);
  setValue(image, 'srcset');
  const picture = image.parentNode?.nodeName === 'picture' ? image.parentNode : undefined;
  for (const node of picture?.childNodes ?? [])
    if (node.nodeName === 'source') setValue(node as Tree.Element, 'srcset');
}

export function relinkAttributes(element: Tree.Element, links: Links): void {
  const { tagName } = element;
  // No script is left to move a lazy loader's URLs to where they count.
  const lazyNames =
    tagName === 'img' ? (['src', 'srcset'] as const) : tagName === 'source' ? (['srcset'] as const) : [];
  const lazy = lazyNames.map((name) => {
    const typed = LAZY[name].map((holder) => attribute(element, holder)).find(Boolean);
    return { name, value: typed && relinkedValue(element, name, typed, links) };
  });
  const isReplaced = (name: string) => lazy.some((each) => each.name === name && each.value);
  element.attrs = element.attrs.flatMap((one) => {
    const value = isReplaced(one.name) ? undefined : relinkedValue(element, one.name, one.value, links);
    return value === undefined ? [] : { ...one, value };
  });
  for (const { name, value } of lazy) if (value) setValue(element, name, value);
  if (tagName === 'img' && !links.look) preferLocalImage(element);
}
