// A query's text to its pieces. Whatever is not well-formed syntax is words.
import { withoutZeroWidth } from '../analysis/fold.ts';
import { tokensOf } from '../analysis/tokens.ts';
import { FILTER_NAMES, type Filter, filterOf } from './filters.ts';

export interface Text {
  kind: 'words' | 'phrase' | 'prefix';
  text: string;
  titleOnly: boolean;
}

export type Piece =
  | Text
  | { kind: 'filter'; filter: Filter }
  | { kind: 'NEAR'; distance: number }
  | { kind: '(' | ')' | 'AND' | 'OR' | 'NOT' | 'title' };

export const MAX_QUERY_CHARACTERS = 1000;
const NEAR = { usual: 10, most: 1000 };

const PIECE = new RegExp(
  [
    '(?<bracket>[()])',
    // Before one letter or digit it is a command's option, as in `git commit -m`.
    '(?<minus>(?<![^\\s(])-(?=[^\\s\\-)])(?![a-z\\d](?![^\\s)])))',
    '(?<title>title:(?=[^\\s)]))',
    `(?<field>${FILTER_NAMES.join('|')}):(?:"(?<quotedValue>[^"]+)"|(?<value>[^\\s()"]+))`,
    '"(?<phrase>[^"]*)"',
    '(?<word>[^\\s()"]+)',
  ].join('|'),
  'gi',
);

const textPiece = (kind: Text['kind'], text: string): Piece[] =>
  tokensOf(text).length > 0 ? [{ kind, text, titleOnly: false }] : [];

function wordPieces(word: string): Piece[] {
  if (word === 'AND' || word === 'OR' || word === 'NOT') return [{ kind: word }];
  const near = /^NEAR(?:\/(\d+))?$/.exec(word);
  if (near) return [{ kind: 'NEAR', distance: Math.min(Number(near[1] ?? NEAR.usual), NEAR.most) }];
  const last = word.endsWith('*') ? tokensOf(word).at(-1) : undefined;
  if (last?.form.script !== 'spaced') return textPiece('words', word);
  return [...textPiece('words', word.slice(0, last.start)), ...textPiece('prefix', last.form.word)];
}

export function piecesOf(query: string): Piece[] {
  const plain = withoutZeroWidth(query)
    .normalize('NFKC')
    .slice(0, MAX_QUERY_CHARACTERS)
    .replace(/[“”„「」]/g, '"');
  return [...plain.matchAll(PIECE)].flatMap(({ 0: whole, groups = {} }): Piece[] => {
    const { bracket, minus, title, field, quotedValue, value, phrase } = groups;
    if (bracket) return [{ kind: bracket as '(' | ')' }];
    if (minus || title) return [{ kind: minus ? 'NOT' : 'title' }];
    if (phrase !== undefined) return textPiece('phrase', phrase);
    const filter = field && filterOf(field.toLowerCase(), quotedValue ?? value ?? '');
    return filter ? [{ kind: 'filter', filter }] : wordPieces(whole);
  });
}
