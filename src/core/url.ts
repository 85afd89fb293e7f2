/** One place to visit. */
export interface CanonicalUrl {
  /** As it is sent and recorded: the page's own spelling, with a fragment only when that is a route. */
  url: string;
  /** The same for every spelling of the URL. */
  key: string;
  /** With the port, unless that is the scheme's own. */
  host: string;
}

/** Just these three, out of a task or an outcome. */
export const urlOf = ({ url, key, host }: CanonicalUrl): CanonicalUrl => ({ url, key, host });

/** RFC 1035, 2.3.4: no name in DNS is longer. Stores index URLs by their host, and rely on this. */
const MAX_HOST = 255;

export const isWebUrl = (url: URL): boolean => /^(https?|ftp):$/.test(url.protocol) && url.hostname.length <= MAX_HOST;

export const isRoute = (hash: string): boolean => hash.startsWith('#/') || hash.startsWith('#!');

/** A host as scope compares it. */
export const siteOf = (host: string): string => host.replace(/^www\./, '').replace(/\.(?=:|$)/, '');

export const isLoopback = (hostname: string): boolean =>
  /^127\.\d+\.\d+\.\d+$|^\[::1\]$|(^|\.)localhost\.?$/.test(hostname);

const TRACKING_PARAMETER =
  /^(utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|fbclid|msclkid|yclid|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|spm)(=|$)/i;
const SESSION_PARAMETER =
  /^(phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=|^s(ess(ion)?_?)?id=[\da-f]{32}$/i;
export const isSessionParameter = (parameter: string): boolean => SESSION_PARAMETER.test(parameter);
const SESSION_IN_PATH = /;jsessionid=[^/;]*|\/\(S\([a-z\d]{24}\)\)(?=\/)/gi;

/** RFC 3986, 6.2.2: an escaped unreserved character is that character, and the case of an escape means nothing. */
export function normalEscapes(text: string): string {
  if (!/[%[\]|^`{}']/.test(text)) return text;
  return text.replace(/%[\da-f]{2}|[[\]|^`{}']/gi, (match) => {
    if (match.length === 1) return `%${match.charCodeAt(0).toString(16).toUpperCase()}`;
    const character = String.fromCharCode(Number.parseInt(match.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : match.toUpperCase();
  });
}

const nameOf = (parameter: string): string => parameter.split('=', 1)[0] ?? '';

function queryKey(search: string): string {
  if (search.length <= 1) return '';
  const parameters = normalEscapes(search.slice(1))
    .replaceAll('+', '%20')
    .split('&')
    .filter((parameter) => parameter && !TRACKING_PARAMETER.test(parameter) && !SESSION_PARAMETER.test(parameter))
    // The sort is stable, so a repeated name keeps the order of its values.
    .sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  return parameters.length > 0 ? `?${parameters.join('&')}` : '';
}

/** Most URLs have one spelling only. */
const PLAIN = /^https?:\/\/[\w.-]*\w(?::\d+)?\/[\w./~-]*$/;

export function canonicalize(url: URL, { keepRoute = true } = {}): CanonicalUrl {
  const { href, host } = url;
  if (PLAIN.test(href)) return { url: href, key: href, host };
  const { protocol, pathname, search, hash } = url;
  const route = keepRoute && isRoute(hash) ? hash : '';
  const path = normalEscapes(pathname).replace(SESSION_IN_PATH, '');
  const routeKey = /^#!?\/?$/.test(route) ? '' : normalEscapes(route);
  return {
    url: `${protocol}//${host}${pathname}${search}${route}`,
    key: `${protocol}//${host.replace(/\.(?=:|$)/, '')}${path}${queryKey(search)}${routeKey}`,
    host,
  };
}

/** A fragment that is not written as a route, such as `#install` or `#tea/5`, or else ''. */
export function bareFragmentOf(url: string): string {
  const fragment = /#.+/s.exec(url)?.[0] ?? '';
  return isRoute(fragment) ? '' : fragment;
}

/** For a URL that is known to be a page's own, as a record's is. Any fragment that it has is a route. */
export function canonicalizePage(url: URL): CanonicalUrl {
  const canonical = canonicalize(url);
  const route = bareFragmentOf(url.hash);
  return route ? { ...canonical, url: canonical.url + route, key: canonical.key + normalEscapes(route) } : canonical;
}

/** For a URL that a task has come to. A bare fragment is kept only if it is that task's route. */
export const canonicalizeFor = (url: URL, { key }: Pick<CanonicalUrl, 'key'>): CanonicalUrl =>
  url.hash !== '' && key.endsWith(normalEscapes(url.hash)) ? canonicalizePage(url) : canonicalize(url);

/** A manual has thousands of links to places in the same few pages. Scripts may route by any other fragment. */
export function withoutPlace(href: string): string {
  const at = href.indexOf('#');
  return at < 0 || /^#[/!]|\?/.test(href.slice(at)) ? href : href.slice(0, at);
}

/** Without its route too, unlike `withoutPlace`. */
export const withoutFragment = (url: string): string => url.replace(/#.*/s, '');
