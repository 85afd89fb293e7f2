// JSON that a page carries in its script elements.
import { attribute, type Element, ownText } from './tree.ts';

/** Deeper data would overflow the stack of whoever copies or prints it. */
const MAX_DEPTH = 100;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/gs;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/gs;

/** Where the object or array that starts at `start` ends, unless it is unclosed or too deep. */
function endOfJson(text: string, start: number): number | undefined {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text)?.[0]; token; token = TOKEN.exec(text)?.[0]) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth > MAX_DEPTH) return undefined;
    if (depth <= 0) return TOKEN.lastIndex;
  }
  return undefined;
}

/** A number would round an id of 64 bits, so that it named something else. */
const withLongIntegersQuoted = (json: string) =>
  /\d{16}/.test(json)
    ? json.replace(STRING_OR_NUMBER, (token) =>
        /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
      )
    : json;

/** The first object or array in a text, which may be wrapped in a comment, a JSONP call or a guard such as `)]}'`. */
export function looseJson(text: string): unknown {
  const start = text.search(/(?<!<!|<!\[CDATA)[[{]/);
  try {
    const end = start < 0 ? undefined : endOfJson(text, start);
    if (end === undefined) return undefined;
    // Pages break lines inside strings, which JSON forbids.
    return JSON.parse(withLongIntegersQuoted(text.slice(start, end).replace(/[\n\r\t]/g, ' ')));
  } catch {
    return undefined;
  }
}

export const scriptType = (script: Element): string => (attribute(script, 'type') ?? '').trim().toLowerCase();

/** A script's data block, or the JSON that its code assigns, as in `window.__STATE__ = {…}`. */
export function jsonInScript(script: Element): unknown[] {
  const code = ownText(script);
  if (/[/+]json\b/.test(scriptType(script))) return [looseJson(code)].filter((value) => value !== undefined);
  const values: unknown[] = [];
  const assignment = /=\s*(?=(?:\[\s*)?\{\s*")/g;
  while (assignment.test(code)) {
    const end = endOfJson(code, assignment.lastIndex);
    if (end === undefined) break;
    values.push(looseJson(code.slice(assignment.lastIndex, end)));
    assignment.lastIndex = end;
  }
  return values.filter((value) => value !== undefined);
}
