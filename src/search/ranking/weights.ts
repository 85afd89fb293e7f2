// Every number that ranking can be tuned by.
import type { Field } from '../indexing/impacts.ts';

export const BM25 = { k1: 1.5, b: 0.75, titleB: 0.6 };

/** The title's words count in the text too, so one mention there is worth more than one in bold. */
export const FIELD_WEIGHTS: Record<Field, number> = {
  text: 1,
  title: 0.6,
  headings: 0.3,
  bold: 0.2,
  large: 0.2,
  definitions: 0.6,
  keywords: 0.25,
  address: 0.3,
  anchors: 0.5,
};

export const TERM_WEIGHTS = {
  /** A Chinese word, a pair of characters within one, and a pair across two. */
  word: 0.7,
  pair: 0.5,
  edge: 0.2,
  /** `os` in `os.path`. */
  part: 0.3,
  /** A word of a camelCase name, and a whole name. */
  hump: 0.15,
  name: 1,
  synonym: 0.8,
  /** One of the words that a `prefix*` stands for. */
  expansion: 0.5,
};

/** The best pages are rescored. */
export const RESCORING = {
  pages: 50,
  phrase: 0.1,
  /** Having two neighbouring words as the query does, however seldom and however long the page. */
  together: 0.6,
  nearness: 0.3,
  name: 1.5,
  /** How much of the title and of the query is the same. */
  titleShare: 0.8,
  /** Having a word at all, however seldom, and having every one. */
  coverage: 2,
  whole: 0.4,
  section: 1.5,
  agreement: 1.5,
  /** How many of the best vote, and how steeply a vote falls with its page's score. */
  peers: 5,
  peerPower: 2,
  /** Similarity counts up to this, a page's to itself too, so that a near-duplicate cannot overtake by its original's vote. */
  mostAlike: 0.3,
};

/** Keeps pages in the order of their links where a query has no words. */
export const LEAST_SCORE = 0.01;

/** Shares of a page's own score, or of the best one. */
export const SHARES = { links: 0.15, list: 0.3, mark: 0.3, likeMarked: 0.5 };

/** A word's worth in a section, where one mention in a text of the usual length counts 1. */
export const SECTIONS = {
  length: 80,
  b: 0.5,
  k1: 0.8,
  /** In its own heading, more if the query is most of that, and in a heading above it. */
  heading: 0.6,
  cover: 1,
  above: 0.7,
  /** The query is what the section is called. */
  exact: 0.7,
  defined: 1,
  /** Mentions in the sections under it, and how many earn half of that. */
  below: 0.8,
  belowK: 0.7,
  /** Two neighbouring words of the query stand within so many words. */
  near: 0.8,
  reach: 6,
  top: 0.4,
  /** A section keeps a hit from the one below it that has the rarest word, if its heading has this share of that weight. */
  stay: 0.5,
};
