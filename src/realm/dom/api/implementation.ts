// `document.implementation`, which makes documents that have no window.
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { insertNode } from '../tree/mutate.ts';
import { namespaceArgument, splitName, validElementName } from '../tree/names.ts';
import {
  DomDocument,
  type DomElement,
  type DomNode,
  HTML_NS,
  newDoctype,
  newElement,
  newText,
  SVG_NS,
} from '../tree/nodes.ts';
import { nodeArgument, wrap } from '../wrap.ts';

export function elementInNamespace(document: DomDocument, uri: unknown, name: unknown): DomElement {
  const namespace = namespaceArgument(uri);
  const { prefix, localName } = splitName(namespace, `${name}`, validElementName);
  const element = newElement(document, localName, namespace);
  element.prefix = prefix;
  return element;
}

define('DOMImplementation', () => ({
  members: {
    hasFeature: () => true,
    createDocumentType(name: unknown, publicId: unknown, systemId: unknown) {
      return wrap(newDoctype(own<{ document: DomDocument }>(this).document, `${name}`, `${publicId}`, `${systemId}`));
    },
    createDocument(namespace: unknown, name: unknown, doctype?: unknown) {
      const type =
        namespace === HTML_NS ? 'application/xhtml+xml' : namespace === SVG_NS ? 'image/svg+xml' : 'application/xml';
      const document = new DomDocument(type);
      if (doctype != null) insertNode(document, nodeArgument(doctype));
      if (name !== null && name !== '') insertNode(document, elementInNamespace(document, namespace, name));
      return wrap(document);
    },
    createHTMLDocument(title?: unknown) {
      const document = new DomDocument();
      const add = (parent: DomNode, name: string) => {
        insertNode(parent, newElement(document, name, HTML_NS));
        return parent.last as DomNode;
      };
      insertNode(document, newDoctype(document, 'html'));
      const html = add(document, 'html');
      const head = add(html, 'head');
      if (title !== undefined) insertNode(add(head, 'title'), newText(document, `${title}`));
      add(html, 'body');
      return wrap(document);
    },
  },
}));
