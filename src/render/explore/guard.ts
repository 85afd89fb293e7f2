// Exploration changes nothing on a site. Whatever a click sets off, its requests pass here first.
import type { PageNetwork, PageRequest, PageResponse } from '../../model/rendering.ts';
import { requestMayChangeSite } from './wording.ts';

/** What the action in progress may do beyond reading. */
export interface Licence {
  /** A pager may post back to its own page; a form that the user named may post anywhere. */
  posts?: 'here' | 'anywhere';
  /** A pager or scrolling has set it off. */
  movesOn?: boolean;
  /** Answers to use in place of requests, to which new ones are added. */
  memory?: Map<string, PageResponse>;
}

export interface Guard {
  network: PageNetwork;
  /** Ends the page's own load, which is free to do as it likes. */
  licence: Licence | undefined;
  /** The addresses that have been asked for. */
  requests: string[];
}

const placeOf = (url: URL) => url.origin + url.pathname;

export const isSamePlace = (a: string, b: string): boolean => placeOf(new URL(a)) === placeOf(new URL(b));

function textOf(url: URL, body: Uint8Array | undefined): string {
  const raw = `${url.search} ${body ? Buffer.from(body).toString() : ''}`;
  return raw
    .replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\+|\\[nrt]/g, ' ');
}

const MUTATION = /\bmutation\b[\s,]*\w*[\s,]*[({@#]/;
/** A stored GraphQL operation does not say what it does. */
const storedOperation = (text: string) =>
  /"(?:sha256Hash|documentId|doc_id|queryId)"\s*:\s*"([^"]*)"|\bdoc_id=(\w+)/.exec(text)?.slice(1).join('');

export function createGuard(inner: PageNetwork, pageUrl: string): Guard {
  const postedTo = new Set<string>();

  function allows({ url: address, method, headers, body, destination }: PageRequest): boolean {
    const url = new URL(address);
    const text = textOf(url, body);
    const operation = `${placeOf(url)} ${storedOperation(text) ?? ''}`;
    const { licence } = guard;
    if (!licence) {
      if (method === 'POST') postedTo.add(operation);
      return true;
    }
    if (!/^(?:GET|HEAD|POST)$/.test(method) || Object.keys(headers).some((name) => /^x-(?:http-)?method/.test(name)))
      return false;
    if (licence.posts === 'anywhere') return true;
    if (MUTATION.test(text) || (destination !== 'style' && requestMayChangeSite(url, text, licence.movesOn)))
      return false;
    return method !== 'POST' || postedTo.has(operation) || (licence.posts === 'here' && isSamePlace(address, pageUrl));
  }

  const guard: Guard = {
    licence: undefined,
    requests: [],
    network: {
      async fetch(request, signal) {
        if (!URL.canParse(request.url) || !allows(request)) return undefined;
        guard.requests.push(request.url);
        const memory = request.method === 'GET' && request.destination === 'data' ? guard.licence?.memory : undefined;
        const response = memory?.get(request.url) ?? (await inner.fetch(request, signal));
        if (response?.status === 200) memory?.set(request.url, response);
        return response;
      },
      readCookies: () => inner.readCookies(),
      // A click on a language or a theme must not change what the rest of the crawl is served.
      writeCookie: (line) => void (guard.licence || inner.writeCookie(line)),
      close: () => inner.close(),
    },
  };
  return guard;
}
