// Reads a tag that has nothing unusual in it, all at once.
import { decodeHTMLAttribute } from 'entities/decode';
import { html, Token } from 'parse5';

const { START_TAG, END_TAG } = Token.TokenType;

export const SPACES = /[ \t\n]*/y;
/** At most a name and a short class. A site writes the same few hundred of these over and over. */
export const SHORT_TAG = /<\/?[a-z][a-z\d]{0,20}(?: class="[\w -]{0,60}")?>/y;
const TAG_NAME = /[a-zA-Z][\w:-]*/y;
const ATTRIBUTE = /[ \t\n]+([\w:.@-]+)(?:=(?:"([^"\0\r]*)"|'([^'\0\r]*)'|([^\s"'>\0]+)))?/y;

const [SLASH, GREATER_THAN, SPACE] = [0x2f, 0x3e, 0x20];
/** Looking for a repeated attribute takes a step for each of the others. */
const MAX_ATTRIBUTES = 32;
const KEPT_NAMES = { entries: 2000, length: 40 };
const KEPT_TAGS = 4000;

interface Tag extends Pick<Token.TagToken, 'type' | 'tagName' | 'tagID' | 'selfClosing' | 'attrs'> {
  length: number;
}

export function endOf(pattern: RegExp, source: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(source) ? pattern.lastIndex : start;
}

const names = new Map<string, { name: string; id: html.TAG_ID }>();

/** As a property's key, a string is V8's one copy of that text, and compares with others by its address in memory. */
export const shared = (text: string): string => Object.keys({ [text]: 0 })[0] as string;

function named(spelling: string) {
  let known = names.get(spelling);
  if (known) return known;
  const name = shared(spelling.toLowerCase());
  known = { name, id: html.getTagID(name) };
  if (names.size >= KEPT_NAMES.entries) names.clear();
  if (spelling.length <= KEPT_NAMES.length) names.set(shared(spelling), known);
  return known;
}

export function readTag(source: string, start: number): Tag | undefined {
  const closes = source.charCodeAt(start + 1) === SLASH;
  const nameStart = start + (closes ? 2 : 1);
  let end = endOf(TAG_NAME, source, nameStart);
  if (end === nameStart) return undefined;
  const { name: tagName, id: tagID } = named(source.slice(nameStart, end));
  const attrs: Token.Attribute[] = [];
  while (source.charCodeAt(end) <= SPACE) {
    ATTRIBUTE.lastIndex = end;
    const match = ATTRIBUTE.exec(source);
    if (!match) {
      end = endOf(SPACES, source, end);
      break;
    }
    const { name } = named(match[1] as string);
    if (attrs.length === MAX_ATTRIBUTES) return undefined;
    for (let at = 0; at < attrs.length; at++) if (attrs[at]?.name === name) return undefined;
    const value = match[2] ?? match[3] ?? match[4] ?? '';
    attrs.push({ name, value: value.includes('&') ? decodeHTMLAttribute(value) : value });
    end = ATTRIBUTE.lastIndex;
  }
  const selfClosing = source.charCodeAt(end) === SLASH;
  if (selfClosing) end++;
  if (source.charCodeAt(end) !== GREATER_THAN) return undefined;
  return { type: closes ? END_TAG : START_TAG, tagName, tagID, selfClosing, attrs, length: end + 1 - start };
}

const tags = new Map<string, Tag | undefined>();

/** `spelling` matches `SHORT_TAG`. What is kept is cut from a copy, or it would hold on to the whole page. */
export function recurringTag(spelling: string): Tag | undefined {
  const known = tags.get(spelling);
  if (known) return known;
  if (tags.size >= KEPT_TAGS) tags.clear();
  const copy = shared(spelling);
  const tag = readTag(copy, 0);
  for (const attribute of tag?.attrs ?? []) attribute.value = shared(attribute.value);
  tags.set(copy, tag);
  return tag;
}
