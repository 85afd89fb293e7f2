import { host } from '../runtime/bridge.ts';
import { published } from '../runtime/globals.ts';
import { percentDecode } from './bytes.ts';
import { EntryList, entriesOf, pairsOf } from './entry-list.ts';

const encodeComponent = encodeURIComponent;

function decodePart(part: string): string {
  const text = part.replace(/\+/g, ' ');
  return text.includes('%') ? (host.decode(percentDecode(text), 'utf-8', false, true) ?? '') : text;
}

const encodePart = (text: string) =>
  encodeComponent(text.replace(/\p{Cs}/gu, '\ufffd'))
    .replace(/[!'()~]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replace(/%20/g, '+');

export const parseQuery = (query: string): [string, string][] =>
  query
    .split('&')
    .filter((pair) => pair !== '')
    .map((pair) => {
      const equals = pair.indexOf('=');
      return equals < 0
        ? [decodePart(pair), '']
        : [decodePart(pair.slice(0, equals)), decodePart(pair.slice(equals + 1))];
    });

export const writeQuery = (list: [string, string][]): string =>
  list.map(([name, value]) => `${encodePart(name)}=${encodePart(value)}`).join('&');

export class URLSearchParams extends EntryList<string> {
  constructor(init: unknown = '') {
    const list: [string, string][] =
      Object(init) === init
        ? pairsOf(init as object).map(([name, value]) => [`${name}`, `${value}`])
        : parseQuery(`${init}`.replace(/^\?/, ''));
    super({ list, convert: (value) => `${value}` });
    searchParamsInterface();
  }

  get size(): number {
    return entriesOf(this).list.length;
  }
  sort(): void {
    const { list, onChange } = entriesOf(this);
    list.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
    onChange?.();
  }
  override toString(): string {
    return writeQuery(entriesOf(this).list);
  }
}

export const searchParamsInterface = published('URLSearchParams', () => URLSearchParams);
