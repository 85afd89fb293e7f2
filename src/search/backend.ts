// What a search asks of one crawl's index. Queries are read, and the best pages rescored, alike for all.
import type { Details, IndexEntry, SearchIndex } from '../core/search-index.ts';
import type { Field } from './indexing/impacts.ts';
import type { Condition } from './query/condition.ts';

/** Sums over some pages. */
export interface Totals {
  pages: number;
  length: number;
  titleLength: number;
  /** Their tags, as the pages give them. */
  languages: string[];
}

export type MeanLengths = Pick<IndexEntry, 'length' | 'titleLength'>;

export interface Retrieval {
  /** Each with its weight in the query, times its IDF. Each may be several, parted by spaces. */
  terms: [term: string, weight: number][];
  means: MeanLengths;
  /** It holds every list. */
  admitted: Condition;
  complete: Condition;
  /** The first `count` of each are wanted. Of equal pages, the one with the lower id comes first. */
  lists: { pages: Condition; order: 'score' | 'date'; count: number }[];
  explains: boolean;
}

export interface Found {
  entry: IndexEntry;
  /** By `withStatic`. */
  score: number;
  /** By `standingOf`. */
  standing: number;
  isComplete: boolean;
  /** BM25 by field, if the retrieval `explains`. */
  worded?: Partial<Record<Field, number>>;
}

export type Tallies = Record<'site' | 'type', [name: string, count: number][]>;

export type Vocabulary = Pick<SearchIndex, 'wordsFrom' | 'wordsAmong'>;

/** An index at one version. */
export interface Backend {
  totals: Record<'open' | 'restricted', Totals>;
  words: Vocabulary;
  count(pages: Condition): Promise<number>;
  tally(pages: Condition): Promise<Tallies>;
  retrieve(retrieval: Retrieval): Promise<Found[][]>;
  details(ids: number[]): Promise<Details[]>;
}
