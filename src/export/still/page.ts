// A page that stands still: in UTF-8, without its scripts, and with links that work from a disk.
import {
  defaultTreeAdapter as adapter,
  html,
  parseFragment,
  serialize,
  type DefaultTreeAdapterTypes as Tree,
} from 'parse5';
import { EMBEDDING } from '../../core/resource.ts';
import type { Relink } from '../folder/pages.ts';
import type { PageTree } from '../job.ts';
import { fragmentOf, type Look, symbolIn } from './look.ts';
import { writeScriptedStyles } from './styles.ts';
import { attribute, childNamed, setValue } from './tree.ts';
import { isLocal, type Links, relinkAttributes, relinkedCss, urlFor } from './urls.ts';

/** The browser enforces this, so a script stays inert even if odd markup carries it past the cleaning. */
const POLICY = "script-src 'none'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-src 'self' file:";
const OFFLINE_POLICY = `${POLICY}; default-src 'self' file: data: 'unsafe-inline'`;
/** The tree has no doctype, only the mode of layout that it chose. None at all chooses quirks mode. */
const DOCTYPES: Record<string, string> = {
  'no-quirks': '<!DOCTYPE html>',
  'limited-quirks': '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN">',
};
const MAX_SYMBOLS = { kinds: 300, characters: 10_000_000 };
/** The text of these is written with no escapes, as is a `<` in an attribute. */
const RAW_TEXT = /^(style|xmp|iframe|noembed|noframes|plaintext)$/;

interface Context extends PageTree, Links {
  /** The icons that the page takes from other files, by their URL, and the room that is left for them. */
  symbols?: { markup: Map<string, string | undefined>; room: number };
  isFrame?: boolean;
}

/** A refresh is kept only if it leads on to another file of the mirror. */
function keepsRefresh(meta: Tree.Element, context: Context): boolean {
  const [, seconds, href] =
    /^\s*(\d+)[\d.]*[\s;,]+(?:url\s*=\s*)?["']?([^"']+)/i.exec(attribute(meta, 'content') ?? '') ?? [];
  const target = href && urlFor(href, context);
  setValue(meta, 'content', `${seconds}; url=${target}`);
  return isLocal(target) && target !== urlFor('', context);
}

function isKept(element: Tree.Element, context: Context): boolean {
  switch (element.tagName) {
    case 'script':
      return false;
    case 'noscript':
      return !context.scripted;
    case 'link':
      return /\b(stylesheet|icon|canonical|alternate)\b/i.test(attribute(element, 'rel') ?? '');
    case 'input':
      // These are where a page keeps a visitor's tokens.
      return attribute(element, 'type')?.toLowerCase() !== 'hidden';
    case 'meta': {
      const header = attribute(element, 'http-equiv')?.toLowerCase();
      if (header === 'refresh') return keepsRefresh(element, context);
      return (
        header === undefined &&
        attribute(element, 'charset') === undefined &&
        !/[cx]srf/i.test(attribute(element, 'name') ?? '')
      );
    }
    default:
      return true;
  }
}

/** As an image, an SVG file runs no script and loads nothing. */
function showAsImage(element: Tree.Element, { look, resolve }: Context): void {
  const holder = EMBEDDING.get(element.tagName);
  const href = holder && attribute(element, holder);
  if (!href || !look?.locate(resolve(href)?.href ?? '', {})) return;
  Object.assign(element, { tagName: 'img', nodeName: 'img', childNodes: [] });
  setValue(element, holder);
  setValue(element, 'src', href);
}

/** A frame's own markup is a page like any other. One within it is left empty. */
function cleanFrame(frame: Tree.Element, context: Context): void {
  const markup = attribute(frame, 'srcdoc');
  if (markup === undefined) return;
  const root = context.parse(context.isFrame ? '' : markup);
  clean(root, { ...context, scripted: false, isFrame: true });
  setValue(frame, 'srcdoc', serialize(root));
}

/** Misnested markup can make a browser read text as tags, and the policy stops no refresh. A word joiner does not show. */
function defuse(element: Tree.Element): void {
  const inert = (text: string) => text.replace(/<(?=meta|link|iframe)/gi, '<\u2060');
  for (const each of element.attrs) if (each.name !== 'srcdoc') each.value = inert(each.value);
  if (!RAW_TEXT.test(element.tagName)) return;
  for (const node of element.childNodes) if (adapter.isTextNode(node)) node.value = inert(node.value);
}

function cleanElement(element: Tree.Element, context: Context): void {
  showAsImage(element, context);
  cleanFrame(element, context);
  const { tagName } = element;
  if (tagName === 'base') setValue(element, 'href');
  relinkAttributes(element, context);
  const [first] = element.childNodes;
  if (first && adapter.isTextNode(first)) {
    if (tagName === 'style') first.value = relinkedCss(first.value, context);
    // The parser drops a line break that opens these, and the serializer does not put one back.
    if (/^(pre|textarea|listing)$/.test(tagName) && first.value.startsWith('\n')) first.value = `\n${first.value}`;
  }
  defuse(element);
  clean('content' in element ? (element as Tree.Template).content : element, context);
}

/** A browser lets `<use>` reach no other file on a disk, so the icon is put beside it. */
function definitionsFor(use: Tree.Element, context: Context): Tree.ChildNode[] {
  const { look, resolve, symbols } = context;
  const typed = attribute(use, 'href') ?? '';
  const href = /^[^#]+#./.test(typed) ? resolve(typed)?.href : undefined;
  if (!href || !look || !symbols) return [];
  if (!symbols.markup.has(href) && symbols.markup.size < MAX_SYMBOLS.kinds)
    symbols.markup.set(href, symbolIn(look.svgAt(href) ?? '', fragmentOf(typed).slice(1)));
  const markup = symbols.markup.get(href) ?? '';
  symbols.room -= markup.length;
  const found = markup && symbols.room >= 0 && childNamed(parseFragment(`<svg><defs>${markup}</defs></svg>`), 'svg');
  setValue(use, 'href', found ? fragmentOf(typed) : undefined);
  if (!found) return [];
  clean(found, { ...context, symbols: undefined });
  return found.childNodes;
}

function clean(parent: Tree.ParentNode, context: Context): void {
  parent.childNodes = parent.childNodes.flatMap((node) => {
    if (!adapter.isElementNode(node)) return adapter.isCommentNode(node) ? [] : node;
    if (!isKept(node, context)) return [];
    const definitions = node.tagName === 'use' ? definitionsFor(node, context) : [];
    cleanElement(node, context);
    // No script will run, so what stands in for scripts is shown.
    return node.tagName === 'noscript' ? node.childNodes : [...definitions, node];
  });
  for (const node of parent.childNodes) node.parentNode = parent;
}

/** With its `look`, it loads nothing from the web. */
export function stillPage(page: PageTree, relink: Relink, look?: Look): string {
  const { root } = page;
  if (page.scripted) writeScriptedStyles(root);
  clean(root, { ...page, relink, look, symbols: { markup: new Map(), room: MAX_SYMBOLS.characters } });
  const meta = (values: Record<string, string>) =>
    adapter.createElement(
      'meta',
      html.NS.HTML,
      Object.entries(values).map(([name, value]) => ({ name, value })),
    );
  const policy = meta({ 'http-equiv': 'Content-Security-Policy', content: look ? OFFLINE_POLICY : POLICY });
  const head = childNamed(childNamed(root, 'html'), 'head');
  if (head) head.childNodes = [meta({ charset: 'utf-8' }), policy, ...head.childNodes];
  return (DOCTYPES['mode' in root ? root.mode : ''] ?? '') + serialize(root);
}
