// A book catalogue that serves empty shells. jQuery, React and Vue each build a third of its pages.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { serve } from './server.mjs';

const STACKS = [
  ['../node_modules/jquery/dist/jquery.min.js', 'apps/jquery.js'],
  [
    '../node_modules/react/umd/react.production.min.js',
    '../node_modules/react-dom/umd/react-dom.production.min.js',
    'apps/react.js',
  ],
  ['../node_modules/vue/dist/vue.runtime.global.prod.js', 'apps/vue.js'],
];

const pathOf = (number) => (number === 0 ? '/' : `/book/${number}`);
const numberOf = (path) => Number(path.split('/book/')[1] ?? 0);

function words(seed, count) {
  const bytes = createHash('shake128', { outputLength: count * 6 })
    .update(seed)
    .digest();
  return String.fromCharCode(...bytes.map((byte) => 97 + (byte % 26))).replace(/.{6}(?=.)/g, '$& ');
}

const blurbOf = (number) => [0, 1, 2, 3, 4].map((paragraph) => words(`${number}/${paragraph}`, 60));

function bookOf(number, size, rows) {
  const similar = Array.from({ length: rows }, (_, place) => (number * rows + place + 1) % size);
  const entry = (other) => ({ path: pathOf(other), title: `Book ${other}`, author: words(`author ${other}`, 2) });
  return { title: `Book ${number}`, blurb: blurbOf(number), similar: similar.map(entry) };
}

/** Whether a crawled page holds the text that only its scripts could have put there. */
const isWhole = ({ url, fullText }) => blurbOf(numberOf(url)).every((paragraph) => fullText.includes(paragraph));

export async function serveCatalogue(size, rows = 30) {
  const replies = new Map();
  const scriptPath = (file) => `/scripts/${file.split('/').at(-1)}`;
  for (const file of STACKS.flat())
    replies.set(scriptPath(file), ['text/javascript', readFileSync(new URL(file, import.meta.url))]);
  for (let number = 0; number < size; number++) {
    const scripts = STACKS[number % STACKS.length].map((file) => `<script src="${scriptPath(file)}"></script>`);
    const shell = `<!doctype html><meta charset="utf-8"><title>Catalogue</title><div id="root"></div>${scripts.join('')}`;
    replies.set(pathOf(number), ['text/html', shell]);
    replies.set(`/data${pathOf(number)}`, ['application/json', JSON.stringify(bookOf(number, size, rows))]);
  }
  let served = 0;
  const site = await serve((path) => {
    if (path.startsWith('/data/')) served++;
    return replies.get(path);
  });
  return Object.assign(site, { url: `${site.origin}/`, size, isWhole, served: () => served });
}
