// What duplicates and traps are judged by. The rule is simple and its own, so that better extraction never changes it.
import { hash } from 'node:crypto';
import { toAddress } from '../model/address.ts';
import { unescapedBytes } from '../model/bytes.ts';
import { type Fingerprint, SHORT_PAGE_WORDS, SKETCH_SIZE } from '../model/fingerprint.ts';
import { collapsedText } from './display.ts';
import type { Landmarks } from './landmarks.ts';
import type { Resolve } from './links.ts';
import { ASCII_WORD, WORD } from './states.ts';
import { anyTag } from './tags.ts';
import { LINK_MARK, tally } from './tally.ts';
import { attribute, type Element, find, isElement, type Node, type Parent, walk, wordSet } from './tree.ts';
import type { View } from './view.ts';

const isLeftOutTag = anyTag('head script style template noscript nav aside header footer');
const LEFT_OUT_ROLES = wordSet('navigation banner contentinfo complementary');
const isInline = anyTag('a b i u em strong span code small sub sup font abbr time td th');

function isLeftOut(element: Element): boolean {
  const { role } = element.tag;
  return isLeftOutTag(element) || (role !== undefined && LEFT_OUT_ROLES.has(role));
}

function blockText({ childNodes }: Parent, mark = ''): string {
  let text = '';
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (!isElement(node)) text += mark + collapsedText(node) + mark;
    else if (!isLeftOut(node)) {
      const isLink = node.tagName === 'option' || (node.tagName === 'a' && attribute(node, 'href') !== undefined);
      const edge = isInline(node) ? ' ' : '\n';
      text += edge + blockText(node, isLink ? LINK_MARK : mark) + edge;
    }
  }
  return text;
}

export interface MainBlock {
  heading: string;
  /** The first `h1`, without its spaces, unless it is the site's, in a header or the like. */
  h1?: string;
  text: string;
}

export function mainBlockOf({ root: document, landmarks: { main, heading } }: View): MainBlock {
  const root = main ?? document;
  const first = (main && heading && find(main, ({ tagName }) => tagName === 'h1')) ?? heading;
  // The first is often the site's name, and then the next is the page's own.
  let next: Element | undefined;
  let isOwn = false;
  walk(root, (element) => {
    isOwn ||= element === first;
    if (element !== first && (element.tagName === 'h1' || element.tagName === 'h2')) next ??= element;
    return !next && !isLeftOut(element);
  });
  const headings = [first, next].map((element) => (element ? blockText(element) : ''));
  return {
    heading: headings
      .join(' ')
      .replace(/[\s\0]+/g, ' ')
      .trim(),
    h1: isOwn ? headings[0]?.replace(/[\s\0]+/g, '').slice(0, 200) : undefined,
    text: blockText(root),
  };
}

export function canonicalKeyOf({ head }: Landmarks, resolve: Resolve): string | undefined {
  const link =
    head &&
    find(head, (element) => element.tagName === 'link' && /\bcanonical\b/i.test(attribute(element, 'rel') ?? ''));
  const url = link && resolve(attribute(link, 'href') ?? '');
  return url && toAddress(url).key;
}

/** 48 bits, which JSON and SQL both hold exactly. */
const digestOf = (...parts: unknown[]) => Number.parseInt(hash('sha1', parts.join('\0')).slice(0, 12), 16);

/** Another 48 bits for each `hash` of 32 bits and each `salt` of 16. */
const keyWithin = (kind: number, hash: number, salt: number) => (kind + (hash >>> 0) * 2 ** 16 + salt) % 2 ** 48;

function ownWords(url: string): Set<string> {
  const path = url.replace(/^\w+:\/\/[^/]*/, '');
  if (!path.includes('%')) return new Set(path.toLowerCase().match(ASCII_WORD));
  return new Set(Buffer.from(unescapedBytes(path), 'latin1').toString().toLowerCase().match(WORD));
}

interface Page {
  url: string;
  /** A short page is told from others by all of its text and link targets. */
  whole(): string[];
  /** Pages that differ in this are never copies. */
  distinction: string;
}

export function fingerprintOf({ heading, text }: MainBlock, { url, whole, distinction }: Page): Fingerprint {
  const { words, linkWords, sequence, leastA, leastB, sketch, lines, figures } = tally(
    text.toLowerCase(),
    ownWords(url),
  );
  const kind = digestOf(heading, distinction);
  const keys =
    words < SHORT_PAGE_WORDS
      ? [digestOf(distinction, whole().join('\n'))]
      : [keyWithin(kind, sequence, 2 + (words % 60_000)), keyWithin(kind, leastA, 0), keyWithin(kind, leastB, 1)];
  return {
    words: words - linkWords,
    kind,
    keys,
    sketch,
    lines: new Uint32Array(lines),
    figures: new Uint32Array([...figures.values()]),
  };
}

/** For a file that no text is read out of. */
export function fingerprintOfBytes(bytes: Uint8Array): Fingerprint {
  const key = hash('sha1', bytes, 'buffer').readUIntBE(0, 6);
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
/** Settles most pages without reading them to their end. */
const LONG_TEXT = new RegExp(`^(?:[\\s\\0]*[^\\s\\0]){${MAX_NOT_FOUND_LENGTH}}`);

/** Whether the page reads like word that there is no such page. */
export const readsAsMissing = (title: string, { heading, text }: MainBlock): boolean =>
  NOT_FOUND.test(`${title}\n${heading}`) ||
  (text.length < 20 * MAX_NOT_FOUND_LENGTH &&
    !LONG_TEXT.test(text) &&
    text.replace(/[\s\0]+/g, ' ').length < MAX_NOT_FOUND_LENGTH &&
    NOT_FOUND.test(text));
