// The document's collections, and its old names for the body's colours.
import { collection } from '../dom/api/collections.ts';
import { getAttribute, hasAttribute, setAttribute } from '../dom/tree/attributes.ts';
import { liveDescendants } from '../dom/tree/live.ts';
import { type DomDocument, type DomElement, isTag } from '../dom/tree/nodes.ts';
import { bodyOf } from '../dom/tree/walk.ts';
import { own } from '../idl/binding.ts';
import { accessor } from '../idl/interface.ts';

const self = own<DomDocument>;

const COLLECTIONS: Record<string, (element: DomElement) => boolean> = {
  forms: (element) => isTag(element, 'form'),
  images: (element) => isTag(element, 'img'),
  scripts: (element) => isTag(element, 'script'),
  embeds: (element) => isTag(element, 'embed'),
  plugins: (element) => isTag(element, 'embed'),
  applets: () => false,
  links: (element) => (isTag(element, 'a') || isTag(element, 'area')) && hasAttribute(element, 'href'),
  anchors: (element) => isTag(element, 'a') && hasAttribute(element, 'name'),
};

/** Attributes of the body, by the document's names for them. */
const COLORS = { bgColor: 'bgcolor', fgColor: 'text', linkColor: 'link', vlinkColor: 'vlink', alinkColor: 'alink' };

export function addDocumentCollections(prototype: object): void {
  for (const [property, name] of Object.entries(COLORS)) {
    function read(this: object) {
      const body = bodyOf(self(this));
      return (body && getAttribute(body, name)) ?? '';
    }
    accessor(prototype, property, read, function (value) {
      const body = bodyOf(self(this));
      if (body) setAttribute(body, name, `${value}`);
    });
  }
  for (const [name, test] of Object.entries(COLLECTIONS)) {
    accessor(prototype, name, function () {
      return collection(self(this), name, (document) => liveDescendants(document, 'matching', test));
    });
  }
}
