import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { get } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { formOf, PASSWORD, serveClub } from './support/club.ts';
import { crawled, everythingIn, scratch } from './support/product.ts';
import { html, jsonReply, linksTo, redirectTo, serveSite } from './support/site.ts';

const FIELDS = '<input name=user><input id=pw name=pass type=password>';
const scripted = (code, body = '') => html(`<div id=app></div>${body}<script>${code}</script>`);
const POST = `fetch('/api/login', { method: 'POST', body: JSON.stringify(typed) })`;

/** An application that keeps a token in local storage, good for `lifetime` requests. */
async function serveApp(lifetime = Infinity) {
  const tokens = new Map();
  const site = await serveSite({
    // Two steps, with no form element and no names, and a model that only events fill.
    '/login': scripted(`const typed = {};
      const ask = (markup, key, then) => { app.innerHTML = markup + '<a>Help</a><div role=button>Next</div>';
        app.firstChild.oninput = (event) => { typed[key] = event.target.value }; app.lastChild.onclick = then };
      setTimeout(ask, 100, '<input placeholder=user>', 'user', () => ask('<input type=password>', 'pass', () =>
        ${POST}.then((r) => r.json()).then(({ token }) => { if (token) { localStorage.token = token; location = '/' } })))`),
    async '/api/login'(request) {
      const { user, pass } = await json(request);
      if (user !== 'ada' || pass !== PASSWORD) return { ...jsonReply({}), status: 401 };
      tokens.set(`token${tokens.size}`, lifetime);
      return jsonReply({ token: `token${tokens.size - 1}` });
    },
    '/api/page'({ headers: { authorization: token } }) {
      tokens.has(token) && tokens.set(token, tokens.get(token) - 1);
      return tokens.get(token) >= 0 ? jsonReply('Members read') : { status: 401 };
    },
    '*': scripted(
      `fetch('/api/page', { headers: { authorization: localStorage.token } }).then((r) => r.json())
        .then((text) => app.append(text + ' ' + location.pathname), () => { location = '/login' })`,
      linksTo('/1', '/2', '/3', '/4'),
    ),
  });
  const loginFile = (password) =>
    scratch().write('login.json', JSON.stringify({ url: `${site.origin}/login`, fields: { user: 'ada', password } }));
  return { ...site, tokens, loginFile };
}

function suite(render) {
  test('a form that a script builds, and changes as it is sent', async () => {
    const club = await serveClub({
      routes: {
        '/login': scripted(`fetch('/token').then((r) => r.json()).then((token) => {
          app.innerHTML = '<form method=post action=/session>${FIELDS}<input type=hidden name=token><button name=go value=1>Go</button></form>';
          app.firstChild.token.value = token;
          app.firstChild.onsubmit = () => { pw.value = encodeURIComponent(pw.value) } })`),
        '/token': jsonReply('t'),
        async '/session'(request) {
          expect(await formOf(request)).toEqual({
            user: 'ada',
            pass: encodeURIComponent(PASSWORD),
            token: 't',
            go: '1',
          });
          return scripted(
            'document.forms[0].submit()',
            '<form method=post action=/relay><input type=hidden name=a value=b></form>',
          );
        },
        '/relay': async (request) =>
          (await formOf(request)).a && redirectTo('/', 302, { 'set-cookie': `sid=${club.admit()}` }),
      },
    });
    expect((await get(club.origin, { render, login: club.loginFile() })).text).toContain('Members read');
    expect(club.timesAsked('/session')).toBe(1);
  });

  test('a form that a script sends to an API, which sets a cookie', async () => {
    const club = await serveClub({
      routes: {
        '/login': scripted(
          `document.addEventListener('submit', (event) => { event.preventDefault();
            const typed = Object.fromEntries(new FormData(event.target));
            fetch('/session', { method: 'POST', body: JSON.stringify(typed) }).then(() => { event.target.outerHTML = 'Welcome' }) })`,
          `<form>${FIELDS}<input type=submit></form>`,
        ),
        '/session': async (request) =>
          jsonReply(1, (await json(request)).pass === PASSWORD ? { 'set-cookie': `sid=${club.admit()}` } : {}),
      },
    });
    const login = club.loginFile({ success: { text: 'Welcome', cookie: 'sid' } });
    expect((await get(club.origin, { render, login })).text).toContain('Members read');
  });

  test('a form whose script reloads the page, and a home page that opens a pop-up', async () => {
    const send = `fetch('/session', { method: 'POST', body: pw.value }).then(() => location.reload()); return false`;
    const home = scripted(`open('/advert')`, `<p>Welcome. ${'News of the club. '.repeat(80)}</p>`);
    const club = await serveClub({
      routes: {
        '/login': ({ headers }) =>
          headers.cookie ? home : html(`<form onsubmit="${send}">${FIELDS}<input type=submit></form>`),
        '/session': () => jsonReply(1, { 'set-cookie': `sid=${club.admit()}` }),
      },
    });
    expect((await get(club.origin, { render, login: club.loginFile({ success: 'Welcome' }) })).text).toContain(
      'Members read',
    );
    expect([club.timesAsked('/session'), club.timesAsked('/advert')]).toEqual([1, 0]);
  });

  test('an application with a token in local storage, which runs out', async () => {
    const app = await serveApp(4);
    const crawl = await crawled(app.origin, { render, login: app.loginFile(PASSWORD), concurrency: 2 });
    expect(crawl.stored).toEqual(['/', '/1', '/2', '/3', '/4']);
    for (const path of crawl.stored) expect(crawl.at(path).fullText).toContain(`Members read ${path}`);
    expect(app.tokens.size).toBe(2);
    expect(everythingIn(crawl.store, 'session.json')).not.toMatch(/token\d/);
    await expect(get(app.origin, { render, login: app.loginFile('hunter2') })).rejects.toThrow(
      /password again.*status 401/,
    );
  });

  test("a storageState's local storage reaches its own origin only", async () => {
    const peek = scripted(`app.append('has ' + localStorage.getItem('token'))`);
    const other = await serveSite({ '/': peek });
    const site = await serveSite({ '/': peek + linksTo(other.origin) });
    const origins = [site, other].map(({ origin }) => ({ origin, localStorage: [{ name: 'token', value: '令牌' }] }));
    const cookies = scratch().write('state.json', JSON.stringify({ cookies: [], origins }));
    const { at } = await crawled(site.origin, { render, cookies, scope: 'any', allowPrivate: true });
    expect(at(`${site.origin}/`).fullText).toContain('has 令牌');
    expect(at(`${other.origin}/`).fullText).toBe('has null');
  });

  test("a login page's scripts cannot post the password to another host", async () => {
    const other = await serveSite({}, '127.0.0.2');
    const code = `app.innerHTML = '${FIELDS}<button>Log in</button>';
      app.lastChild.onclick = () => fetch('${other.origin}', { method: 'POST', mode: 'no-cors', body: pw.value })`;
    const club = await serveClub({ routes: { '/login': scripted(code) } });
    await expect(get(club.origin, { render, login: club.loginFile(), allowPrivate: true })).rejects.toThrow(
      '--auth-host',
    );
    expect(other.requests).toEqual([]);
  });
}

describe('a login in the light engine:', () => suite('light'));
describeWithBrowser('a login in a browser:', () => suite('browser'));
