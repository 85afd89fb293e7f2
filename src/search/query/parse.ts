// Pieces to a tree. NOT and NEAR bind tightest, then AND, then OR. An operator that lacks an operand is dropped.
import type { Filter } from './filters.ts';
import { type Piece, piecesOf, type Text } from './pieces.ts';

export type Query =
  /** Loose words stand side by side with no operator, so a page may lack some of them. */
  | (Text & { isLoose?: boolean })
  | { kind: 'filter'; filter: Filter }
  | { kind: 'near'; texts: string[]; distance: number; titleOnly: boolean }
  | { kind: 'not'; part: Query }
  | { kind: 'and' | 'or'; parts: Query[] };

const textsOf = (query: Query) =>
  query.kind === 'near' ? query.texts : query.kind === 'words' || query.kind === 'phrase' ? [query.text] : undefined;

const joined = (kind: 'and' | 'or', parts: Query[]): Query | undefined =>
  parts.length > 1 ? { kind, parts } : parts[0];

function operand(pieces: Piece[], titleOnly: boolean): Query | undefined {
  const piece = pieces[0];
  if (!piece || [')', 'AND', 'OR'].includes(piece.kind)) return undefined;
  pieces.shift();
  if (piece.kind === 'filter') return piece;
  if (piece.kind === 'title') return operand(pieces, true);
  if ('text' in piece) return { ...piece, titleOnly };
  if (piece.kind === 'NOT') {
    const part = operand(pieces, titleOnly);
    return part && { kind: 'not', part };
  }
  if (piece.kind !== '(') return undefined;
  const group = anyOf(pieces, titleOnly);
  pieces.shift();
  return group;
}

function nearOf(pieces: Piece[], titleOnly: boolean): Query | undefined {
  let left = operand(pieces, titleOnly);
  for (let near = pieces[0]; left && near?.kind === 'NEAR'; near = pieces[0]) {
    pieces.shift();
    const right = operand(pieces, titleOnly);
    if (!right) break;
    const [before, after] = [textsOf(left), textsOf(right)];
    const distance: number = Math.max(near.distance, left.kind === 'near' ? left.distance : 0);
    if (before && after) left = { kind: 'near', texts: [...before, ...after], distance, titleOnly };
    else left = { kind: 'and', parts: [left, right] };
  }
  return left;
}

function allOf(pieces: Piece[], titleOnly: boolean): Query | undefined {
  const parts: Query[] = [];
  const words: string[] = [];
  let isLoose = true;
  while (pieces[0] && pieces[0].kind !== ')' && pieces[0].kind !== 'OR') {
    if (pieces[0].kind === 'AND') {
      pieces.shift();
      isLoose = false;
    }
    const part = nearOf(pieces, titleOnly);
    if (part?.kind === 'words' && part.titleOnly === titleOnly && part.isLoose !== false) words.push(part.text);
    else if (part) parts.push(part);
  }
  if (words.length > 0) parts.unshift({ kind: 'words', text: words.join(' '), titleOnly, isLoose });
  return joined('and', parts);
}

function anyOf(pieces: Piece[], titleOnly: boolean): Query | undefined {
  const parts = [allOf(pieces, titleOnly)];
  while (pieces[0]?.kind === 'OR') {
    pieces.shift();
    parts.push(allOf(pieces, titleOnly));
  }
  return joined(
    'or',
    parts.filter((part) => part !== undefined),
  );
}

/** Gives nothing where there is nothing to search for. */
export function parseQuery(text: string): Query | undefined {
  let depth = 0;
  const pieces = piecesOf(text).filter(({ kind }) => {
    if (kind === '(') depth++;
    if (kind !== ')') return true;
    const closes = depth > 0;
    if (closes) depth--;
    return closes;
  });
  return anyOf(pieces, false);
}
