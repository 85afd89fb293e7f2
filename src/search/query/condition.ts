// Which pages a query admits, as data. Each back end finds them in its own way.
import type { Token } from '../analysis/tokens.ts';
import type { Filter } from './filters.ts';

/** Phrases that stand within `distance` terms of each other. A single phrase need only stand somewhere. */
export interface Phrases {
  phrases: Token[][];
  distance: number;
  titleOnly: boolean;
}

export interface PhrasesCondition extends Phrases {
  kind: 'phrases';
  /** The pages with all their words. */
  among: Condition;
  /** A restricted page's text passes whatever the order of its words. */
  hidesOrder: boolean;
}

export type Condition =
  /** Any of the terms. Each may be several, parted by spaces. */
  | { kind: 'terms'; terms: string[]; titleOnly: boolean }
  | PhrasesCondition
  | { kind: 'filter'; filter: Filter }
  | { kind: 'pages'; crawl: string; ids: number[] }
  | { kind: 'all' | 'any'; parts: Condition[] }
  | { kind: 'not'; part: Condition }
  /** The parts that a page meets weigh more than `bar` together. */
  | { kind: 'weighing'; parts: Condition[]; weights: number[]; bar: number };

export const outside = (part: Condition): Condition => ({ kind: 'not', part });

export const NO_PAGE: Condition = { kind: 'any', parts: [] };
export const ANY_PAGE = outside(NO_PAGE);
export const UNRESTRICTED = outside({ kind: 'filter', filter: { field: 'restricted', is: true } });

function joined(kind: 'all' | 'any', conditions: Condition[]): Condition {
  const parts = [...new Set(conditions)];
  return parts.length > 1 ? { kind, parts } : (parts[0] ?? NO_PAGE);
}

/** With no conditions, no page. */
export const inAll = (conditions: Condition[]): Condition => joined('all', conditions);
export const inAny = (conditions: Condition[]): Condition => joined('any', conditions);

export const withTerm = (term: string, titleOnly = false): Condition => ({ kind: 'terms', terms: [term], titleOnly });
