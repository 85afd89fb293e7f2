// What a visit has read out of a response.

import type { FetchResponse } from '../core/fetch.ts';
import type { FileContent } from '../core/file.ts';
import type { Link } from '../core/record.ts';
import type { PostedForm } from '../core/rendering.ts';
import type { LinkSigns, RefusedRequest } from '../core/safety/risk.ts';
import type { Outlink, PageContent, ResponseFacts, UrlOutcome } from '../core/visit.ts';
import type { ParseResult } from './parser/parse.ts';

export type RawLink = Omit<Link, 'inScope'> & { signs?: LinkSigns };

export interface Content
  extends Omit<PageContent, 'links'>,
    Pick<ParseResult, 'media' | 'metas' | 'anchorParameter' | 'readsAsMissing' | 'unmatched' | 'followed'> {
  links: RawLink[];
  /** Those of their URLs whose bare fragment is a route. */
  routes?: string[];
  /** Those that only carry a view setting along, each with the URL to follow instead. */
  plainLinks?: [link: string, plain: string][];
  posts: PostedForm[];
  refused?: RefusedRequest[];
  /** What it lists, if it is a feed or a sitemap. */
  entries?: string[];
  /** Where it goes on, if it is a page of an API. */
  nextPage?: string;
  /** URLs that a plug-in wants followed. */
  added?: string[];
  /** Where the page sends its visitor at once, by a refresh or a script. */
  forwardsTo?: string;
  /** Its scripts worked with a login. */
  restricted?: boolean;
}

/** A response with a body to read, at the end of its redirects. */
export interface Arrival {
  url: URL;
  redirects: UrlOutcome[];
  response: FetchResponse;
  facts: ResponseFacts;
}

export interface Outlinks {
  /** As the page's record lists them. */
  links: Link[];
  /** The URLs that they lead to, for the frontier. */
  found: Outlink[];
}

/** A page that has been read, and is not judged yet. */
export interface ReadPage extends Arrival {
  content: Content;
  /** What its reader made of it, unless it is a web page. */
  file?: FileContent;
  /** Its links are judged when this is first called. */
  outlinks(): Promise<Outlinks>;
}

/** A page that is about to be stored. */
export interface FinalPage extends Pick<ReadPage, 'url' | 'facts' | 'file'> {
  body: Uint8Array;
  content: Content & PageContent;
}

const servedLinks = ({ links }: ParseResult): RawLink[] =>
  links.map(({ url, text, signs }) => ({ url, text, signs, via: 'html' }));

export function staticContent(parsed: ParseResult, links = servedLinks(parsed)): Content {
  return {
    title: parsed.title,
    encoding: parsed.encoding,
    renderer: 'none',
    warnings: parsed.warnings,
    links,
    media: parsed.media,
    posts: [],
    forwardsTo: parsed.refreshTo,
    metas: parsed.metas,
    canonical: parsed.canonical,
    anchorParameter: parsed.anchorParameter,
    readsAsMissing: parsed.readsAsMissing,
    wall: parsed.wall,
    unmatched: parsed.unmatched,
    followed: parsed.followed,
    entries: parsed.entries,
    nextPage: parsed.nextPage,
    lineKeys: parsed.lineKeys,
    fingerprint: parsed.fingerprint,
    packed: { text: parsed.packedText, body: parsed.packedRaw },
  };
}
