// Finds terms and words in the segments.
import type { SearchIndex } from '../../../../core/search-index.ts';
import { type Block, ListReader, TermReader } from './blocks.ts';
import { type Deletions, PostingList } from './posting-list.ts';

/** Each gives once each block of any segment that may have one of the terms. */
export interface Blocks {
  withLists(terms: string[]): Promise<{ blocks: (Omit<Block, 'last'> & { segment: number })[]; deletions: Deletions }>;
  holding(terms: string[]): Promise<Pick<Block, 'terms'>[]>;
  between(from: string, to: string): Promise<Pick<Block, 'terms'>[]>;
}

/** The commonest first. */
function wordsIn(blocks: Pick<Block, 'terms'>[], isWanted: (term: string) => boolean): string[] {
  const counts = new Map<string, number>();
  for (const { terms } of blocks) {
    for (const reader = new TermReader(terms); reader.next(); ) {
      const { term, wordCount } = reader;
      if (wordCount > 0 && isWanted(term)) counts.set(term, (counts.get(term) ?? 0) + wordCount);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([word]) => word);
}

export const lookupIn = (source: Blocks): Pick<SearchIndex, 'postings' | 'wordsFrom' | 'wordsAmong'> => ({
  async postings(wanted) {
    const { blocks, deletions } = await source.withLists(wanted);
    const last = wanted.toSorted().at(-1) ?? '';
    const found = new PostingList();
    for (const block of blocks) {
      const [terms, lists] = [new TermReader(block.terms), new ListReader(block.lists)];
      while (terms.next() && terms.term <= last) {
        const length = lists.next();
        if (wanted.includes(terms.term)) found.merge(lists.postings, length, block.segment, deletions);
      }
    }
    const all = found.postings.subarray(0, found.length);
    return wanted.length > 1 ? all.filter((posting, at) => posting !== all[at - 1]) : all.slice();
  },

  wordsFrom: async (prefix, limit) =>
    wordsIn(await source.between(prefix, `${prefix}\uffff`), (term) => term.startsWith(prefix)).slice(0, limit),

  async wordsAmong(words) {
    const wanted = new Set(words);
    return wordsIn(await source.holding(words), (term) => wanted.has(term));
  },
});
