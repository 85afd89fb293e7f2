// Markup into nodes, through the environment's parsers.
import { bind, create } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define } from '../../idl/interface.ts';
import { tryUpgradeTree } from '../custom/reactions.ts';
import { environment } from '../environment.ts';
import { firstDocument } from '../tree/first-document.ts';
import { insertNode, insertText, removeNode, replaceChildren, replaceNode, replaceWithText } from '../tree/mutate.ts';
import {
  DOCUMENT,
  DomDocument,
  type DomElement,
  type DomFragment,
  type DomNode,
  HTML_NS,
  hostOf,
  isElement,
  isTag,
  newElement,
  newFragment,
} from '../tree/nodes.ts';
import { contentOf, declaredShadow, templateContent } from '../tree/shadow.ts';
import { descendants, elementFrom } from '../tree/walk.ts';
import { nodeArgument, wrap } from '../wrap.ts';
import { toXml } from './xml.ts';

export function parseFragment(markup: string, context: DomElement, document = context.document): DomFragment {
  const fragment = newFragment(document);
  environment.parseFragment(markup, context, fragment);
  tryUpgradeTree(fragment);
  return fragment;
}

/** The context for markup that goes beside other children of `parent`. */
export const contextIn = (parent: DomNode): DomElement =>
  isElement(parent) && !isTag(parent, 'html') ? parent : newElement(parent.document, 'body', HTML_NS);

/** In these, even text without markup is not simply one text node. */
const RESHAPES_TEXT = /^(?:html|frameset|colgroup)$/;

/** Whether parsing would give back the same text, and nothing else. */
export const isPlainText = (markup: string, context: DomElement): boolean =>
  !/[<&\r\0]/.test(markup) && !RESHAPES_TEXT.test(context.localName);

export function setInnerMarkup(node: DomNode, markup: string): void {
  const context = hostOf(node) ?? (node as DomElement);
  const content = contentOf(node);
  if (isPlainText(markup, context)) replaceWithText(content, markup);
  else replaceChildren(content, parseFragment(markup, context, content.document));
}

/** `setHTMLUnsafe`, which also honours declarative shadow roots. */
export function setMarkupWithShadows(node: DomNode, markup: string): void {
  setInnerMarkup(node, markup);
  const roots = [contentOf(node)];
  for (let root = roots.pop(); root; root = roots.pop()) {
    for (const template of descendants(root, (each) => isTag(each, 'template') && each.parent !== root)) {
      const shadow = declaredShadow(template.parent as DomNode, template);
      if (shadow === null) continue;
      removeNode(template);
      insertNode(shadow, templateContent(template));
      roots.push(shadow);
    }
  }
}

export function setOuterMarkup(element: DomElement, markup: string): void {
  const { parent } = element;
  if (parent === null) return;
  if (parent.type === DOCUMENT) fail('NoModificationAllowedError', "This element's parent is the document.");
  replaceNode(parent, element, parseFragment(markup, isElement(parent) ? parent : contextIn(parent)));
}

export function parseDocument(markup: string, type: string): DomDocument {
  if (!/^(?:text\/(?:html|xml)|application\/(?:xhtml\+)?xml|image\/svg\+xml)$/.test(type)) {
    throw new TypeError(`'${type}' is not a type that DOMParser supports.`);
  }
  const document = new DomDocument(type, firstDocument.url);
  if (document.isHtml) environment.parseDocument(markup, document);
  const problem = document.isHtml ? undefined : environment.parseXml(markup, document);
  if (problem !== undefined) {
    const report = newElement(document, 'parsererror', HTML_NS);
    insertText(report, problem);
    const root = elementFrom(document.first);
    insertNode(root ?? document, report, root?.first);
  }
  return document;
}

const stateless = (_: unknown[], prototype: object) => bind(create(prototype), {});

define('DOMParser', () => ({
  construct: stateless,
  members: { parseFromString: (markup: unknown, type: unknown) => wrap(parseDocument(`${markup}`, `${type}`)) },
}));

define('XMLSerializer', () => ({
  construct: stateless,
  members: { serializeToString: (node: unknown) => toXml(nodeArgument(node), true) },
}));
