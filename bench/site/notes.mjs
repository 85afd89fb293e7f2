// A site of any size whose pages are one paragraph and a few links, made as they are asked for.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { ENGLISH, randomFrom, zipf } from './library.mjs';

const [LINKS, WORDS] = [6, 40];

export async function serveNotes(size) {
  let served = 0;
  const server = createServer((request, response) => {
    const n = Number(request.url.slice(1));
    if (!(n < size)) return response.writeHead(404).end();
    served++;
    const random = randomFrom(n);
    const words = Array.from({ length: WORDS }, () => ENGLISH[zipf(random, ENGLISH.length)]);
    const links = Array.from({ length: LINKS }, (_, at) => `<a href="/${(n * LINKS + at + 1) % size || ''}">More</a>`);
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<title>Page ${n}</title><p>${words.join(' ')}.</p>${links.join(' ')}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return { url, size, served: () => served, close: () => server.close() };
}
