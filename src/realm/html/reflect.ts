// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#reflect
import { tokenList } from '../dom/api/tokens.ts';
import { getAttribute, hasAttribute, removeAttribute, setAttribute, setFlag } from '../dom/tree/attributes.ts';
import { resolveUrl } from '../dom/tree/base-url.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { own } from '../idl/binding.ts';
import { accessor } from '../idl/interface.ts';

/** Lists are of properties, parted by spaces. `htmlFor=for` names an attribute other than the property in lower case. */
export interface Reflection {
  strings?: string;
  urls?: string;
  /** Null while the attribute is missing. */
  nullables?: string;
  flags?: string;
  tokens?: string;
  /** With the value when the attribute is missing or invalid. */
  numbers?: Record<string, number>;
  /** The known values, parted by `|`. The first stands for any other. */
  keywords?: Record<string, string>;
}

type Read = (element: DomElement, attribute: string) => unknown;

export function numberAttribute(element: DomElement, name: string, fallback: number): number {
  const value = Number.parseInt(getAttribute(element, name) ?? '', 10);
  return Number.isNaN(value) ? fallback : value;
}

export function urlAttribute(element: DomElement, name: string): string {
  const value = getAttribute(element, name);
  return value === null ? '' : (resolveUrl(element, value)?.href ?? value);
}

function nullableAttribute(element: DomElement, name: string): string | null {
  const value = getAttribute(element, name);
  return name === 'crossorigin' && value !== null
    ? keywordAttribute(element, name, 'anonymous|use-credentials')
    : value;
}

export function keywordAttribute(element: DomElement, name: string, known: string): string {
  const keywords = known.split('|');
  const value = getAttribute(element, name)?.toLowerCase() ?? '';
  return keywords.includes(value) ? value : (keywords[0] as string);
}

const writeString = (element: DomElement, name: string, value: unknown) => setAttribute(element, name, `${value}`);
const writeNullable = (element: DomElement, name: string, value: unknown) =>
  value == null ? removeAttribute(element, name) : writeString(element, name, value);
const writeNumber = (element: DomElement, name: string, value: unknown) =>
  setAttribute(element, name, `${Number(value) | 0}`);

export function reflect(
  prototype: object,
  { strings, urls, nullables, flags, tokens, numbers = {}, keywords = {} }: Reflection,
): void {
  function add(list: string | undefined, read: Read, write = writeString) {
    for (const entry of list?.split(' ') ?? []) {
      const [property = '', name = property.toLowerCase()] = entry.split('=');
      accessor(
        prototype,
        property,
        function () {
          return read(own(this), name);
        },
        function (value) {
          write(own(this), name, value);
        },
      );
    }
  }
  add(strings, (element, name) => getAttribute(element, name) ?? '');
  add(urls, urlAttribute);
  add(nullables, nullableAttribute, writeNullable);
  add(flags, hasAttribute, setFlag);
  add(tokens, tokenList);
  for (const [entry, fallback] of Object.entries(numbers))
    add(entry, (element, name) => numberAttribute(element, name, fallback), writeNumber);
  for (const [entry, known] of Object.entries(keywords))
    add(entry, (element, name) => keywordAttribute(element, name, known));
}
