// What duplicates and traps are judged by. The rule is simple and its own, so that better extraction never changes it.
import { createHash } from 'node:crypto';
import { toAddress } from '../model/address.ts';
import { type Fingerprint, SHORT_PAGE_WORDS, SKETCH_SIZE } from '../model/fingerprint.ts';
import type { Resolve } from './links.ts';
import { WORD } from './states.ts';
import { attribute, type Element, find, isElement, type Parent, tagSet, textOf, walk } from './tree.ts';

const LEFT_OUT = tagSet('head script style template noscript nav aside header footer');
const LEFT_OUT_ROLES = tagSet('navigation banner contentinfo complementary');
const INLINE = tagSet('a b i u em strong span code small sub sup font abbr time td th');
const MAX_LINES = 2000;
/** Stands on both sides of the text of a link or an option. */
const LINK_MARK = '\0';

const isLeftOut = (element: Element) =>
  LEFT_OUT.has(element.tagName) || LEFT_OUT_ROLES.has(attribute(element, 'role') ?? '');

function blockText(parent: Parent, mark = ''): string {
  let text = '';
  for (const node of parent.childNodes) {
    if (!isElement(node)) text += mark + (textOf(node)?.replaceAll('\n', ' ') ?? '') + mark;
    else if (!isLeftOut(node)) {
      const isLink = node.tagName === 'option' || (node.tagName === 'a' && attribute(node, 'href') !== undefined);
      const inner = blockText(node, isLink ? LINK_MARK : mark);
      text += INLINE.has(node.tagName) ? ` ${inner} ` : `\n${inner}\n`;
    }
  }
  return text;
}

export interface MainBlock {
  heading: string;
  text: string;
}

export function mainBlockOf(document: Parent): MainBlock {
  const isHeading = (element: Element) => element.tagName === 'h1';
  const root =
    find(document, (element) => element.tagName === 'main' || attribute(element, 'role') === 'main') ?? document;
  const first = find(root, isHeading) ?? find(document, isHeading);
  // The first is often the site's name, and then the next is the page's own.
  let next: Element | undefined;
  walk(root, (element) => {
    if (element !== first && (element.tagName === 'h1' || element.tagName === 'h2')) next ??= element;
    return !next && !isLeftOut(element);
  });
  const headings = [first, next].map((element) => (element ? blockText(element) : ''));
  return {
    heading: headings
      .join(' ')
      .replace(/[\s\0]+/g, ' ')
      .trim(),
    text: blockText(root),
  };
}

export function canonicalKeyOf(document: Parent, resolve: Resolve): string | undefined {
  const head = find(document, (element) => element.tagName === 'head');
  const link =
    head &&
    find(head, (element) => element.tagName === 'link' && /\bcanonical\b/i.test(attribute(element, 'rel') ?? ''));
  const url = link && resolve(attribute(link, 'href') ?? '');
  return url && toAddress(url).key;
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

function mix(a: number, b: number): number {
  const product = Math.imul(a ^ (a >>> 15) ^ b, 0x85ebca6b);
  return Math.imul(product ^ (product >>> 13), 0xc2b2ae35) >>> 0;
}

/** 48 bits, which JSON and SQL both hold exactly. */
const digestOf = (...parts: unknown[]) => createHash('sha1').update(parts.join('\0')).digest().readUIntBE(0, 6);

const CALENDAR_WORD =
  /^(?:\d+|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|st|nd|rd|th|[一二三四五六七八九十日月年周星期]+)$/;

/** Session and request ids. */
const TOKEN = /\b(?=[a-f-]{0,15}\d)[\da-f-]{16,64}\b/g;
/** A pager's numbers and a calendar's years are no data. */
const NUMBER_ALONE = /^[\s[(第]*\d+[\s\])页頁年]*$/;

function ownWords(url: string): Set<string> {
  const path = url.replace(/^\w+:\/\/[^/]*/, '');
  return new Set(
    Buffer.from(
      path.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
      'latin1',
    )
      .toString()
      .toLowerCase()
      .match(WORD),
  );
}

interface Page extends MainBlock {
  url: string;
  /** A short page is told from others by all of its text and link targets. */
  whole(): string[];
  /** Pages that differ in this are never copies. */
  distinction: string;
}

export function fingerprintOf({ url, heading, text, whole, distinction }: Page): Fingerprint {
  const echoed = new Set([...ownWords(url)].map(hashOf));
  const sketch = new Uint8Array(SKETCH_SIZE);
  const lines: number[] = [];
  const figures = new Map<number, number>();
  let [words, linkWords, sequence, last, leastA, leastB] = [0, 0, 0, 0, Infinity, Infinity];
  for (const line of text.toLowerCase().split('\n')) {
    let [skeleton, exact] = [0, 0];
    const found: number[] = [];
    const tokens = line.length < 16 ? null : line.match(TOKEN);
    const noise = tokens && new Set(tokens.join(' ').match(WORD));
    for (const [index, piece] of line.split(LINK_MARK).entries()) {
      const isLink = index % 2 === 1;
      for (const word of (piece.length > 0 && piece.match(WORD)) || []) {
        const hash = hashOf(word);
        const pair = mix(last, hash);
        (sketch[mix(hash, 1) >>> 24] as number)++;
        [leastA, leastB] = [Math.min(leastA, pair), Math.min(leastB, mix(pair, 2))];
        [last, sequence] = [hash, mix(sequence, hash)];
        words++;
        if (isLink) linkWords++;
        // A page that only repeats its address, or a date, says nothing new.
        if (echoed.has(hash) || noise?.has(word)) continue;
        exact = mix(exact, hash);
        if (!CALENDAR_WORD.test(word)) skeleton = mix(skeleton, hash);
        else if (Number(word) > 59 && !(isLink && NUMBER_ALONE.test(piece))) found.push(hash);
      }
    }
    if (skeleton !== 0 && lines.length < MAX_LINES) lines.push(skeleton);
    for (const hash of found) if (figures.size < MAX_LINES) figures.set(hash, mix(exact, hash));
  }
  const kind = digestOf(heading, distinction);
  const keys =
    words < SHORT_PAGE_WORDS
      ? [digestOf(distinction, whole().join('\n'))]
      : [digestOf(kind, words, sequence), digestOf(kind, leastA), digestOf(kind, leastB)];
  return {
    words: words - linkWords,
    kind,
    keys,
    sketch,
    lines: Uint32Array.from(lines),
    figures: Uint32Array.from(figures.values()),
  };
}

/** For a file that no text is read out of. */
export function fingerprintOfBytes(bytes: Uint8Array): Fingerprint {
  const key = createHash('sha1').update(bytes).digest().readUIntBE(0, 6);
  return {
    words: 0,
    kind: 0,
    keys: [key],
    sketch: new Uint8Array(SKETCH_SIZE),
    lines: Uint32Array.of(key),
    figures: new Uint32Array(),
  };
}

const NOT_FOUND =
  /\b404\b|not (?:be )?found|(?:does ?n[o']t|no longer) exists?|no such (?:page|file|item|article)|(?:ca(?:n't|nnot)|could ?n[o']t) (?:be found|find)|不存在|未找到|找不到|[没沒]有找到|已(?:被)?[删刪]除|走[丢丟]/i;
const MAX_NOT_FOUND_LENGTH = 600;

/** Whether the page reads like word that there is no such page. */
export const readsAsMissing = (title: string, { heading, text }: MainBlock): boolean =>
  NOT_FOUND.test(`${title}\n${heading}`) ||
  (text.length < 20 * MAX_NOT_FOUND_LENGTH &&
    text.replace(/[\s\0]+/g, ' ').length < MAX_NOT_FOUND_LENGTH &&
    NOT_FOUND.test(text));
