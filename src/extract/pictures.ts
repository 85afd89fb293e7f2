// What tells one picture, film, frame or download from another without fetching it.
import { hash } from 'node:crypto';
import { keyOfLine } from '../core/lines.ts';
import { canonicalize } from '../core/url.ts';
import { isNow } from '../core/volatile.ts';
import type { Resolve } from './resolve.ts';
import { anyTag } from './tags.ts';
import { attribute, type Element, isElement, walk } from './tree.ts';

const isEmbedding = anyTag('img video audio source iframe frame embed object image');
/** A lazy loader keeps the real URL in an attribute of its own, and a placeholder in `src`. */
const SOURCE = /^(?:data-[\w-]*(?:src|srcset|original|bg|background|image)|src|srcset|poster|data|href)$/;
const BACKGROUND = /background[^;]{0,200}?url\(\s*['"]?([^'")]+)/i;
const MEDIA_FILE = /\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?|mp[34]|m4[av]|webm|og[gv]|mov|wav|flac)$/i;
const DOWNLOAD_FILE =
  /\.(?:pdf|epub|rtf|txt|csv|tsv|(?:doc|xls|ppt)x?|od[tsp]|zip|[7gx]z|bz2|tgz|tar|rar|iso|exe|msi|dmg|pkg|deb|rpm|apk|jar|whl|bin|gpx|kml|stl|dwg)$/i;
const DOWNLOAD_SCRIPT = /(?:^|[/_-])(?:download|attachment|getfile)s?(?:\.\w+$|\/.*\d|$)/i;
/** Most links lead to such a URL, which none of the three above matches. */
const PLAIN_PAGE = /^(?![^#]*(?:download|attachment|getfile))[^?#]*(?:\.html?|\/)(?:[?#]|$)/i;
/** These only get past a cache. */
const CACHE_PARAMETER = /^(?:(?:_|cb|cache\w*|nocache)=|(?:\w+=)?0\.\d{8,}$)/i;
const SIGNATURE = /^(?:sig(?:nature)?|expires|x-(?:amz|goog)-[\w-]+)=/i;
/** Beside a file's name these only grant access. Given to a script, they may be what names the picture. */
const TOKEN = /^(?:rand(?:om)?|rnd|nonce|token)=/i;
const TIMESTAMP = /(?<=[?&=])1\d{9}(?:\d{3})?(?=[& ]|$)/g;

const GADGET = /captcha|\/(?:counter|pixel|beacon)(?:\.\w+)?\?/i;
const ADVERT_NAME = /(?:^|[/._-])(?:ads?|adverts?|adserver|pagead|banners?\d*)[/._?-]/i;
const ADVERT_SIZE = /^(?:468x60|728x90|970x(?:90|250)|300x(?:250|600)|336x280|320x50|1[26]0x600|88x31)$/;

const shortHash = (text: string) => hash('sha1', text).slice(0, 16);

function lastingParameters(path: string, query: string): string[] {
  const parameters = query.split('&').filter((parameter) => parameter && !CACHE_PARAMETER.test(parameter));
  const unsigned = parameters.filter((parameter) => !SIGNATURE.test(parameter));
  if (!MEDIA_FILE.test(path) && !DOWNLOAD_FILE.test(path))
    return unsigned.length > 0 || /\d/.test(path) ? unsigned : parameters;
  const isSigned = unsigned.length < parameters.length;
  return unsigned.filter(
    (parameter) => !TOKEN.test(parameter) && !(isSigned && `&${parameter}`.search(TIMESTAMP) >= 0),
  );
}

function nameOf(source: string, resolve: Resolve, host: string): string | undefined {
  if (source.startsWith('data:')) return shortHash(source);
  const url = resolve(source);
  if (!url) return undefined;
  const [place = '', query] = canonicalize(url).key.split('?');
  // A mirror has its own copy of each picture.
  const path = url.host === host ? place.slice(place.indexOf('/', 8)) : place;
  const parameters = query ? lastingParameters(url.pathname, query) : [];
  return parameters.length > 0 ? `${path}?${parameters.join('&')}` : path;
}

/** A picture's name less the time of the visit. Any other time may say which picture it is. */
export const steadyPicture = (picture: string, servedAt: number): string =>
  picture.includes('?') ? picture.replace(TIMESTAMP, (time) => (isNow(time, servedAt) ? '' : time)) : picture;

/** Names the file that a link offers, if it does. */
export function downloadOf(link: Element, resolve: Resolve, host: string): string | undefined {
  const href = attribute(link, 'href');
  if (!href || href.startsWith('#')) return undefined;
  if (attribute(link, 'download') === undefined && PLAIN_PAGE.test(resolve.href(href) ?? '')) return undefined;
  const path = resolve(href)?.pathname ?? '';
  // A file's name is enough, and its query may hold a session id.
  if (DOWNLOAD_FILE.test(path) || MEDIA_FILE.test(path)) return nameOf(href, resolve, host)?.split('?', 1)[0];
  const isOffered = DOWNLOAD_SCRIPT.test(path) || attribute(link, 'download') !== undefined;
  return isOffered ? nameOf(href, resolve, host) : undefined;
}

/** Ids and references are left out, since they are often made up for each showing. */
function drawingIn(svg: Element): string {
  let shapes = '';
  walk(svg, ({ attrs }) => {
    for (const { name, value } of attrs) if (!/id$|^aria-/.test(name) && !value.includes('#', 1)) shapes += `${value} `;
    return true;
  });
  return shortHash(shapes);
}

export const mayShowPicture = (element: Element): boolean =>
  isEmbedding(element) || element.tagName === 'svg' || attribute(element, 'style') !== undefined;

/** Names what an element shows besides text, if anything. `host` is the page's. */
export function pictureOf(element: Element, resolve: Resolve, host: string): string | undefined {
  if (element.tagName === 'svg') return drawingIn(element);
  if (!isEmbedding(element)) {
    const style = attribute(element, 'style');
    const source = style && BACKGROUND.exec(style)?.[1];
    return source && nameOf(source, resolve, host);
  }
  if (attribute(element, 'width') === '1') return undefined;
  const names = element.attrs.flatMap(({ name, value }) => {
    if (name === 'alt') return keyOfLine(value).toString(36);
    if (name === 'srcdoc') return shortHash(value);
    const source = SOURCE.test(name) && (name.endsWith('srcset') ? value.trim().split(/\s/, 1)[0] : value.trim());
    return (source && nameOf(source, resolve, host)) || [];
  });
  return names.join(' ') || undefined;
}

function leadsToSponsor({ parentNode: link }: Element, resolve: Resolve, host: string): boolean {
  if (!link || !isElement(link) || link.tagName !== 'a') return false;
  const url = resolve(attribute(link, 'href') ?? '');
  const isAway = url !== undefined && url.host !== host && !MEDIA_FILE.test(url.pathname);
  return isAway || /\bsponsored\b/i.test(attribute(link, 'rel') ?? '');
}

/** Whether it is an advert, a counter or a captcha. A name is not enough: `/ads/1.jpg` may show what is for sale. */
export function isSitePicture(element: Element, picture: string, resolve: Resolve, host: string): boolean {
  if (GADGET.test(picture)) return true;
  if (!ADVERT_NAME.test(picture)) return false;
  const size = `${attribute(element, 'width')}x${attribute(element, 'height')}`;
  return element.tagName === 'iframe' || ADVERT_SIZE.test(size) || leadsToSponsor(element, resolve, host);
}
