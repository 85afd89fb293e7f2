// How the index lists words, for suggestions.

/** Stands before the words of a restricted page, which keeps them from being suggested to all. */
export const RESTRICTED_WORD = '!';

/** A word with accents has a second entry, which is this and its own spelling. */
export const spellingsOf = (word: string): string => `~${word} `;
