// The URLs that a browser would load for a page or a style sheet.
import { mapCssUrls } from '../../core/css.ts';
import { adoptedSheets, type Destination, EMBEDDING, LAZY, SCRIPTED_STYLES, sourcesIn } from '../../core/resource.ts';
import { kindOfPath } from '../../core/resource-type.ts';
import { landmarksOf } from '../../extract/landmarks.ts';
import { parseMarkup } from '../../extract/parse/index.ts';
import { resolverFor } from '../../extract/resolve.ts';
import { attribute, type Element, ownText, type Parent, walk } from '../../extract/tree.ts';

export interface Reference {
  /** Without its fragment. */
  url: URL;
  destination: Destination;
}

type Note = (href: string | undefined, destination: Destination | undefined) => void;

const PRELOADED = new Map<string | undefined, Destination>([
  ['style', 'style'],
  ['script', 'script'],
  ['font', 'media'],
  ['image', 'media'],
]);

function collecting(resolve: (href: string) => URL | null | undefined, read: (note: Note) => void): Reference[] {
  const references: Reference[] = [];
  read((href, destination) => {
    const resolved = href && destination && !/^\s*(#|$)/.test(href) && resolve(href);
    if (!resolved) return;
    const url = new URL(resolved);
    url.hash = url.username = url.password = '';
    references.push({ url, destination });
  });
  return references;
}

function readCss(css: string | undefined, note: Note): void {
  mapCssUrls(css ?? '', (href, isImport) => {
    note(href, isImport ? 'style' : 'media');
    return '';
  });
}

export const referencesInCss = (css: string, base: string): Reference[] =>
  collecting(
    (href) => URL.parse(href, base),
    (note) => readCss(css, note),
  );

export const referenceTo = (href: string | undefined, base: string, destination: Destination): Reference[] =>
  collecting(
    (typed) => URL.parse(typed, base),
    (note) => note(href, destination),
  );

function destinationOfLink(link: Element): Destination | undefined {
  const rel = attribute(link, 'rel') ?? '';
  if (/\bstylesheet\b/i.test(rel)) return 'style';
  if (/\bicon\b/i.test(rel)) return 'media';
  if (/\bmodulepreload\b/i.test(rel)) return 'script';
  return /\bpreload\b/i.test(rel) ? PRELOADED.get(attribute(link, 'as')) : undefined;
}

/** By tag, the attributes that name a picture. */
const PICTURES = new Map<string, string[]>([
  ['img', ['src', ...LAZY.src, 'srcset', ...LAZY.srcset]],
  ['source', ['srcset', ...LAZY.srcset]],
  ['input', ['src']],
  ['video', ['poster']],
  ...['image', 'use', 'feImage'].map((tag): [string, string[]] => [tag, ['href']]),
  ...['body', 'table', 'tr', 'td', 'th'].map((tag): [string, string[]] => [tag, ['background']]),
]);

function readElement(element: Element, note: Note): void {
  const { tagName } = element;
  const of = (name: string) => attribute(element, name);
  if (tagName === 'link') note(of('href'), destinationOfLink(element));
  if (tagName === 'script' && of('nomodule') === undefined) note(of('src'), 'script');
  if (tagName === 'style') readCss(ownText(element), note);
  for (const name of PICTURES.get(tagName) ?? []) {
    const sources = name.endsWith('srcset') ? sourcesIn(of(name) ?? '') : [{ href: of(name) }];
    for (const { href } of sources) note(href, 'media');
  }
  const holder = EMBEDDING.get(tagName);
  const embedded = holder && of(holder);
  if (embedded && (/^image\//i.test(of('type') ?? '') || kindOfPath(embedded.replace(/[?#].*/s, '')) === 'image'))
    note(embedded, 'media');
}

function readTree(root: Parent, note: Note, isFrame = false): void {
  walk(root, (element) => {
    readElement(element, note);
    if (element.attrs.length === 0) return;
    readCss(attribute(element, 'style'), note);
    readCss(attribute(element, SCRIPTED_STYLES.rules), note);
    for (const css of adoptedSheets(attribute(element, SCRIPTED_STYLES.adopted), new Map())) readCss(css, note);
    if ('content' in element && attribute(element, 'shadowrootmode'))
      readTree(element.content as Parent, note, isFrame);
    const framed = isFrame ? undefined : attribute(element, 'srcdoc');
    if (framed) readTree(parseMarkup(framed, false), note, true);
  });
}

export function referencesInPage(markup: string, url: string, how: { encoding: string; scripted: boolean }) {
  const root = parseMarkup(markup, how.scripted);
  return collecting(resolverFor(landmarksOf(root), url, how.encoding), (note) => readTree(root, note));
}
