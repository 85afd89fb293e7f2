// https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments
import {
  COMMENT,
  DOCTYPE,
  type DomDoctype,
  type DomElement,
  type DomFragment,
  type DomInstruction,
  type DomNode,
  type DomText,
  HTML_NS,
  INSTRUCTION,
  isElement,
  isText,
  qualifiedName,
} from '../tree/nodes.ts';
import { contentOf } from '../tree/shadow.ts';

export const VOID =
  /^(?:area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
export const RAW_TEXT = /^(?:style|script|xmp|iframe|noembed|noframes|noscript|plaintext)$/;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\xa0': '&nbsp;' };
const entity = (character: string) => ENTITIES[character] as string;

export const escapeText = (text: string): string =>
  /[&<>\xa0]/.test(text) ? text.replace(/[&<>\xa0]/g, entity) : text;
export const escapeValue = (text: string): string =>
  /[&<>"\xa0]/.test(text) ? text.replace(/[&<>"\xa0]/g, entity) : text;

export function attributesHtml({ attributes }: DomElement): string {
  let html = '';
  for (let index = 0; index < attributes.length; index++) {
    const { name, value } = attributes[index] as DomElement['attributes'][0];
    html += ` ${name}="${escapeValue(value)}"`;
  }
  return html;
}

/** What is still to be written, last first: markup as it stands, or nodes. */
export type Agenda = (string | DomNode)[];

export function addChildren(agenda: Agenda, parent: DomNode): void {
  for (let child = parent.last; child !== null; child = child.previous) agenda.push(child);
}

/** Writes out an agenda. `open` returns the start of a node's markup, and adds the rest of it to the agenda. */
export function writeAll(agenda: Agenda, open: (node: DomNode, agenda: Agenda) => string): string {
  let markup = '';
  for (let item = agenda.pop(); item !== undefined; item = agenda.pop())
    markup += typeof item === 'string' ? item : open(item, agenda);
  return markup;
}

export function addShadow(agenda: Agenda, shadow: DomFragment, flags = ''): void {
  agenda.push('</template>');
  addChildren(agenda, shadow);
  agenda.push(`<template shadowrootmode="${shadow.options?.mode}"${flags}>`);
}

function leafHtml(node: DomNode): string {
  if (isText(node)) {
    const parent = node.parent as DomElement | null;
    const isRaw =
      parent?.namespace === HTML_NS &&
      RAW_TEXT.test(parent.localName) &&
      (parent.localName !== 'noscript' || node.document.window !== null);
    return isRaw ? node.data : escapeText(node.data);
  }
  if (node.type === COMMENT) return `<!--${(node as DomText).data}-->`;
  if (node.type === INSTRUCTION) return `<?${(node as DomInstruction).target} ${(node as DomText).data}?>`;
  return node.type === DOCTYPE ? `<!DOCTYPE ${(node as DomDoctype).name}>` : '';
}

export function toHtml(root: DomNode, withRoot: boolean, showsShadow?: (shadow: DomFragment) => boolean): string {
  const addContent = (agenda: Agenda, node: DomNode) => {
    addChildren(agenda, contentOf(node));
    const { shadow } = node as DomElement;
    if (shadow && showsShadow?.(shadow))
      addShadow(agenda, shadow, shadow.options?.serializable ? ' shadowrootserializable=""' : '');
  };
  const start: Agenda = [];
  if (withRoot) start.push(root);
  else if (!isVoid(root)) addContent(start, root);
  return writeAll(start, (node, agenda) => {
    if (!isElement(node)) return leafHtml(node);
    const name = qualifiedName(node);
    if (!isVoid(node)) {
      agenda.push(`</${name}>`);
      addContent(agenda, node);
    }
    return `<${name}${attributesHtml(node)}>`;
  });
}

export const isVoid = (node: DomNode): boolean =>
  isElement(node) && node.namespace === HTML_NS && VOID.test(node.localName);
