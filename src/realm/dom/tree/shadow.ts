// Trees that hang off an element without being its children: shadow roots and templates' contents.
import { fail } from '../../idl/exception.ts';
import { isCustomName } from '../custom/reactions.ts';
import { getAttribute, hasAttribute } from './attributes.ts';
import { insertNode, replaceChildren } from './mutate.ts';
import {
  attachment,
  DomDocument,
  type DomElement,
  type DomFragment,
  type DomNode,
  HTML_NS,
  isElement,
  isTag,
  newFragment,
  type ShadowOptions,
} from './nodes.ts';
import { forgetExtent, stateChanged, versions } from './versions.ts';

const HOSTS = /^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

const canHost = ({ namespace, localName }: DomElement) =>
  namespace === HTML_NS && (HOSTS.test(localName) || isCustomName(localName));

export function attachShadow(host: DomElement, options: ShadowOptions): DomFragment {
  if (!canHost(host)) fail('NotSupportedError', 'This element does not support attachShadow.');
  if (host.shadow === null) {
    host.shadow = newFragment(host.document);
    host.shadow.host = host;
    host.shadow.connected = host.connected;
  } else if (host.shadow.options?.declarative && host.shadow.options.mode === options.mode) {
    replaceChildren(host.shadow, null);
  } else fail('NotSupportedError', 'This element already hosts a shadow tree.');
  host.shadow.options = options;
  versions.shadows++;
  host.ancestry = null;
  forgetExtent(host);
  stateChanged();
  return host.shadow;
}

const inertDocument = attachment((document: DomDocument) =>
  document.window === null ? document : new DomDocument(document.isHtml ? 'text/html' : 'application/xml'),
);

export const templateContent = attachment((template) => newFragment(inertDocument(template.document)));

/** Where the node's markup keeps its children. */
export const contentOf = (node: DomNode): DomNode =>
  isTag(node, 'template') ? templateContent(node as DomElement) : node;

/**
 * Use in place of `insertNode` for a `<template>` in a page's own markup. Returns where its children go: its content,
 * or the parent's new shadow root if it declares one.
 */
export function insertParsedTemplate(parent: DomNode, template: DomElement): DomFragment {
  const shadow = declaredShadow(parent, template);
  if (shadow === null) insertNode(parent, template);
  return shadow ?? templateContent(template);
}

/** Attaches the empty shadow root that a template declares, if it does and its parent can have one. */
export function declaredShadow(parent: DomNode, template: DomElement): DomFragment | null {
  const mode = getAttribute(template, 'shadowrootmode')?.toLowerCase();
  if ((mode !== 'open' && mode !== 'closed') || !isElement(parent) || parent.shadow || !canHost(parent)) return null;
  return attachShadow(parent, {
    mode,
    declarative: true,
    clonable: hasAttribute(template, 'shadowrootclonable'),
    serializable: hasAttribute(template, 'shadowrootserializable'),
    delegatesFocus: hasAttribute(template, 'shadowrootdelegatesfocus'),
  });
}
