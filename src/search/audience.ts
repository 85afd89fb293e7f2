// Members see all of a page that was fetched with a login. For the public it is not there, or else it is only listed:
// they may then find it, but not read it or piece it together.
import type { Vocabulary } from './backend.ts';
import { RESTRICTED_WORD } from './indexing/words.ts';

export type Audience = 'members' | 'public' | 'public-with-titles';

/** Each list has its commonest first, so they take turns. */
function merged(open: string[], marked: string[]): string[] {
  const turns = Array.from({ length: Math.max(open.length, marked.length) }, (_, at) => [
    open[at],
    marked[at]?.slice(RESTRICTED_WORD.length),
  ]);
  return [...new Set(turns.flat().filter((word) => word !== undefined))];
}

const allWords = (index: Vocabulary): Vocabulary => ({
  wordsFrom: async (prefix, limit) =>
    merged(await index.wordsFrom(prefix, limit), await index.wordsFrom(RESTRICTED_WORD + prefix, limit)).slice(
      0,
      limit,
    ),
  wordsAmong: async (words) =>
    merged(await index.wordsAmong(words), await index.wordsAmong(words.map((word) => RESTRICTED_WORD + word))),
});

const isOpen = (word: string) => !word.startsWith(RESTRICTED_WORD);

const openWords = (index: Vocabulary): Vocabulary => ({
  wordsFrom: async (prefix, limit) => (await index.wordsFrom(prefix, limit)).filter(isOpen),
  wordsAmong: (words) => index.wordsAmong(words.filter(isOpen)),
});

export const vocabularyFor = (showsRestricted: boolean, words: Vocabulary): Vocabulary =>
  showsRestricted ? allWords(words) : openWords(words);
