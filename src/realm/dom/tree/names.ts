// https://dom.spec.whatwg.org/#namespaces
import { fail } from '../../idl/exception.ts';
import { type Attribute, XML_NS, XMLNS_NS } from './nodes.ts';

const ELEMENT_NAME = /^(?:[A-Za-z][^\0\t\n\f\r />]*|[:_\x80-\uffff][\w.:\x80-\uffff-]*)$/;
const ATTRIBUTE_NAME = /^[^\0\t\n\f\r />=]+$/;
const PREFIX = /^[^\0\t\n\f\r />]+$/;
const NOT_ASCII = /[\x80-\uffff]/;

export function asciiLower(text: string): string {
  const lower = text.toLowerCase();
  return lower === text || !NOT_ASCII.test(text) ? lower : text.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

export const asciiUpper = (text: string): string =>
  NOT_ASCII.test(text) ? text.replace(/[a-z]+/g, (run) => run.toUpperCase()) : text.toUpperCase();

/** Splits on ASCII white space. */
export const tokensOf = (text: string | null): string[] => text?.match(/[^\t\n\f\r ]+/g) ?? [];

export const collapseSpace = (text: string): string => tokensOf(text).join(' ');

const invalid = (name: string) => fail('InvalidCharacterError', `'${name}' is not a valid name.`);

export const validElementName = (name: string): string => (ELEMENT_NAME.test(name) ? name : invalid(name));

export const validAttributeName = (name: string): string => (ATTRIBUTE_NAME.test(name) ? name : invalid(name));

export const namespaceArgument = (value: unknown): string | null => (value == null || value === '' ? null : `${value}`);

export function splitName(namespace: string | null, name: string, validate: (localName: string) => string) {
  const colon = name.indexOf(':');
  const prefix = colon < 0 ? null : name.slice(0, colon);
  if (prefix !== null && !PREFIX.test(prefix)) invalid(name);
  const localName = validate(name.slice(colon + 1));
  const misplaced =
    (prefix !== null && namespace === null) ||
    (prefix === 'xml' && namespace !== XML_NS) ||
    ((prefix ?? name) === 'xmlns') !== (namespace === XMLNS_NS);
  if (misplaced) fail('NamespaceError', `'${name}' cannot be in the namespace '${namespace}'.`);
  return { prefix, localName };
}

export const attributeLocalName = ({ name, namespace }: Attribute): string =>
  namespace ? name.slice(name.indexOf(':') + 1) : name;

export const attributePrefix = ({ name, namespace }: Attribute): string | null =>
  namespace && name.includes(':') ? name.slice(0, name.indexOf(':')) : null;
