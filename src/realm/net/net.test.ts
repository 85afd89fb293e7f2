import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { evaluate } from '../../../test/support/light.ts';
import { html, jsonReply, redirectTo, textReply } from '../../../test/support/site.ts';

const routes = {
  '/json': jsonReply({ n: 1 }, { 'x-extra': 'yes' }),
  '/xml': { type: 'text/xml', body: '<List><Item>one</Item></List>' },
  '/html': html('<p>words</p>'),
  '/gbk': { type: 'text/plain; charset=gbk', body: Buffer.from([0xc4, 0xe3]) },
  '/moved': redirectTo('/json'),
  '/login': textReply('', { 'set-cookie': 'server=2' }),
  '/never': () => undefined,
  '/broken': (request) => void request.socket.destroy(),
  '/echo': async (request) =>
    jsonReply({ method: request.method, headers: request.headers, body: await text(request) }),
};
const XHR = `const xhr = (url, responseType = '') => new Promise((resolve) => {
  const x = Object.assign(new XMLHttpRequest(), { responseType, onloadend: () => resolve(x) }); x.open('GET', url); x.send(); });`;
const run = (code) => evaluate(XHR + code, { routes });

test('XMLHttpRequest goes through its states and events', async () => {
  const code = `const story = (url, act) => new Promise((resolve) => {
      const x = new XMLHttpRequest(), seen = [];
      x.onreadystatechange = () => seen.push(x.readyState);
      for (const type of ['loadstart', 'load', 'error', 'abort']) x.addEventListener(type, () => seen.push(type));
      x.onloadend = () => resolve(seen.join(' ') + ' ' + x.status);
      x.open('GET', url); x.send(); act?.(x);
    });
    return [await story('/json'), await story('/broken'), await story('/never', (x) => x.abort())];`;
  expect(await run(code)).toEqual(['1 loadstart 2 3 4 load 200', '1 loadstart 4 error 0', '1 loadstart 4 abort 0']);
});

test('XMLHttpRequest gives every type of response', async () => {
  const code = `return [
    (await xhr('/gbk')).responseText, (await xhr('/json', 'json')).response, (await xhr('/html', 'json')).response,
    (await xhr('/xml')).responseXML.querySelector('Item').textContent, (await xhr('/html')).responseXML,
    (await xhr('/html', 'document')).response.body.textContent, (await xhr('/gbk', 'arraybuffer')).response.byteLength,
    (await xhr('/json', 'blob')).response.type, (await xhr('/json')).getResponseHeader('X-Extra')];`;
  expect(await run(code)).toEqual(['你', { n: 1 }, null, 'one', null, 'words', 2, 'application/json', 'yes']);
});

test('a synchronous request returns its answer while another is in flight, or throws', async () => {
  const code = `const other = fetch('/xml'), get = (url) => { const x = new XMLHttpRequest(); x.open('GET', url, false); x.send(); return x.responseText; };
    let failure; try { get('/broken'); } catch (error) { failure = error.name; }
    return [get('/json'), failure, (await other).status];`;
  expect(await run(code)).toEqual(['{"n":1}', 'NetworkError', 200]);
});

test('fetch sends each kind of body with its type, and drops forbidden headers', async () => {
  const code = `const form = new FormData(); form.append('file', new Blob(['bytes']), 'a.txt');
    const bodies = ['é', new URLSearchParams({ a: 'b c' }), new Uint8Array([65]), new Response('stream').body, form];
    return Promise.all(bodies.map(async (body) => (await fetch(new Request('/echo', { method: 'post', body, headers: { 'X-A': '1', Cookie: 'forged' } }))).json()));`;
  const sent = await run(code);
  expect(sent.slice(0, 4).map(({ body, headers }) => [body, headers['content-type']])).toEqual([
    ['é', 'text/plain;charset=UTF-8'],
    ['a=b+c', 'application/x-www-form-urlencoded;charset=UTF-8'],
    ['A', undefined],
    ['stream', undefined],
  ]);
  const form = await new Response(sent[4].body, { headers: sent[4].headers }).formData();
  expect(await form.get('file').text()).toBe('bytes');
  expect([sent[0].method, sent[0].headers['x-a'], sent[0].headers.cookie]).toEqual(['POST', '1', undefined]);
});

test('a response can be cloned, streamed and read once', async () => {
  const code = `const response = await fetch('/moved'), copy = response.clone();
    const { value } = await copy.body.pipeThrough(new TextDecoderStream()).getReader().read();
    return [response.redirected, response.url.endsWith('/json'), await response.json(), value, await response.text().catch((error) => error.name)];`;
  expect(await run(code)).toEqual([true, true, { n: 1 }, '{"n":1}', 'TypeError']);
});

test('an aborted or failed fetch rejects, and does not keep the page open', async () => {
  const code = `const controller = new AbortController(), aborted = fetch('/never', { signal: controller.signal }); controller.abort();
    return Promise.all([aborted, fetch('/broken'), fetch('about:nothing'), fetch('http://')].map((each) => each.catch((error) => error.name)));`;
  expect(await run(code)).toEqual(['AbortError', 'TypeError', 'TypeError', 'TypeError']);
});

test('document.cookie follows writes and responses', async () => {
  const code = `const seen = [document.cookie]; document.cookie = 'page=1; path=/'; seen.push(document.cookie);
    await fetch('/login'); return [...seen, document.cookie, (await (await fetch('/echo')).json()).headers.cookie];`;
  expect(await run(code)).toEqual(['', 'page=1', 'page=1; server=2', 'page=1; server=2']);
});
