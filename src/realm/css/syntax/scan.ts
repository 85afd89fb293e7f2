// Finds the structure of CSS text without making tokens: strings, comments, escapes and brackets are stepped over.
const SIGNIFICANT =
  /\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?|\\[\s\S]|url\((?!\s*['"])[^)]*\)?|[{}()[\];,]/gi;
const COMMENT = /("(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|\\[\s\S]|url\([^)'"]*\))|\/\*[\s\S]*?(?:\*\/|$)/gi;

/** The position of the first of `stops` that is outside brackets, or the text's length. */
export function findOutside(text: string, from: number, stops: string): number {
  let depth = 0;
  SIGNIFICANT.lastIndex = from;
  for (let match = SIGNIFICANT.exec(text); match !== null; match = SIGNIFICANT.exec(text)) {
    const found = match[0];
    if (found.length > 1) continue;
    if (depth === 0 && stops.includes(found)) return match.index;
    if (found === '{' || found === '(' || found === '[') depth++;
    else if (depth > 0 && (found === '}' || found === ')' || found === ']')) depth--;
  }
  return text.length;
}

export const withoutComments = (text: string): string => (text.includes('/*') ? text.replace(COMMENT, '$1') : text);

export function splitOnCommas(text: string, trim = true): string[] {
  const parts: string[] = [];
  for (let start = 0; start <= text.length; ) {
    const end = findOutside(text, start, ',');
    parts.push(trim ? text.slice(start, end).trim() : text.slice(start, end));
    start = end + 1;
  }
  return parts;
}

/** A value's space-separated parts. A function or a string stays whole. */
export function splitOnSpaces(text: string): string[] {
  const parts: string[] = [];
  const piece = /"[^"]*"|'[^']*'|\s+|[^\s"'(]+|[\s\S]/g;
  let part = '';
  for (let match = piece.exec(text); match !== null; match = piece.exec(text)) {
    if (match[0] === '(') {
      const end = Math.min(findOutside(text, match.index + 1, ')') + 1, text.length);
      part += text.slice(match.index, end);
      piece.lastIndex = end;
    } else if (match[0].trim() !== '') part += match[0];
    else if (part !== '') {
      parts.push(part);
      part = '';
    }
  }
  return part === '' ? parts : [...parts, part];
}

/** A rule or a declaration. One that ended in a semicolon has no body. */
export interface Statement {
  prelude: string;
  body: string | null;
}

export function splitStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  for (let start = 0; start < text.length; ) {
    let end = findOutside(text, start, '{;');
    let prelude = withoutComments(text.slice(start, end)).trim();
    let body: string | null = null;
    if (text[end] === '{' && /^--[^:]*:/.test(prelude)) {
      end = findOutside(text, start, ';');
      prelude = withoutComments(text.slice(start, end)).trim();
    } else if (text[end] === '{') {
      const open = end + 1;
      end = findOutside(text, open, '}');
      body = text.slice(open, end);
    }
    if (prelude !== '' || body !== null) statements.push({ prelude, body });
    start = end + 1;
  }
  return statements;
}
