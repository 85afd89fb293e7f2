// What a page's scripts have to work with. Pages that agree in this are taken to be of one page type.
import { hash } from 'node:crypto';
import type { Signature } from '../core/rendering.ts';
import type { FoundLink } from './links.ts';
import type { Resolve } from './resolve.ts';
import { hasScripts, isRunnable } from './scripts.ts';
import { anyTag } from './tags.ts';
import { isScriptUrl, TRAIT, walkTo } from './traits.ts';
import { attribute, type Element, isElement, ownText, type Parent, textOf, walk } from './tree.ts';
import type { View } from './view.ts';

const MAX_CODE_READ = 20_000;
const mayBeMount = anyTag('div section main article aside nav ul ol table tbody select');
const LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d+/g;

/** The names that code uses, without the data that it is given. An empty list counts, since it leaves code idle. */
const namesIn = (code: string) =>
  code
    .slice(0, MAX_CODE_READ)
    .replace(LITERAL, ' ')
    .match(/[a-z_$]+(?:\s{0,9}[=:(]\s{0,9}(?:\[\]|\{\}|null\b))?/gi) ?? [];

const isEmpty = ({ childNodes }: Element) =>
  childNodes.every((node) => !isElement(node) && (textOf(node) ?? '').trim().length < 20);

const isHandler = ({ name, value }: Element['attrs'][number]) =>
  name.startsWith('on') || (name === 'href' && isScriptUrl(value));

function marksOf(element: Element, resolve: Resolve): string[] {
  const { tagName, attrs } = element;
  if (tagName === 'script') {
    const src = attribute(element, 'src');
    const url = src === undefined ? undefined : resolve(src);
    return !isRunnable(element) ? [] : url ? [url.host + url.pathname] : namesIn(ownText(element));
  }
  const handlers = attrs.filter(isHandler);
  const marks = handlers.flatMap(({ value }) => namesIn(value));
  const data = attrs.filter(({ name }) => /^(?:data|hx|x|v|ng)-/.test(name)).map(({ name }) => name);
  const awaitsContent =
    mayBeMount(element) &&
    (data.length > 0 || tagName === 'tbody' || attribute(element, 'id') || attribute(element, 'class')) &&
    isEmpty(element);
  if (awaitsContent || tagName === 'button' || tagName.includes('-')) {
    marks.push(`${tagName} ${attribute(element, 'id') ?? attribute(element, 'class')} ${data}`.replace(/\d+/g, ''));
  }
  return marks;
}

const digestOf = (marks: Set<string>) => hash('sha1', [...marks].sort().join('\n'), 'base64url').slice(0, 12);

/** A page with no scripts has none. */
export function signatureOf({ root: document, resolve }: View): Signature | undefined {
  if (!hasScripts(document)) return undefined;
  const [scripts, markup] = [new Set<string>(), new Set<string>()];
  walkTo(TRAIT.script, document, (element) => {
    const { tagName, attrs } = element;
    if (attrs.length === 0 && tagName !== 'script' && tagName !== 'button') return;
    // Most hold something, and have no handler.
    const isIdle = mayBeMount(element)
      ? !isEmpty(element) && !attrs.some(isHandler)
      : !(element.tag.traits & TRAIT.script);
    if (isIdle) return;
    for (const mark of marksOf(element, resolve)) (tagName === 'script' ? scripts : markup).add(mark);
  });
  return { scripts: digestOf(scripts), markup: digestOf(markup) };
}

const splitRoute = (hash: string) => hash.replace(/^#!?\/?/, '').split(/\?(.*)/s);

/** The parameter, if any, by which the page's routes point at its own sections, as in `#/guide?id=setup`. */
export function anchorParameterOf(document: Parent, pageUrl: string, links: FoundLink[]): string | undefined {
  const routed = links.filter(({ url }) => /#.*\?/.test(url)).map(({ url }) => new URL(url));
  if (routed.length === 0) return undefined;
  const page = new URL(pageUrl);
  const [route] = splitRoute(page.hash);
  const pairs = routed
    .filter(
      ({ hash, pathname, host }) => host === page.host && pathname === page.pathname && splitRoute(hash)[0] === route,
    )
    .flatMap(({ hash }) => [...new URLSearchParams(splitRoute(hash)[1])]);
  if (pairs.length === 0) return undefined;
  const headings = new Set<string | undefined>();
  walk(document, (element) => void (/^h[1-6]$/.test(element.tagName) && headings.add(attribute(element, 'id'))));
  return pairs.find(([, value]) => headings.has(value) && /\D/.test(value))?.[0];
}
