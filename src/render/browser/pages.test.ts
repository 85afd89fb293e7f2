import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { browserSite, describeWithBrowser, said, saying } from '../../../test/support/browser.ts';
import { javascript, textReply } from '../../../test/support/site.ts';
import { createBrowserRenderer } from './index.ts';

const browser = createBrowserRenderer();
afterAll(browser.close);

const render = async (body, options = {}, routes = {}) =>
  browser.render((await browserSite(routes)).job(body, options));
const codes = ({ warnings }) => warnings.map((warning) => warning.code);

describeWithBrowser('what a page shows', () => {
  test('shadow trees are in the snapshot, closed ones too, and those of form controls are not', async () => {
    const { html } = await render(`<p id=a></p><p id=b></p><input value=x><details></details><script>
      a.attachShadow({ mode: 'open' }).append('one');
      b.attachShadow({ mode: 'closed' }).append('two')</script>`);
    expect(html.match(/<template.*?<\/template>/g)).toEqual([
      '<template shadowrootmode="open">one</template>',
      '<template shadowrootmode="closed">two</template>',
    ]);
  });

  test('the page sees its address, referrer, user agent and locale', async () => {
    const code = 'say(location.hash); say(document.referrer); say(navigator.userAgent); say(navigator.language)';
    const site = await browserSite();
    const options = { path: '/#/news', referrer: `${site.origin}/from`, userAgent: 'Spider/1', locale: 'zh-CN' };
    const rendering = await browser.render(site.job(saying(code), options));
    expect(said(rendering)).toEqual(['#/news', `${site.origin}/from`, 'Spider/1', 'zh-CN']);
  });

  test('scripts and queries inherit the encoding of the served bytes', async () => {
    const gbk = (text) => Buffer.from(text.replaceAll('中', '\xd6\xd0'), 'latin1');
    const site = await browserSite({
      '/a.js': javascript(gbk('say("中"); var x = new XMLHttpRequest; x.open("GET", "/?中"); x.send()')),
    });
    const body = gbk(`<body>${saying('')}<script src=/a.js></script>`);
    expect(said(await browser.render(site.job('', { body, encoding: 'gbk' })))).toEqual(['中']);
    expect(site.paths()).toContain('/?%D6%D0');
  });

  test('navigations are noted, and the page stays and is parsed to its end', async () => {
    const site = await browserSite();
    const code = `location.href = '/a'; open('/b').focus(); open().location = '/c'; blank.click(); get.submit();
      setTimeout(() => post.submit(), 5000); location.reload(); location = 'about:blank'; history.back(); close();
      alert(1); setTimeout(() => history.pushState(0, '', '/moved'), 100)`;
    const markup = `<a id=blank href=/d target=_blank></a><form id=get action=/e><input name=q value=1></form>
      <form id=post action=/f method=post></form>`;
    const rendering = await browser.render(site.job(`${saying(code, markup)}<output>end</output>`));
    expect(rendering.navigations.sort()).toEqual(['/a', '/b', '/c', '/d', '/e?q=1'].map((path) => site.origin + path));
    expect(rendering).toMatchObject({ url: `${site.origin}/moved`, warnings: [] });
    expect(said(rendering)).toEqual(['end']);
    expect(site.paths()).toEqual([]);
  });

  test('the first uncaught errors are warnings', async () => {
    const { warnings } = await render(
      [1, 2, 3, 4].map((n) => `<script>throw new TypeError('no ${n}')</script>`).join(''),
    );
    expect(warnings).toEqual([1, 2, 3].map((n) => ({ code: 'script-error', detail: `Uncaught TypeError: no ${n}` })));
  });

  test.each(['', 'other'])('a page finds nothing of the one before it (isolation key "%s")', async (isolation) => {
    const site = await browserSite();
    const leave = `localStorage.a = sessionStorage.a = name = window.mark = 1; history.pushState(1, '');
      onpagehide = () => { localStorage.b = 1 }; indexedDB.open('db').onsuccess = () => say('stored')`;
    expect(said(await browser.render(site.job(saying(leave))))).toEqual(['stored']);
    const look = `say([localStorage.length, sessionStorage.length, name, typeof mark, history.state].join());
      indexedDB.open('db').onupgradeneeded = () => say('new')`;
    const rendering = await browser.render(site.job(saying(look), { isolation, path: '/#x' }));
    expect(said(rendering)).toEqual(['0,0,,undefined,', 'new']);
  });

  test("a login's local storage is there from the start", async () => {
    expect(said(await render(saying('say(localStorage.token)'), { localStorage: [['token', 'abc']] }))).toEqual([
      'abc',
    ]);
  });
});

describeWithBrowser('when a page is done', () => {
  const slow = { '/slow': () => sleep(900).then(() => textReply('answer')) };

  test.each([
    ['a long timer', 'const t = Date.now(); setTimeout(() => say(new Date() - t >= 7999), 8000)', 'true'],
    ['a timer given as text', 'setTimeout("say(1)", 500)', '1'],
    ['a countdown', 'let n = 3, i = setInterval(() => --n || (clearInterval(i), say("go")), 1000)', 'go'],
    ['animation frames', 'let n = 40; (function f() { n-- ? requestAnimationFrame(f) : say("drawn") })()', 'drawn'],
    ['a chain of yields', 'let n = 300; (function f() { n-- ? setTimeout(f) : say("done") })()', 'done'],
    ['an observer', 'new IntersectionObserver(() => say("seen")).observe(document.body)', 'seen'],
    [
      'a worker',
      `new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 300, 7)']))).onmessage = (e) => say(e.data)`,
      '7',
    ],
    ['a request after a timer', `setTimeout(() => fetch('/slow').then((r) => r.text()).then(say), 2000)`, 'answer'],
  ])('it waits for %s', async (_, code, expected) => {
    const rendering = await render(saying(code), {}, slow);
    expect([said(rendering), rendering.warnings]).toEqual([[expected], []]);
  });

  test.each([
    [
      'XHR',
      `const x = new XMLHttpRequest; x.open('GET', '/slow'); x.timeout = 100; x.onload = () => done(x.response); x.send()`,
    ],
    ['fetch', `fetch('/slow').then((r) => r.text()).then(done)`],
  ])("a page's own time-out does not beat a slow answer to %s", async (_, request) => {
    const code = `${request}; const t = setTimeout(say, 800, 'too late');
      function done(text) { clearTimeout(t); say(text) }`;
    expect(said(await render(saying(code), {}, slow))).toEqual(['answer']);
  });

  test.each([
    ['a clock', 'setInterval(() => { document.title = Date.now() }, 50)'],
    ['an endless animation', '(function f() { requestAnimationFrame(f) })()'],
    ['a poll with no pause', `(function f() { fetch('/poll?' + Date.now()).then(f) })()`],
    ['the end of a session', 'setTimeout(say, 60000, "logged out")'],
    ['a document that is never closed', 'onload = () => document.write("<p>new")'],
  ])('it does not wait for %s', async (_, code) => {
    const rendering = await render(saying(code), {}, { '/poll': textReply('') });
    expect([said(rendering), rendering.warnings]).toEqual([[], []]);
  });

  test('a feed without end is cut off with a warning', async () => {
    const rendering = await render(saying('setInterval(say, 500, "item")'));
    expect(said(rendering).length).toBeGreaterThan(10);
    expect(codes(rendering)).toEqual(['limit']);
  });

  test('--wait-for outwaits the usual limits, and says when nothing matches', async () => {
    const late = saying('setTimeout(say, 20000, "late")');
    expect(said(await render(late, { waitFor: 'output' }))).toEqual(['late']);
    for (const waitFor of ['#never', 'a[']) {
      const { warnings } = await render(late, { waitFor });
      expect(warnings).toEqual([{ code: 'wait-for', detail: expect.stringContaining(waitFor) }]);
    }
  });

  test('a page that runs out of time is kept as it stands, unless it is stuck in one task', async () => {
    const busy = 'say("begun"); setInterval(() => { for (const t = Date.now(); Date.now() - t < 40; ); }, 1)';
    const kept = await render(saying(busy), { scriptTimeoutMs: 400 });
    expect([said(kept), codes(kept)]).toEqual([['begun'], ['script-timeout']]);
    const stuck = await render(saying('for (;;);'), { scriptTimeoutMs: 400 });
    expect([stuck.html, codes(stuck)]).toEqual([undefined, ['script-timeout']]);
  });

  test('calling a page off rejects with the reason', async () => {
    const controller = new AbortController();
    const routes = { '/held': () => void controller.abort(new Error('enough')) };
    await expect(render(saying('fetch("/held")'), { signal: controller.signal }, routes)).rejects.toThrow('enough');
  });
});
