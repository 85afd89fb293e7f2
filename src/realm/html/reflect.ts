// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#reflect
import { tokenList } from '../dom/api/tokens.ts';
import { getAttribute, hasAttribute, removeAttribute, setAttribute, setFlag } from '../dom/tree/attributes.ts';
import { resolveUrl } from '../dom/tree/base-url.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { own } from '../idl/binding.ts';
import { accessor } from '../idl/interface.ts';

/**
 * Lists are of properties, parted by spaces. An attribute is its property in lower case, with a hyphen after `aria`,
 * unless an entry says otherwise: `htmlFor=for`.
 */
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

const readString: Read = (element, name) => getAttribute(element, name) ?? '';

function attributeOf(entry: string): string {
  const sign = entry.indexOf('=');
  if (sign >= 0) return entry.slice(sign + 1);
  return (entry.slice(0, 4) === 'aria' ? `aria-${entry.slice(4)}` : entry).toLowerCase();
}

function addOne(prototype: object, entry: string, read: Read, write: typeof writeString): void {
  const sign = entry.indexOf('=');
  let name: string | undefined;
  accessor(
    prototype,
    sign < 0 ? entry : entry.slice(0, sign),
    function () {
      name ??= attributeOf(entry);
      return read(own(this), name);
    },
    function (value) {
      name ??= attributeOf(entry);
      write(own(this), name, value);
    },
  );
}

function add(prototype: object, list: string, read: Read, write = writeString): void {
  const entries = list.split(' ');
  for (let index = 0; index < entries.length; index++) addOne(prototype, entries[index] as string, read, write);
}

export function reflect(prototype: object, reflection: Reflection): void {
  const { strings, urls, nullables, flags, tokens, numbers, keywords } = reflection;
  if (strings) add(prototype, strings, readString);
  if (urls) add(prototype, urls, urlAttribute);
  if (nullables) add(prototype, nullables, nullableAttribute, writeNullable);
  if (flags) add(prototype, flags, hasAttribute, setFlag);
  if (tokens) add(prototype, tokens, tokenList);
  if (numbers) {
    for (const [list, fallback] of Object.entries(numbers))
      add(prototype, list, (element, name) => numberAttribute(element, name, fallback), writeNumber);
  }
  if (keywords) {
    for (const [list, known] of Object.entries(keywords))
      add(prototype, list, (element, name) => keywordAttribute(element, name, known));
  }
}
