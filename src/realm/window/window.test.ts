import { describe, expect, test } from 'vitest';
import { evaluate, render } from '../../../test/support/light.ts';
import { html, javascript, textReply } from '../../../test/support/site.ts';

const NEXT = `const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));`;

test('where scripts send the visitor is noted, and the page stays', async () => {
  const page = await render(
    html(`stays<form action="/find"><input name="q" value="a&b"></form><form method="post" action="/post"></form>
      <script>location.href = 'one'; open('/two'); location.search = '?three'; location.reload(); location = 'mailto:a@b.c';
      for (const form of document.forms) form.submit();</script>`),
  );
  expect(page.navigations).toEqual(['/one', '/two', '/?three', '/find?q=a%26b'].map((path) => page.site.origin + path));
  expect([page.text, page.url, page.site.paths()]).toEqual(['stays', `${page.site.origin}/`, []]);
});

test('fragments and pushState move the address in place, and back returns', async () => {
  const code = `${NEXT} location.hash = '/a'; const { newURL } = await next(window, 'hashchange');
    history.pushState({ n: 1 }, '', '/b?c'); history.pushState({ n: 2 }, '', 'd'); history.back();
    const { state } = await next(window, 'popstate'); let refusal;
    try { history.pushState(null, '', 'http://other.invalid/'); } catch (error) { refusal = error.name; }
    return [new URL(newURL).hash, state, location.pathname + location.search, history.length, refusal];`;
  expect(await evaluate(code)).toEqual(['#/a', { n: 1 }, '/b?c', 4, 'SecurityError']);
  expect((await render(`<script>history.replaceState(null, '', '/moved')</script>`)).url).toMatch(/\/moved$/);
});

test('storage works by method and by property, has a quota, and starts empty on each page', async () => {
  const code = `const before = localStorage.length; localStorage.setItem('a', 1); localStorage.b = 2; delete localStorage.a; let refusal;
    try { localStorage.big = 'x'.repeat(6e6); } catch (error) { refusal = error.name; }
    return [before, { ...localStorage }, localStorage.getItem('a'), sessionStorage.length, refusal];`;
  for (let time = 0; time < 2; time++)
    expect(await evaluate(code)).toEqual([0, { b: '2' }, null, 0, 'QuotaExceededError']);
});

test('scripts see the locale, in navigator and in Intl', async () => {
  const code = 'return [navigator.language, navigator.languages, (1234.5).toLocaleString()]';
  expect(await evaluate(code, { locale: 'de-DE' })).toEqual(['de-DE', ['de-DE', 'de'], '1.234,5']);
});

test('beacons send nothing, and what the engine lacks is named', async () => {
  const page = await render(`<script>navigator.sendBeacon('/count'); window.AudioContext; window.ownName</script>`);
  expect([page.missingApis, page.site.paths(), page.warnings]).toEqual([['AudioContext'], [], []]);
});

describe('a frame', () => {
  test('has a window and built-ins of its own at once, and can be written to', async () => {
    const code = `const frame = document.body.appendChild(document.createElement('iframe')), inner = frame.contentWindow;
      inner.document.write('<p>in</p><script>var mark = document.querySelector("p").textContent</script>'); inner.document.close();
      return [inner.mark, typeof mark, inner.Array === Array, inner.parent === window, inner.frameElement === frame, window.length];`;
    expect(await evaluate(code)).toEqual(['in', 'undefined', false, true, true, 1]);
  });

  test('counts for the length of its own window while it is in the document, outside any shadow tree', async () => {
    const code = `const add = (parent) => parent.appendChild(document.createElement('iframe'));
      const [first, second] = [add(document.body), add(document.body)];
      add(first.contentDocument.body);
      add(document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'open' }));
      const lengths = [window.length, first.contentWindow.length];
      second.remove();
      return [...lengths, window.length];`;
    expect(await evaluate(code)).toEqual([2, 1, 1]);
  });

  test("loads before its parent, resolves from its own address, and keeps its text out of the parent's", async () => {
    const routes = {
      '/in/frame': html(
        `framed<script>fetch('data').then((r) => r.text()).then((text) => parent.postMessage(text, '*'))</script>`,
      ),
      '/in/data': textReply('sent'),
    };
    const body = `<iframe src="/in/frame" onload="out.append('frame ')"></iframe><iframe srcdoc="<script>parent.word = 'srcdoc'</script>"></iframe>
      <p id="out"></p><script>onload = () => out.append(word); onmessage = (event) => setTimeout(() => out.append(' ', event.data), 100)</script>`;
    const page = await render(html(body), routes);
    expect(page.html).toContain('<p id="out">frame srcdoc sent</p>');
    expect(page.html).not.toContain('framed');
  });

  test('of another origin is neither fetched nor readable', async () => {
    const code = `${NEXT} await next(window, 'load'); return [frame.contentDocument, typeof frame.contentWindow.postMessage]`;
    expect(await evaluate(code, { body: '<iframe id="frame" src="http://other.invalid/"></iframe>' })).toEqual([
      null,
      'function',
    ]);
  });

  test('that frames ever more pages is cut short', async () => {
    const nested = (request) => html(`<iframe src="${request.url}x"></iframe>`);
    const page = await render(html('<iframe src="/x"></iframe>'), { '*': nested });
    expect(page.site.paths()).toEqual(['/x', '/xx', '/xxx']);
    expect(page.warnings).toEqual([{ code: 'limit', detail: expect.stringContaining('frames') }]);
  });
});

test.each([
  ['classic', `importScripts('twice.js'); onmessage = ({ data }) => postMessage([twice(data), typeof document]);`],
  [
    'module',
    `import './twice.js'; addEventListener('message', ({ data }) => postMessage([twice(data), typeof document]));`,
  ],
])('a %s worker answers a message', async (type, source) => {
  const routes = { '/w/main.js': javascript(source), '/w/twice.js': javascript('self.twice = (n) => 2 * n') };
  const code = `${NEXT} const worker = new Worker('/w/main.js', { type: '${type}' }); worker.postMessage(21);
    return [(await next(worker, 'message')).data, typeof twice];`;
  expect(await evaluate(code, { routes })).toEqual([[42, 'undefined'], 'undefined']);
});
