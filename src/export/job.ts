import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import type { ExportRequest } from '../config/export-request.ts';
import type { EarlierText, Version } from '../core/change.ts';
import type { NewDiskMap } from '../core/disk-map.ts';
import type { PageRecord } from '../core/record.ts';
import type { KeptResource, Resource } from '../core/resource.ts';
import type { PageText, RawContent } from '../core/visit.ts';

/** Text comes whole, as its secrets have been masked. Anything else is streamed, and must be read to its end. */
export type Body = Uint8Array | AsyncIterable<Uint8Array>;

export type Copy = Omit<RawContent, 'body'> & { body: Body };

export interface PageTree {
  root: Tree.ParentNode;
  /** Resolves a URL as the page's own links do. */
  resolve(href: string): URL | undefined;
  /** The markup is what scripts left behind. */
  scripted: boolean;
  /** Reads the markup of a frame, within the limits of a page's. */
  parse(markup: string): Tree.ParentNode;
}

/** What an export reads, with its secrets masked. A crawl may be adding to it, so a second reading can bring more than the first. */
export interface ExportSource {
  /** The stored pages, or with `all` every URL. With `since`, only those that have changed from then on. */
  records(all?: boolean, since?: number): AsyncIterable<PageRecord>;
  /** The stored page at a URL, or the one that it leads to. */
  pageAt(url: string): Promise<PageRecord | undefined>;
  /** The field that `--row-key` names for a page. */
  rowKeyAt(url: string): string | undefined;
  /** Page by page, each one's oldest first. */
  versions(since?: number): AsyncIterable<Version>;
  placesOf(record: Pick<PageRecord, 'id'>): Promise<PageText['places']>;
  /** The earlier versions that a page has had from a time on, oldest first. */
  textsSince(record: Pick<PageRecord, 'id'>, since: number): Promise<EarlierText[]>;
  rawContentOf(record: Pick<PageRecord, 'id' | 'contentType'>): Promise<RawContent | undefined>;
  /** The same, for a writer that only passes the body on. */
  copyOf(record: Pick<PageRecord, 'id' | 'contentType'>): Promise<Copy | undefined>;
  /** What a page needs besides itself. Nothing for one that was stored without `--archive`. */
  resourcesOf(record: Pick<PageRecord, 'id'>): Promise<Resource[] | undefined>;
  bodyOf(resource: KeptResource): Promise<Uint8Array | undefined>;
  /** The same, for a writer that only passes it on. */
  streamOf(resource: KeptResource): Promise<Body | undefined>;
  /** A page's URL with no session id, or nothing if the page needs a secret. */
  listedUrlOf(record: Pick<PageRecord, 'url'>): URL | undefined;
  /** The parameter of a site's hash routes that names a place in a page. */
  anchorParameterAt(origin: string): Promise<string | undefined>;
  /** A web page as a visitor last saw it. */
  treeOf(record: PageRecord, raw: RawContent): PageTree;
}

/** What the user should know about an export. */
export type Remark =
  | 'restricted'
  | 'restricted-left-out'
  | 'not-joined'
  | 'no-row-key'
  | 'cells-cut'
  | 'columns-left-out'
  | 'too-many-lines'
  | 'routes-left-out'
  | 'long-left-out'
  | 'keys-left-out'
  | 'several-sites'
  | 'sitemap-parts'
  | 'not-archived'
  | 'defused';

export interface ExportJob extends ExportRequest {
  source: ExportSource;
  newDiskMap: NewDiskMap;
  signal: AbortSignal;
  /** Counts one line, page, node or site as written. */
  wrote(record?: Pick<PageRecord, 'restricted'>): void;
  remark(remark: Remark, count?: number): void;
  /** Whether anything of a members' page has been written so far. */
  isPrivate(): boolean;
}

export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;
