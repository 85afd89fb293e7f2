// A user's own words and synonyms. They act on queries alone, so a change to them needs no new index.
import { type Token, tokensOf } from './tokens.ts';

export interface Lexicon {
  /** By an entry's terms: the entries that mean the same. */
  entries: Map<string, Token[][]>;
  longest: number;
}

const MAX_ENTRY_TOKENS = 16;
const MAX_SYNONYMS = 16;

const keyOf = (tokens: Token[]) => tokens.map(({ form }) => form.term).join(' ');

/** Each line is one word, or several that mean the same. A `#` after a space or at the start opens a comment. */
export function parseLexicon(text: string): Lexicon {
  const lexicon: Lexicon = { entries: new Map(), longest: 0 };
  for (const line of text.split('\n')) {
    const group = line
      .replace(/(^|\s)#.*/, '')
      // A line of a jieba dictionary has a frequency and a tag after its word.
      .replace(/^(\s*\p{sc=Han}+)\s+\d+(\s+[a-z]+)?\s*$/u, '$1')
      .split(/[,，、;；=\t]/)
      .map(tokensOf)
      .filter((tokens) => tokens.length > 0 && tokens.length <= MAX_ENTRY_TOKENS);
    for (const tokens of group) {
      const others = group.slice(0, MAX_SYNONYMS).filter((other) => other !== tokens);
      const known = lexicon.entries.get(keyOf(tokens)) ?? [];
      lexicon.entries.set(keyOf(tokens), [...known, ...others].slice(0, MAX_SYNONYMS));
      lexicon.longest = Math.max(lexicon.longest, tokens.length);
    }
  }
  return lexicon;
}

/** The longest entry that starts at a token. */
export function entryAt({ entries, longest }: Lexicon, tokens: Token[], at: number) {
  for (let length = Math.min(longest, tokens.length - at); length > 0; length--) {
    const synonyms = entries.get(keyOf(tokens.slice(at, at + length)));
    if (synonyms) return { length, synonyms };
  }
  return undefined;
}
