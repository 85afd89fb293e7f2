// What duplicates and traps are judged by.

import { hash } from 'node:crypto';
import { unescapedBytes } from '../base/bytes.ts';
import {
  type Fingerprint,
  isPrintUrl,
  MOST_LINE_WEIGHT,
  PICTURE_WEIGHT,
  SHORT_PAGE_WORDS,
  SKETCH_SIZE,
  weighedLine,
} from '../core/fingerprint.ts';
import { keyOfLine } from '../core/lines.ts';
import { canonicalize } from '../core/url.ts';
import type { Landmarks } from './landmarks.ts';
import { hashLines } from './line-hashes.ts';
import type { MainBlock } from './main-block.ts';
import { steadyPicture } from './pictures.ts';
import type { Resolve } from './resolve.ts';
import { steadyText, steadyTitle, withoutPrintNotes } from './steady-text.ts';
import { attribute, find } from './tree.ts';
import { wordStatsOf } from './word-stats.ts';
import { ASCII_WORD, WORD } from './words.ts';

/** Further lines around the main block count as one. */
const MAX_SURROUNDING_LINES = 100;
const PRINT_WORDS =
  /\bprint(?:able|er.friendly)?(?: (?:view|version|preview|page))?\b|打印(?:版|预览)?|[\s()（）[\]]/gi;
const PRICES = /[$€£¥￥₹] ?\d[\d.,]*|(?<![\d.,])\d[\d.,]* ?(?:[元円€]|(?:usd|eur|gbp|rmb|cny)\b)/gi;
/** What a print view may show that its page does not. */
const PRINT_PICTURE = /logo|print(?:er|[-_]?icon)|\/print\.(?:gif|png|svg)/i;
const NOTHING_LISTED =
  /\bno (?:\w+ )?(?:events?|entries|appointments?|bookings?|meetings?|results|posts|items)\b|\bnothing (?:is )?(?:on|found|planned|scheduled)\b|keine (?:termine|veranstaltungen|einträge)|aucun [ée]v[ée]nement|no hay eventos|nessun evento|нет событий|(?:暂无|没有|沒有)(?:活动|活動|日程|事件|安排)|予定はありません/i;
/** A page with more words has more to say than that it is empty. */
const MAX_EMPTY_PAGE_WORDS = 150;

export function canonicalKeyOf({ head }: Landmarks, resolve: Resolve): string | undefined {
  const link =
    head &&
    find(head, (element) => element.tagName === 'link' && /\bcanonical\b/i.test(attribute(element, 'rel') ?? ''));
  const url = link && resolve(attribute(link, 'href') ?? '');
  return url && canonicalize(url).key;
}

/** 48 bits, which JSON and SQL both hold exactly. The first part keeps kinds of digest apart. */
const digestOf = (...parts: unknown[]) => Number.parseInt(hash('sha1', parts.join('\0')).slice(0, 12), 16);

function ownWords(url: string): Set<string> {
  const path = url.replace(/^\w+:\/\/[^/]*/, '');
  if (!path.includes('%')) return new Set(path.toLowerCase().match(ASCII_WORD));
  return new Set(Buffer.from(unescapedBytes(path), 'latin1').toString().toLowerCase().match(WORD));
}

function linesOf(text: string): string[] {
  const lines = text.match(/\S[^\n]*/g) ?? ([] as string[]);
  if (lines.length > MAX_SURROUNDING_LINES) lines.push(lines.splice(MAX_SURROUNDING_LINES).join(' '));
  return lines;
}

/** A line of the site's frame weighs as much as its words, but a price outweighs any text. */
function weightOf(line: string): number {
  if (/\d/.test(line) && line.search(PRICES) >= 0) return MOST_LINE_WEIGHT;
  return line.match(/[\x80-\uffff]/.test(line) ? WORD : ASCII_WORD)?.length ?? 1;
}

function weighSurroundings(frame: string, beside: string, pictures: string[]): Uint32Array {
  const shown = pictures.slice(0, MAX_SURROUNDING_LINES).filter((picture) => !PRINT_PICTURE.test(picture));
  // A line of spaces and marks alone has no hash.
  const weighed = (lines: string[], weigh: (line: string) => number) =>
    lines.flatMap((line) => {
      const { longest } = hashLines(line);
      return longest === 0 ? [] : weighedLine(longest, weigh(line));
    });
  return new Uint32Array([
    ...weighed(linesOf(frame), weightOf),
    ...weighed(linesOf(beside), () => MOST_LINE_WEIGHT),
    ...shown.map((picture) => weighedLine(keyOfLine(picture) << 8, PICTURE_WEIGHT)),
  ]);
}

interface FingerprintSource {
  url: string;
  title: string;
  /** By the server's clock. */
  servedAt: number;
  /** A short page is told from others by these too. */
  linkTargets(): string[];
  /** What scripts put into its text. */
  added: string;
  /** Pages that differ in this are never duplicates. */
  fields: string;
}

export function fingerprintOf(block: MainBlock, page: FingerprintSource): Fingerprint {
  const { heading, selected } = block;
  const { url, fields, servedAt } = page;
  const [title, echoed] = [steadyTitle(page.title), ownWords(url)];
  const steady = (text: string) => steadyText(text, url, servedAt);
  const steadyPictures = (names: string[]) => names.map((name) => steadyPicture(name, servedAt));
  const [{ text, doubtful }, beside] = [steady(block.text), steady(block.beside)];
  const [pictures, picturesBeside] = [steadyPictures(block.pictures), steadyPictures(block.picturesBeside)];
  const { words, linkWords, sketch, lines, figures, numbered } = wordStatsOf(text.toLowerCase(), echoed);
  const isShort = words < SHORT_PAGE_WORDS;
  const asServed = hashLines(block.text);
  // In a short text, a figure is what the page is about.
  const { inOrder, inAnyOrder, longest } = isShort || text === block.text ? asServed : hashLines(text);
  const rest = digestOf(title, fields, pictures.toSorted(), isShort && page.linkTargets());
  const titleCore = title.split('\n', 1)[0]?.replace(PRINT_WORDS, '');
  const added = page.added && hashLines(steady(page.added).text).inAnyOrder;
  return {
    words: words - linkWords,
    keys: [
      digestOf('exact', rest, asServed.inOrder, selected, block.surroundings, block.beside, picturesBeside, page.added),
      digestOf('content', rest, inAnyOrder, added, doubtful.toSorted()),
      ...(isShort ? [] : [digestOf('outline', titleCore, heading, longest, numbered.match(PRICES), fields, doubtful)]),
    ],
    order: digestOf('order', inOrder, pictures, selected),
    sketch: isPrintUrl(url) ? wordStatsOf(withoutPrintNotes(text, title).toLowerCase(), echoed).sketch : sketch,
    surroundings: weighSurroundings(
      steady(block.surroundings).text,
      [beside.text, ...beside.doubtful, ...picturesBeside].join('\n'),
      pictures,
    ),
    heading,
    subject: block.subject,
    lines: new Uint32Array([...lines, ...wordStatsOf(title.toLowerCase(), echoed).lines]),
    figures: new Uint32Array([...figures.values()]),
    numbered,
    pictures: [...pictures, ...picturesBeside],
    saysEmpty: words - linkWords <= MAX_EMPTY_PAGE_WORDS && NOTHING_LISTED.test(text),
  };
}

const exactly = (key: number): Fingerprint => ({
  words: 0,
  keys: [key],
  order: 0,
  sketch: new Uint8Array(SKETCH_SIZE),
  surroundings: new Uint32Array(),
  heading: '',
  lines: Uint32Array.of(key),
  figures: new Uint32Array(),
  numbered: '',
  pictures: [],
});

/** For a binary file, or one that no text is read out of. */
export const fingerprintOfBytes = (bytes: Uint8Array): Fingerprint =>
  exactly(hash('sha1', bytes, 'buffer').readUIntBE(0, 6));

/** A text file has no counters, and its title is often only its name. */
export function fingerprintOfText(text: string, url: string): Fingerprint {
  const { words, sketch, lines, figures, numbered } = wordStatsOf(text.toLowerCase(), ownWords(url));
  const found = { lines: new Uint32Array(lines), figures: new Uint32Array([...figures.values()]) };
  return { ...exactly(digestOf('text', text)), ...found, words, sketch, numbered };
}

const NOT_FOUND =
  /\b404\b|not (?:be )?found|(?:does ?n[o']t|no longer) exists?|no such (?:page|file|item|article)|(?:ca(?:n't|nnot)|could ?n[o']t) (?:be found|find)|不存在|未找到|找不到|[没沒]有找到|已(?:被)?[删刪]除|走[丢丟]/i;
const MAX_NOT_FOUND_LENGTH = 600;
/** Settles most pages without reading them to their end. */
const LONG_TEXT = new RegExp(`^(?:[\\s\\0]*[^\\s\\0]){${MAX_NOT_FOUND_LENGTH}}`);

/** Whether the page reads like word that there is no such page. */
export const readsAsMissing = (title: string, { heading, text }: Pick<MainBlock, 'heading' | 'text'>): boolean =>
  NOT_FOUND.test(`${title}\n${heading}`) ||
  (text.length < 20 * MAX_NOT_FOUND_LENGTH &&
    !LONG_TEXT.test(text) &&
    text.replace(/[\s\0]+/g, ' ').length < MAX_NOT_FOUND_LENGTH &&
    NOT_FOUND.test(text));
