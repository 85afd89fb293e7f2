// The page as HTML that a parser reads back to the same text and links. Scripts can build trees that markup cannot
// express, such as a cell outside a table, and a parser would drop or move their parts. Those become plain elements.
import {
  DOCUMENT,
  type DomDocument,
  type DomElement,
  type DomNode,
  HTML_NS,
  hostOf,
  isElement,
  isTag,
  isText,
  qualifiedName,
  SVG_NS,
} from '../tree/nodes.ts';
import { templateContent } from '../tree/shadow.ts';
import { assignedNodes, isManual } from '../tree/slots.ts';
import { childElements, childrenOf, childText, firstDescendant, rootOf } from '../tree/walk.ts';
import { type Agenda, addChildren, addShadow, attributesHtml, escapeText, RAW_TEXT, VOID, writeAll } from './html.ts';

const SECTION = /^(?:thead|tbody|tfoot)$/;
const CLOSES_P =
  /^(?:address|article|aside|blockquote|center|d[dlt]|details|dialog|dir|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|li|listing|main|menu|nav|[ou]l|p|pre|search|section|summary|table|xmp|t[dhr]|tbody|thead|tfoot|caption)$/;

/** The children that the parser leaves in place in these elements. */
const CHILDREN_OF: Record<string, RegExp> = {
  table: /^(?:thead|tbody|tfoot|tr|caption|colgroup|col|script|style|template)$/,
  tbody: /^(?:tr|script|style|template)$/,
  tr: /^(?:t[dh]|script|style|template)$/,
  select: /^(?:option|optgroup|hr|script|template)$/,
  optgroup: /^(?:option|script|template)$/,
  option: /^(?:script|template)$/,
};

/** Whether a table or a select holds only what markup allows. This recurses three levels at most. */
function isRegular(element: DomElement): boolean {
  const allowed = CHILDREN_OF[SECTION.test(element.localName) ? 'tbody' : element.localName];
  return (
    !allowed ||
    childrenOf(element).every((child) => {
      if (isElement(child)) return allowed.test(child.localName) && isRegular(child);
      return element.localName === 'option' || !isText(child) || child.data.trim() === '';
    })
  );
}

interface Written {
  /** The name that each element was written with, where its children's names depend on that. */
  names: Map<DomNode | null, string>;
  /** Of the children of hosts whose slots are assigned by hand. */
  places: Map<DomNode, number>;
}

function fitsParent(name: string, element: DomElement, written: Written): boolean {
  const parent = written.names.get(element.parent) ?? '';
  switch (name) {
    case 'html':
      return element.parent?.type === DOCUMENT;
    case 'head':
    case 'body':
      return parent === 'html';
    case 'frameset':
      return (
        parent === 'frameset' ||
        (parent === 'html' && !childElements(element.parent as DomNode).some((each) => isTag(each, 'body')))
      );
    case 'table':
    case 'select':
      return isRegular(element);
    case 'thead':
    case 'tbody':
    case 'tfoot':
    case 'caption':
    case 'colgroup':
      return parent === 'table';
    case 'tr':
      return parent === 'table' || SECTION.test(parent);
    case 'td':
    case 'th':
      return parent === 'tr';
    case 'p':
      return element.first === null || firstDescendant(element, (each) => CLOSES_P.test(each.localName)) === null;
    default:
      return name !== 'plaintext';
  }
}

const SENSITIVE = /^(?:html|head|body|frameset|table|thead|tbody|tfoot|caption|colgroup|tr|td|th|select|p|plaintext)$/;

/** Keeps raw text from ending its element early, or from keeping it open. */
const sealed = (text: string, name: string) =>
  text.includes('<')
    ? text.replace(new RegExp(`<(?=/${name}${name === 'script' ? '|script' : ''})`, 'gi'), '<\\')
    : text;

/** Markup cannot say what `assign()` has given to a slot. `extract/shadow.ts` reads this attribute, and has its form. */
function assignmentOf(slot: DomElement, written: Written): string {
  const root = rootOf(slot);
  const host = hostOf(root);
  if (host === null || !isManual(root)) return '';
  if (host.first !== null && !written.places.has(host.first)) {
    let elements = 0;
    for (const child of childrenOf(host))
      written.places.set(child, isElement(child) ? 2 * elements++ + 1 : 2 * elements);
  }
  return ` data-nephila-assigned="${assignedNodes(slot)
    .map((node) => written.places.get(node))
    .join(' ')}"`;
}

/** Most of a page's elements have these names, which need none of the care below. */
const ORDINARY = /^(?:div|span|a|li|[ou]l|h[1-6]|[bi]|em|strong|code|button|label|section|svg|path)$/;

function openElement(element: DomElement, agenda: Agenda, written: Written, more: string): string {
  let name = qualifiedName(element);
  if (element.shadow === null && ORDINARY.test(name)) {
    agenda.push(`</${name}>`);
    addChildren(agenda, element);
    return `<${name}${more}${attributesHtml(element)}>`;
  }
  const lower = name.toLowerCase();
  const notes = lower === 'slot' ? more + assignmentOf(element, written) : more;
  if (!/^[a-z]/.test(lower)) name = 'span';
  else if (SENSITIVE.test(lower)) {
    name = fitsParent(lower, element, written) ? lower : 'div';
    written.names.set(element, name);
  }
  const tag = `<${name}${notes}${attributesHtml(element)}>`;
  if (element.namespace !== SVG_NS) {
    if (VOID.test(lower)) return tag;
    if (name !== 'div' && RAW_TEXT.test(lower)) return `${tag}${sealed(childText(element), lower)}</${name}>`;
    if (lower === 'textarea' || lower === 'title')
      return `${tag}${lower === 'title' ? '' : '\n'}${escapeText(childText(element))}</${name}>`;
  }
  agenda.push(`</${name}>`);
  if (lower === 'template' && element.namespace === HTML_NS) {
    addChildren(agenda, templateContent(element));
    // A template that is still one when the page is done declared no shadow root.
    return tag.replace(/ shadowrootmode="[^"]*"/, '');
  }
  addChildren(agenda, element);
  if (element.shadow !== null) addShadow(agenda, element.shadow);
  return lower === 'pre' || lower === 'listing' ? `${tag}\n` : tag;
}

/** The document as HTML, with shadow roots as `<template shadowrootmode>`, and without comments. `more` adds attributes. */
export function snapshot(document: DomDocument, more?: (element: DomElement) => string): string {
  const written: Written = { names: new Map(), places: new Map() };
  const start: Agenda = [];
  addChildren(start, document);
  const html = writeAll(start, (node, agenda) =>
    isElement(node)
      ? openElement(node, agenda, written, more?.(node) ?? '')
      : isText(node)
        ? escapeText(node.data)
        : '',
  );
  return document.quirks ? html : `<!DOCTYPE html>${html}`;
}
