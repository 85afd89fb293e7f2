// A static site of any size. Its words follow Zipf's law, as real text does, and one page in ten is in Chinese.
import { once } from 'node:events';
import { createServer } from 'node:http';

export const STOP_WORDS = 'the of and to a in is that for it with as on was by are this be from at'.split(' ');
const VOCABULARY = { english: 200_000, chinese: 30_000, characters: 3000 };
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));
const CHILDREN = 8;

export function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
  };
}

export const zipf = (random, size) => Math.floor(size ** random()) - 1;

const spelled = (n) => (n === 0 ? '' : SYLLABLES[n % SYLLABLES.length] + spelled(Math.floor(n / SYLLABLES.length)));
const characters = randomFrom(1);
const character = () => String.fromCodePoint(0x4e00 + zipf(characters, VOCABULARY.characters));

/** The commonest first. */
export const ENGLISH = Array.from({ length: VOCABULARY.english }, (_, n) => STOP_WORDS[n] ?? spelled(n + 52));
export const CHINESE = Array.from({ length: VOCABULARY.chinese }, () => character() + character());

export const isChinese = (n) => n % 10 === 9;

function writer(n, seed) {
  const random = randomFrom(n * 7919 + seed);
  const [words, space] = isChinese(n) ? [CHINESE, ''] : [ENGLISH, ' '];
  return (count) => Array.from({ length: count }, () => words[zipf(random, words.length)]).join(space);
}

const titleOf = (n) => writer(n, 1)(5);

/** From 12 to 60 sentences of 12 words. */
export function sentencesOf(n) {
  const write = writer(n, 1_000_003);
  return Array.from({ length: 12 + ((n * 31) % 49) }, () => write(12));
}

const link = (n) => `<li class="item"><a href="/page/${n}.html">${titleOf(n)}</a></li>`;
const MENU = Array.from({ length: 20 }, (_, n) => link(n)).join('');

function pageOf(n, size) {
  const random = randomFrom(n + 2);
  const children = Array.from({ length: CHILDREN }, (_, at) => n * CHILDREN + at + 1).filter((child) => child < size);
  const related = Array.from({ length: 5 }, () => Math.floor(random() * n));
  const stop = isChinese(n) ? '。' : '. ';
  const text = sentencesOf(n).map((sentence, at) => {
    if (at % 15 === 7) return `</p><h2>${sentence.slice(0, 30)}</h2><p>`;
    return at % 20 === 3 ? `<b>${sentence}</b>${stop}` : `${sentence}${stop}${at % 4 === 0 ? '</p><p>' : ''}`;
  });
  return `<!doctype html><html><head><meta charset="utf-8"><title>${titleOf(n)}</title></head><body>
    <nav><ul>${MENU}</ul></nav><main><article><h1>${titleOf(n)}</h1><p>${text.join('')}</p></article></main>
    <aside><ul>${[...children, ...related].map(link).join('')}</ul></aside>
    <footer><p>Every page of this library ends with this same line, which says who keeps it.</p></footer></body></html>`;
}

export async function serveLibrary(size) {
  const server = createServer((request, response) => {
    const n = Number(/^\/page\/(\d+)\.html$/.exec(request.url)?.[1] ?? size);
    if (n >= size) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(pageOf(n, size));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/page/0.html`, close: () => server.close() };
}
