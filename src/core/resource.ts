// What a page needs besides itself, as `--archive` keeps it.
import type { FetchResponse, FormBody, HeaderMap } from './fetch.ts';
import type { WarningCode } from './outcome.ts';

/** `media` are pictures, icons and fonts. `data` is whatever else scripts ask for. A `document` is a duplicate page's own body. */
export type Destination = 'style' | 'script' | 'media' | 'data' | 'document';

/** One request of a page's scripts, as its server answered it. A redirect is one of its own. */
export interface Loaded {
  url: URL;
  destination: Destination;
  method: string;
  post?: FormBody;
  response: FetchResponse;
}

interface ResourceRequest {
  key: string;
  url: string;
  destination: Destination;
  method: string;
  post?: FormBody;
  fetchedAt: number;
}

export interface KeptResource extends ResourceRequest {
  status: number;
  headers: HeaderMap;
  contentType: string;
  /** Its body's name in the store. */
  digest: string;
}

export interface MissingResource extends ResourceRequest {
  reason: WarningCode;
  detail: string;
}

export type Resource = KeptResource | MissingResource;

export const isKept = (resource: Resource): resource is KeptResource => 'digest' in resource;

export interface ArchiveReport {
  kept: number;
  /** How many could not be had, for each reason. */
  missing: Partial<Record<WarningCode, number>>;
}

/** A lazy loader keeps the real URLs of a picture in one of these. */
export const LAZY = {
  src: ['data-src', 'data-original', 'data-lazy-src'],
  srcset: ['data-srcset', 'data-lazy-srcset'],
};

/** By tag, the attribute with which an element may show a picture as a document of its own. */
export const EMBEDDING = new Map([
  ['object', 'data'],
  ['embed', 'src'],
  ['iframe', 'src'],
]);

/** Each URL of a `srcset`, with the size that follows it. */
export const sourcesIn = (srcset: string): { href: string; size: string }[] =>
  Array.from(srcset.matchAll(/([^\s,]\S*[^\s,]|[^\s,])(\s+[^\s,]+)?/g), ([, href = '', size = '']) => ({ href, size }));

/**
 * The attributes in which an engine notes the rules that are in no markup. `rules` stands in for the text of a `<style>`,
 * or follows the sheet of a `<link>`. `adopted` is on a shadow tree's host or on `<html>`, and is JSON: `[id, text]` for
 * each sheet, with the text only where the sheet first comes.
 */
export const SCRIPTED_STYLES = { rules: 'data-nephila-rules', adopted: 'data-nephila-adopted' };

/** `texts` holds the sheets that have come so far. */
export function adoptedSheets(json: string | undefined, texts: Map<unknown, string>): string[] {
  try {
    return JSON.parse(json ?? '[]').map(([id, text]: unknown[]) => {
      if (typeof text === 'string') texts.set(id, text);
      return texts.get(id) ?? '';
    });
  } catch {
    // A page may write the attribute itself.
    return [];
  }
}
