// The Document interface as the DOM standard has it. HTML's additions are mixed in.

import { styleRootMembers } from '../../css/api/sheet.ts';
import { GLOBAL_HANDLERS } from '../../events/handler-types.ts';
import { createEvent } from '../../events/kinds.ts';
import { defineHandlerProperties } from '../../events/listeners.ts';
import { htmlDocumentMembers } from '../../html/document.ts';
import { addDocumentCollections } from '../../html/document-lists.ts';
import { focusRootMembers } from '../../html/focus.ts';
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, instantiate } from '../../idl/interface.ts';
import { dictionary } from '../../idl/plain.ts';
import { definitionsByType, runReactions, tryUpgrade } from '../custom/reactions.ts';
import { parseDocument } from '../markup/parse.ts';
import { makeRange, wrapRange } from '../ranges/range.ts';
import { createNodeIterator } from '../traversal/iterator.ts';
import { createTreeWalker } from '../traversal/walker.ts';
import { DomAttr } from '../tree/attr.ts';
import { cloneNode } from '../tree/clone.ts';
import { adoptNode } from '../tree/mutate.ts';
import { asciiLower, namespaceArgument, splitName, validAttributeName, validElementName } from '../tree/names.ts';
import {
  CDATA,
  COMMENT,
  DOCTYPE,
  DOCUMENT,
  DomDocument,
  type DomElement,
  type DomNode,
  HTML_NS,
  hostOf,
  newElement,
  newFragment,
  newInstruction,
  newText,
} from '../tree/nodes.ts';
import { childrenOf, elementFrom } from '../tree/walk.ts';
import { makeObject, nodeArgument, wrap } from '../wrap.ts';
import { xpathMembers } from '../xpath/api.ts';
import { kept, searchMembers } from './collections.ts';
import { hideFromHandlers, idMembers, parentMembers } from './family.ts';
import { elementInNamespace } from './implementation.ts';

const self = own<DomDocument>;

function finishElement(element: DomElement, options: unknown): object | null {
  if (definitionsByType.size > 0) {
    const { is } = dictionary(options);
    tryUpgrade(element, is === undefined ? undefined : `${is}`);
    runReactions();
  }
  return wrap(element);
}

function movable(value: unknown): DomNode {
  const node = nodeArgument(value);
  return node.type === DOCUMENT || hostOf(node)
    ? fail('NotSupportedError', 'A document or shadow root cannot change documents.')
    : node;
}

define('Document', () => ({
  parent: 'Node',
  construct: (_, prototype) => makeObject(new DomDocument('application/xml'), prototype),
  mixins: [
    parentMembers,
    idMembers,
    searchMembers,
    xpathMembers,
    styleRootMembers,
    focusRootMembers,
    htmlDocumentMembers,
  ],
  statics: { parseHTMLUnsafe: (markup: unknown) => wrap(parseDocument(`${markup}`, 'text/html')) },
  finish(prototype) {
    addDocumentCollections(prototype);
    defineHandlerProperties(prototype, [
      ...GLOBAL_HANDLERS,
      'onreadystatechange',
      'onvisibilitychange',
      'onfullscreenchange',
    ]);
    hideFromHandlers(prototype);
  },
  members: {
    get implementation() {
      return kept(self(this), 'implementation', (document) => instantiate('DOMImplementation', { document }));
    },
    get URL() {
      return self(this).url;
    },
    get documentURI() {
      return self(this).url;
    },
    get compatMode() {
      return self(this).quirks ? 'BackCompat' : 'CSS1Compat';
    },
    get characterSet() {
      return self(this).encoding;
    },
    get charset() {
      return self(this).encoding;
    },
    set charset(_: unknown) {},
    get inputEncoding() {
      return self(this).encoding;
    },
    get contentType() {
      return self(this).contentType;
    },
    get doctype() {
      return wrap(childrenOf(self(this)).find(({ type }) => type === DOCTYPE) ?? null);
    },
    get documentElement() {
      return wrap(elementFrom(self(this).first));
    },
    createElement(value: unknown, options?: unknown) {
      const document = self(this);
      const name = validElementName(`${value}`);
      const namespace = document.isHtml || document.contentType === 'application/xhtml+xml' ? HTML_NS : null;
      return finishElement(newElement(document, document.isHtml ? asciiLower(name) : name, namespace), options);
    },
    createElementNS(namespace: unknown, name: unknown, options?: unknown) {
      return finishElement(elementInNamespace(self(this), namespace, name), options);
    },
    createDocumentFragment() {
      return wrap(newFragment(self(this)));
    },
    createTextNode(data: unknown) {
      return wrap(newText(self(this), `${data}`));
    },
    createComment(data: unknown) {
      return wrap(newText(self(this), `${data}`, COMMENT));
    },
    createCDATASection(data: unknown) {
      if (self(this).isHtml) fail('NotSupportedError', 'An HTML document cannot have CDATA sections.');
      return wrap(newText(self(this), `${data}`, CDATA));
    },
    createProcessingInstruction(target: unknown, data: unknown) {
      return wrap(newInstruction(self(this), validElementName(`${target}`), `${data}`));
    },
    createAttribute(value: unknown) {
      const name = validAttributeName(`${value}`);
      return wrap(new DomAttr(self(this), { name: self(this).isHtml ? asciiLower(name) : name, value: '' }));
    },
    createAttributeNS(uri: unknown, name: unknown) {
      const namespace = namespaceArgument(uri);
      splitName(namespace, `${name}`, validAttributeName);
      return wrap(new DomAttr(self(this), { name: `${name}`, value: '', namespace: namespace ?? undefined }));
    },
    importNode(node: unknown, deep?: unknown) {
      return wrap(cloneNode(movable(node), !!deep && !dictionary(deep).selfOnly, self(this)));
    },
    adoptNode(node: unknown) {
      adoptNode(movable(node), self(this));
      return node;
    },
    createEvent: (kind: unknown) => createEvent(`${kind}`),
    createTreeWalker,
    createNodeIterator,
    createRange() {
      return wrapRange(makeRange(self(this)));
    },
  },
}));

define('HTMLDocument', () => ({ parent: 'Document' }));
define('XMLDocument', () => ({ parent: 'Document' }));
