// One use of a control, as the site's memory is told of it.
import { hash } from 'node:crypto';
import type { PageResponse } from '../../core/rendering.ts';
import type { Choice } from './choices.ts';
import { isLink, LINK, type View } from './protocol.ts';

export interface Yield {
  added: string[];
  led: string[];
  /** The controls that it showed. */
  revealed: Choice[];
  asked: string[];
  changed: boolean;
  /** What the page showed afterwards. */
  view: View;
  /** Other actions had to be taken again to get back to it. */
  tookReplay: boolean;
  /** It only made a view setting, which showed these texts. */
  setting?: string[];
}

/** Either the action is worth taking, or this is where it leads. No page waits to hear from another. */
export type Trial = { memory?: Map<string, PageResponse>; end(found: Yield): void } | { led: string[] };

/** What a page's scripts had to go by when it had loaded. */
export interface Inputs {
  html: string;
  bodies: Uint8Array[];
}

/** Where a control stands: on which site, for which visitor, and whether in the site's menu. */
export interface Whereabouts {
  site: string;
  page: string;
  inputs: Inputs;
  isInMenu: boolean;
  /** It is in a record, or a record's action has shown it. */
  isOfRecord: boolean;
  /** It belongs to a select that other records have too. */
  isRepeated: boolean;
  /** How many controls look like it, itself included. None for a select's option. */
  alike: number;
  /** The label of the button that opened the dialog that it is in, or ''. */
  dialog: string;
}

export const digestOf = (...parts: string[]) => hash('sha1', parts.join('\n'), 'base64');

/** What a cache counts for a set of texts. */
export const lengthOf = (texts: Set<string>) => [...texts].reduce((length, text) => length + text.length, 0);

const CACHE_BUSTER = /\b(?:1\d{12}|0\.\d{8,})\b/g;
export const steady = (requests: string[]) => requests.map((url) => url.replace(CACHE_BUSTER, ''));

export const withAbsoluteLinks = (items: string[], page: string): string[] =>
  items.map((item) => (isLink(item) && URL.parse(item.slice(LINK.length), page)?.href) || item);

/** Whether any of what an action has added to this view has words, and is neither a link nor the text of one. */
export function hasProse(added: string[], { content = [], linkTexts = [] }: View): boolean {
  const worded = added.filter((item) => !isLink(item) && /[\p{L}\d]/u.test(item));
  const inLinks = new Set(worded.length > 0 ? linkTexts.map((at) => content[at]) : []);
  return worded.some((text) => !inLinks.has(text));
}

export const routeOf = (url: string) =>
  url
    .replace(/^[^/]*\/\/[^/]*|\?[^#]*|#!?/g, '')
    .split('/')
    .filter(Boolean);
