// The formulas of a page's first score, which a back end works out for every match.
import type { IndexEntry } from '../../core/search-index.ts';
import { BM25, LEAST_SCORE, SHARES } from './weights.ts';

/** Before any real date, so that pages with none come last. */
const UNDATED = -1e15;

export const idf = (pages: number, among: { pages: number }): number =>
  Math.log(1 + (Math.max(among.pages - pages, 0) + 0.5) / (pages + 0.5));

export const saturated = (frequency: number, norm = 1): number =>
  (frequency * (BM25.k1 + 1)) / (frequency + BM25.k1 * norm);

/** `length` is against the mean. */
export const normOf = (length: number, b = BM25.b): number => 1 - b + b * length;

/** From 0 to 1. A page with the mean PageRank has a half. */
export const standingOf = (pageRank: number): number => pageRank / (pageRank + 1);

export const linksPart = (worded: number, standing: number): number => (worded + LEAST_SCORE) * SHARES.links * standing;

/** A list only repeats what the pages behind it say. */
export const shareOf = (isList: boolean): number => (isList ? 1 - SHARES.list : 1);

/** With what holds for a page whatever the query. */
export const withStatic = (worded: number, standing: number, isList: boolean): number =>
  (worded + linksPart(worded, standing)) * shareOf(isList);

/** Of pages with one date, the better comes first. */
export const dateOrderOf = ({ date }: IndexEntry, score: number): number => (date ?? UNDATED) + Math.min(score, 999);
