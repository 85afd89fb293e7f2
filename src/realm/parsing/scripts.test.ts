import { describe, expect, onTestFinished, test } from 'vitest';
import { evaluate, jobFor, render } from '../../../test/support/light.ts';
import { html, javascript, jsonReply, serveSite } from '../../../test/support/site.ts';
import { createLightRenderer } from '../../render/light/index.ts';

const LOG = `<script>var seen = []; function log(what) { seen.push(what); document.title = seen.join(' '); }</script>`;
const logOf = async (body, routes?, options?) => {
  const page = await render(`<!doctype html><title></title>${LOG}${body}`, routes, options);
  return /<title>(.*?)<\/title>/.exec(page.html)[1];
};
const logs = (what) => javascript(`log('${what}')`);
const slow = (reply) => () => new Promise((resolve) => setTimeout(resolve, 60, reply));

describe('classic scripts', () => {
  test('run in order as the page is parsed, and the events of loading follow', async () => {
    const body = `<script defer src="/d.js"></script><script src="/s.js"></script>
      <script>log(document.getElementById('late') ? 'early' : 'inline'); Promise.resolve().then(() => log('micro'));
        document.onreadystatechange = () => log(document.readyState);
        addEventListener('DOMContentLoaded', () => log('ready')); onload = () => log('load');</script>
      <p id="late"></p><script>log('last')</script>`;
    expect(await logOf(body, { '/s.js': slow(logs('blocking')), '/d.js': logs('deferred') })).toBe(
      'blocking inline micro last interactive deferred ready complete load',
    );
  });

  test('are all asked for before the first has arrived, and only those that will run', async () => {
    let onSecond;
    const second = new Promise((resolve) => {
      onSecond = resolve;
    });
    const routes = {
      '/a.js': () => second.then(() => logs('a')),
      '/b.js': () => onSecond() ?? logs('b'),
    };
    const unused = `<!-- <script src="/x.js"></script> --><script nomodule src="/x.js"></script>
      <script type="text/template" src="/x.js"></script><template><script src="/x.js"></script></template>`;
    const page = await render(`${LOG}<script src="/a.js"></script>${unused}<script src=/b.js></script>`, routes);
    expect(page.html).toContain('<title>a b</title>');
    expect(page.site.paths().sort()).toEqual(['/a.js', '/b.js']);
  });

  test('that a script inserts run on arrival, or in order when async is off, and hold back load', async () => {
    const body = `<script>onload = () => log('load');
      for (const name of ['slow', 'quick', 'gone']) {
        const script = Object.assign(document.createElement('script'), { src: '/' + name, async: false });
        script.onload = () => log('loaded'); script.onerror = () => log('failed');
        document.head.append(script);
      }
      document.head.append(Object.assign(document.createElement('script'), { text: 'log(document.currentScript.id)', id: 'now' }));
    </script>`;
    expect(await logOf(body, { '/slow': slow(logs('slow')), '/quick': logs('quick') })).toBe(
      'now slow loaded quick loaded failed load',
    );
  });

  test('run though a frame that is gone had asked for them first', async () => {
    const routes = {
      '/frame': html('<script>frameElement.remove()</script><script src="/lib.js"></script>'),
      '/lib.js': logs('lib'),
    };
    const body = `<iframe src="/frame"></iframe>
      <script>onload = () => document.body.append(Object.assign(document.createElement('script'), { src: '/lib.js' }))</script>`;
    expect(await logOf(body, routes)).toBe('lib');
  });

  test('do not run from innerHTML', async () => {
    expect(await logOf(`<body><script>document.body.innerHTML = '<script>log(1)<\\/script>'; log(2)</script>`)).toBe(
      '2',
    );
  });

  test('go on after one that throws, which is reported to the page and in a warning', async () => {
    const page = await render(
      `${LOG}<script>onerror = (message, url, line) => log(line); onunhandledrejection = (event) => log(event.reason)</script>
      <script src="/bad.js"></script><script>nope(</script><script>Promise.reject('refused')</script>`,
      { '/bad.js': javascript('\nnull.x') },
    );
    expect(page.html).toContain('<title>2 0 refused</title>');
    expect(page.warnings.map(({ detail }) => detail)).toEqual([
      expect.stringContaining('Uncaught TypeError'),
      expect.stringContaining('Uncaught SyntaxError'),
      'Uncaught (in promise) refused',
    ]);
    expect(page.warnings[0].url).toBe(`${page.site.origin}/bad.js`);
  });

  test("are decoded in the page's encoding, also when another page has cached them in its own", async () => {
    const routes = { '/a.js': javascript(Buffer.from("log('\xc4\xe3')", 'latin1')) };
    expect(await logOf('<script src="/a.js"></script>', routes, { encoding: 'gbk' })).toBe('你');
    expect(await logOf('<script src="/a.js"></script>', routes, { encoding: 'windows-1252' })).toBe('Äã');
  });

  test('may use eval and Function, and load from data: and blob: addresses', async () => {
    const body = `<script>log(eval('1') + new Function('return 1')())</script><script src="data:text/javascript;base64,bG9nKDMp"></script>
      <script>import(URL.createObjectURL(new Blob(['log(4)'], { type: 'text/javascript' })))</script>`;
    expect(await logOf(body)).toBe('2 3 4');
  });

  test('keep working when a page replaces the built-ins that the engine uses', async () => {
    const body = `<script>var Map = 1, Set = 1, Promise = 1, JSON = 1; Array.prototype.toJSON = () => 'garbled';
      fetch('/d').then((r) => r.json()).then((d) => { log(d); location = '/next'; })</script>`;
    const page = await render(LOG + body, { '/d': jsonReply('data') });
    expect(page.html).toContain('<title>data</title>');
    expect(page.navigations).toEqual([`${page.site.origin}/next`]);
  });

  test('keep streams and IndexedDB when a page replaces those built-ins before their first use', async () => {
    const code = `Map = Set = WeakMap = 1;
      const opened = await new Promise((resolve) => (indexedDB.open('notes').onsuccess = resolve));
      const { value } = await new Response('ab').body.getReader().read();
      return [opened.target.result.name, value.length]`;
    expect(await evaluate(code)).toEqual(['notes', 2]);
  });

  test('in XHTML may close themselves', async () => {
    const body = `<script src="/a.js"/><script><![CDATA[ log(1 < 2) ]]></script>`;
    expect(await logOf(body, { '/a.js': logs('a') }, { contentType: 'application/xhtml+xml' })).toBe('a true');
  });
});

describe('document.write', () => {
  test('feeds the running parser, and a script reads back what it wrote', async () => {
    const code = `document.write('<b id="w">wri'); document.write('tten'); log(w.textContent); document.write('</b><i')`;
    const page = await render(html(`${LOG}<script>${code}</script>>rest</i>`));
    expect(page.html).toContain('<title>written</title>');
    expect(page.html).toContain('<b id="w">written</b><i>rest</i>');
  });

  test('keeps its order around a written script that must be fetched', async () => {
    const code = `document.write('1<script>document.write("2<script src=/w.js><\\\\/script>4")<\\/script>5'); document.write('6')`;
    const page = await render(html(`<script>${code}</script>7`), { '/w.js': javascript(`document.write('3')`) });
    expect(page.text).toBe('1234567');
  });

  test('replaces a loaded page, unless it comes from an asynchronous script', async () => {
    const late = await render(html(`old<script>onload = () => { document.write('new'); document.close(); }</script>`));
    const ignored = await render(html('old<script async src="/w.js"></script>'), {
      '/w.js': javascript(`document.write('new')`),
    });
    expect([late.text, ignored.text]).toEqual(['new', 'old']);
  });

  test('of a script that writes itself comes to an end', async () => {
    const page = await render(html(`<script>function f() { document.write('x<script>f()<\\/script>'); } f()</script>`));
    expect(page.text).toBe('x'.repeat(21));
  });
});

describe('modules', () => {
  test('resolve through an import map, share one instance and see live bindings, cycles and top-level await', async () => {
    const body = `<script type="importmap">{ "imports": { "lib/": "/m/" }, "scopes": { "/m/": { "data": "/d.json" } } }</script>
      <script type="module">import { count, add, data } from 'lib/a.js'; add(); log(count); log(data.word);
        const again = await import('/m/a.js'); log(again.count); log(again.url.endsWith('/m/a.js'));</script>`;
    const routes = {
      '/m/a.js': javascript(`import './b.js'; export { default as data } from 'data' with { type: 'json' };
        export let count = await 1; export function add() { count++; } export const url = import.meta.url;`),
      '/m/b.js': javascript(`import { add } from './a.js'; log(typeof add);`),
      '/d.json': jsonReply({ word: 'json' }),
    };
    // The second and third pages get the modules from the cache of code.
    for (let time = 0; time < 3; time++) expect(await logOf(body, routes)).toBe('function 2 json 2 true');
  });

  test("fail with errors of the page's own", async () => {
    const routes = {
      '/syntax.js': javascript('export {'),
      '/link.js': javascript(`import { absent } from '/empty.js'`),
      '/empty.js': javascript(''),
      '/throws.js': javascript('throw new RangeError()'),
      '/page.js': html(''),
    };
    const code = `const kinds = [];
      for (const name of ['bare', '/gone.js', '/page.js', '/syntax.js', '/link.js', '/link.js', '/throws.js', '/throws.js']) {
        kinds.push(await import(name).catch((error) => error instanceof Error && error.name));
      }
      return [...kinds, typeof await import('/empty.js'), typeof await eval('import("/empty.js")')];`;
    expect((await evaluate(code, { routes })).join(' ')).toBe(
      'TypeError TypeError TypeError SyntaxError SyntaxError SyntaxError RangeError RangeError object object',
    );
  });

  test('that a classic script imports are found from its own address', async () => {
    const routes = { '/js/main.js': javascript(`import('./part.js')`), '/js/part.js': logs('part') };
    expect(await logOf('<script src="/js/main.js"></script>', routes)).toBe('part');
  });

  test.each([
    ['', ''],
    [' under another name', '\n//# sourceURL=renamed.js'],
  ])('import from their own address%s, also once their code is kept from page to page', async (_, tail) => {
    const main = javascript(`export const load = async () => import('./part.js'); setTimeout(load);${tail}`);
    const site = await serveSite({
      '/a/main.js': main,
      '/a/part.js': logs('a'),
      '/b/main.js': main,
      '/b/part.js': logs('b'),
    });
    const renderer = createLightRenderer({ processes: 1 });
    let shown = '';
    try {
      for (const folder of 'aaaabbbb') {
        const markup = `<title></title>${LOG}<script type="module" src="/${folder}/main.js"></script>`;
        shown += /<title>(.*?)<\/title>/.exec((await renderer.render(jobFor(site.origin, markup))).html)[1] || '-';
      }
    } finally {
      await renderer.close();
    }
    expect(shown).toBe('aaaabbbb');
  });

  test('run alike on each page, though they are large, nest deeply or hold asm.js', async () => {
    const padded = (name, megabytes) => javascript(`log('${name}') //${' '.repeat(megabytes * 2 ** 20)}`);
    const deep = javascript(`export function f() ${'{ function f() '.repeat(1200)}{}${'}'.repeat(1200)} log('deep')`);
    const asm = javascript(`export function A() { 'use asm'; function f() { return 1 } return { f: f } } log('asm')`);
    const large = { '/a.js': padded('a', 3), '/b.js': padded('b', 3), '/c.js': padded('c', 5) };
    const routes = { ...large, '/deep.js': deep, '/asm.js': asm };
    const { origin } = await serveSite(routes);
    const tags = Object.keys(routes).map((path) => `<script type="module" src="${path}"></script>`);
    const renderer = createLightRenderer({ processes: 1 });
    onTestFinished(() => renderer.close());
    for (let page = 0; page < 4; page++) {
      const rendering = await renderer.render(jobFor(origin, `<title></title>${LOG}${tags.join('')}`));
      expect(rendering.html).toContain('<title>a b c deep asm</title>');
    }
  });
});
