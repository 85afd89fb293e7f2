import { unescape as percentDecode } from 'node:querystring';

export interface MapEntry {
  url: string;
  /** Of the page if it was read, and otherwise the text of a link to it. */
  title?: string;
  description?: string;
}

const folded = (text: string) => text.normalize('NFKC').toLowerCase();

/** The entries that have any of the words. A rarer word counts for more, and so does a whole one. */
export function matching(entries: MapEntry[], search: string): MapEntry[] {
  const words = [...new Set(folded(search).match(/[\p{L}\p{N}]+/gu))].slice(0, 32);
  const texts = entries.map(({ url, title = '', description = '' }) => {
    const text = folded(`${percentDecode(url.replace(/^\w+:\/\//, ''))} ${title} ${description}`);
    return ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
  });
  const weights = words.map((word) => 1 / (1 + texts.filter((text) => text.includes(word)).length));
  const scoreOf = (text: string) =>
    words.reduce((sum, word, at) => sum + (weights[at] ?? 0) * (+text.includes(word) + +text.includes(` ${word} `)), 0);
  return entries
    .map((entry, at) => ({ entry, score: scoreOf(texts[at] ?? '') }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}
