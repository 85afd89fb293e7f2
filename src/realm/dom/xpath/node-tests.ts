// https://www.w3.org/TR/xpath-10/#node-tests, with https://html.spec.whatwg.org/#interactions-with-xpath-and-xslt
import { asciiLower } from '../tree/names.ts';
import { CDATA, COMMENT, type DomElement, ELEMENT, HTML_NS, INSTRUCTION, isInHtml, TEXT } from '../tree/nodes.ts';
import { type AttributeItem, type Item, localNameOf, nameOf, namespaceOf } from './model.ts';

export type NodeTest = (item: Item) => boolean;

export const anyNode: NodeTest = () => true;

export const TYPE_TESTS = new Map<string, NodeTest>([
  ['node', anyNode],
  ['text', ({ type }) => type === TEXT || type === CDATA],
  ['comment', ({ type }) => type === COMMENT],
  ['processing-instruction', ({ type }) => type === INSTRUCTION],
]);

export const instructionTest =
  (target: string): NodeTest =>
  (item) =>
    item.type === INSTRUCTION && (target === '' || nameOf(item) === target);

/** In both name tests, the namespace is empty if the name had no prefix. */
export function elementTest(namespace: string, name: string): NodeTest {
  if (name === '*') return (item) => item.type === ELEMENT && (namespace === '' || namespaceOf(item) === namespace);
  const lower = asciiLower(name);
  return (item) => {
    if (item.type !== ELEMENT) return false;
    const element = item as DomElement;
    if (isInHtml(element))
      return (namespace === '' || namespace === HTML_NS) && asciiLower(element.localName) === lower;
    // In an HTML document, a bare name finds nothing of SVG or MathML.
    return (
      element.localName === name && namespaceOf(item) === namespace && !(namespace === '' && element.document.isHtml)
    );
  };
}

export function attributeTest(namespace: string, name: string): NodeTest {
  if (name === '*') return namespace === '' ? anyNode : (item) => namespaceOf(item) === namespace;
  const lower = asciiLower(name);
  return (item) => {
    if (namespaceOf(item) !== namespace) return false;
    const ignoresCase = namespace === '' && isInHtml((item as AttributeItem).parent as DomElement);
    return localNameOf(item) === (ignoresCase ? lower : name);
  };
}
