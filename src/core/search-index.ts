// What search asks of a store. A store keeps and finds; analysis and scoring are `search/`'s, so all stores rank alike.
import type { Boilerplate, TrackedBoilerplate } from './boilerplate.ts';
import type { PageKind } from './record.ts';
import type { PageText } from './visit.ts';

/** An impact is a field and a frequency. A posting in a term's list is `page * IMPACTS + impact`. */
export const IMPACTS = 32;
/** A posting's page, or in a batch its term's place. A bundle has no constants, so this spares a division. */
export const ownerOf = (posting: number): number => posting >>> 5;
export const impactOf = (posting: number): number => posting & 31;
/** The first impacts hold what the page says. The others hold what links say of it, and are written with the graph. */
export const OWN_IMPACTS = 26;

/** A page's index entry notes where in the text one term in so many stands. */
export const STRIDE = 32;

/** Each section is three numbers: its first term; its heading's length times `levels`, plus its level; and its name's first term. */
export const SECTION_FIELDS = { count: 3, levels: 8 };

export const LINK_HASH_BITS = 24;

/** A page's text is indexed up to here, and a longer one gets a warning. */
export const MAX_INDEXED_CHARACTERS = 10_000_000;

/** A stored page, less its site's boilerplate. */
export interface SourcePage extends PageText {
  id: number;
  url: string;
  title: string;
  /** Less the site's name. */
  ownTitle: string;
  contentType: string;
  lastModified: string | null;
  restricted: boolean;
  topics: string[];
  /** As they are stored, which is enough to tell that they have not changed. */
  packedLinks: Uint8Array | undefined;
  links(): { url: string; text: string; inScope: boolean }[];
  /** The one that was taken out. */
  boilerplate: TrackedBoilerplate;
}

export interface Mark {
  id: number;
  /** The query's terms, or '' where the mark is about the page itself. */
  query: string;
  useful: boolean;
}

/** The crawl, as search reads it. */
export interface IndexSource {
  /** URLs whose page was stored, replaced or lost, each once, by its latest change. */
  changesAfter(cursor: number, limit: number): Promise<{ cursor: number; id: number }[]>;
  /** Those of the pages that are stored. */
  pages(ids: number[], options?: { links?: boolean }): Promise<SourcePage[]>;
  /** The same for as many of the first `ids` as fit in memory together, which is `taken` and at least one. */
  somePages(ids: number[], options?: { links?: boolean }): Promise<{ pages: SourcePage[]; taken: number }>;
  boilerplatesOf(origins: string[]): Promise<(origin: string) => Boilerplate>;
  idsOf(keys: string[]): Promise<Map<string, number>>;
  /** Each redirect or duplicate, and the URL that it stands for. */
  aliases(): Promise<[from: number, to: number][]>;
  /** The marks for this query, and those for none. */
  marks(query: string): Promise<Mark[]>;
  mark(mark: Mark): Promise<void>;
  clearMark(id: number, query: string): Promise<void>;
}

/** What filters, counts and sorting know of a page. */
export interface IndexEntry {
  id: number;
  /** With its secrets masked. */
  url: string;
  site: string;
  type: string;
  language: string;
  author: string;
  kind?: PageKind;
  /** In milliseconds. */
  date: number | null;
  /** Tokens in the text, and in the title. */
  length: number;
  titleLength: number;
  /** Present for a page that was fetched with a login. */
  restricted?: true;
  /** Present for a page that belongs to any. */
  topics?: string[];
}

/** The terms of a batch. A word that may be suggested stands among them, whether it is a term or not. */
export interface Dictionary {
  terms: string[];
  /** On how many of the pages each is a word. */
  wordCounts: Uint32Array;
}

export interface PagePostings {
  id: number;
  /** Each is a place in the batch's `Dictionary` times `IMPACTS`, plus an impact. One term's impacts ascend. */
  postings: Uint32Array;
}

export interface IndexedPage extends PagePostings {
  entry: IndexEntry;
  title: string;
  /** The hash of each term in order, for phrases and proximity. */
  termVector: Uint16Array;
  /** Where in the text every `STRIDE`th term of the term vector stands, for snippets. */
  offsets: Uint32Array;
  /** See `SECTION_FIELDS`. */
  sections: Uint32Array;
  /** For each link, its target's id and its text's hash, in ascending order. */
  links: Uint32Array;
}

export type Details = Pick<IndexedPage, 'id' | 'title' | 'termVector' | 'offsets' | 'sections'>;

/** What a page was indexed from, so that it is passed over while that stays the same. */
export interface Provenance {
  id: number;
  origin: string;
  boilerplate: number;
  digest: string;
}

export type Label = [target: number, hash: number, text: string];

export interface IndexState {
  /** Goes up with each write. */
  version: number;
  /** How far the source's changes have been read. */
  cursor: number;
  /** Pages written or removed since the link graph was last weighed. */
  unweighed: number;
  /** Pages in the graph at that time. */
  weighed: number;
  /** The name of the OpenSearch index that has the pages' terms and details, if one does. */
  remote?: string;
}

export interface PageBatch {
  pages: IndexedPage[];
  provenances: Provenance[];
  removed: number[];
  labels: Label[];
  dictionary: Dictionary;
}

/** By page id. */
export interface StaticRanks {
  /** PageRank, with a mean of 1. */
  ranks: Float32Array;
  /** The hash of each page's anchor texts. */
  anchorHashes: Uint32Array;
}

export interface AnchorBatch extends Pick<StaticRanks, 'anchorHashes'> {
  /** The pages whose anchors' postings go, and then those that come. */
  dropped: number[];
  pages: PagePostings[];
  dictionary: Dictionary;
}

/** More to do in a write, while no other can be under way. If it fails, nothing is written. */
export type Alongside = () => Promise<void>;

export interface SearchIndex {
  /** Set where only others may write it, and so keep it in step. */
  readonly isReadOnly?: boolean;
  /** It lasts until it is closed, and is not the store's own. */
  readonly isTemporary?: boolean;
  state(): Promise<IndexState>;
  /** Writes all or nothing. It is nothing, and false, unless `next` follows the version that the index has. */
  writePages(batch: PageBatch, next: IndexState, alongside?: Alongside): Promise<boolean>;
  writeAnchors(batch: AnchorBatch, next: IndexState, alongside?: Alongside): Promise<boolean>;
  writeRanks(ranks: Float32Array, next: IndexState, alongside?: Alongside): Promise<boolean>;
  empty(next: IndexState, alongside?: Alongside): Promise<boolean>;
  digests(ids: number[]): Promise<Map<number, string>>;
  provenances(): AsyncIterable<Omit<Provenance, 'digest'>[]>;
  outlinks(): AsyncIterable<{ id: number; origin: string; restricted: boolean; links: Uint32Array }[]>;
  /** In the order of their targets. */
  labels(): AsyncIterable<Label[]>;
  staticRanks(): Promise<StaticRanks>;
  entriesSince(version: number): Promise<{ entries: IndexEntry[]; removed: number[] }>;
  /** The postings of any of the terms, in ascending order. */
  postings(terms: string[]): Promise<Uint32Array>;
  /** With `holding`, it may leave out those that lack these terms in a row. */
  termVectors(ids: number[], holding?: Uint16Array): Promise<Pick<Details, 'id' | 'termVector'>[]>;
  details(ids: number[]): Promise<Details[]>;
  /** Words, the commonest first. They may outlive their pages. */
  wordsFrom(prefix: string, limit: number): Promise<string[]>;
  wordsAmong(words: string[]): Promise<string[]>;
}

/** A search for any of the user's own `words` also `finds` these. */
export interface SynonymRule {
  words: string[];
  finds: string[];
}
