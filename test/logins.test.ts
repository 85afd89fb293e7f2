import { statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { get } from '../src/index.ts';
import { formOf, PASSWORD, serveClub, WALLS } from './support/club.ts';
import { command, crawled, everythingIn, recordsIn, scratch } from './support/product.ts';
import { html, linksTo, redirectTo, serveSite } from './support/site.ts';

const membersPages = (records) =>
  records.filter(({ fullText, restricted }) => restricted && fullText.includes('Members read'));

describe('--login', () => {
  test('fills in a form with a hidden token, and leaves the log-out link alone', async () => {
    const club = await serveClub();
    const crawl = await crawled(club.origin, { login: club.loginFile({ success: { text: 'Log out' } }) });
    expect(membersPages(crawl.records)).toHaveLength(6);
    expect(crawl.at('/bye').reason).toBe('logout');
    expect(club.logins).toBe(1);
  });

  test.each(Object.keys(WALLS))('logs in again when the session ends in a %s', async (wall) => {
    const club = await serveClub({ size: 30, lifetime: 8, wall });
    const crawl = await crawled(club.origin, { login: club.loginFile() });
    expect(crawl.stored).toHaveLength(30);
    expect(membersPages(crawl.records)).toHaveLength(30);
    expect(club.logins).toBeLessThan(8);
  });

  test.each([
    [{}, 2],
    [{ check: '/p2' }, 1],
  ])('gives up on a page that no login opens (%j)', async (more, logins) => {
    const club = await serveClub({ routes: { '/p1': WALLS.form } });
    const crawl = await crawled(club.origin, { login: club.loginFile(more) });
    expect(crawl.at('/p1')).toMatchObject({ outcome: 'failed', reason: 'login', fullText: '' });
    expect([crawl.stored.length, club.logins]).toEqual([5, logins]);
  });

  test.each([
    [{ fields: { user: 'ada', pass: 'hunter2' } }, 'asks for the password again', 1],
    [{ fields: { name: 'ada', word: 'hunter2' } }, 'has a field "name" or "word"', 0],
    [{ fields: { user: 'ada', pw: PASSWORD, code: '1' } }, 'has a field "code"', 1],
    [{ success: { cookie: 'auth' } }, 'no cookie "auth" was set', 1],
    [{ success: { url: '/home*' } }, 'does not match /home*', 1],
  ])('stops at once and says why with %j', async (more, cause, logins) => {
    const club = await serveClub();
    const { code, stderr } = await command([
      'crawl',
      club.origin,
      '--store',
      scratch().store,
      '--login',
      club.loginFile(more),
    ]);
    expect([code, club.logins]).toEqual([1, logins]);
    expect(stderr).toMatch(/nephila: could not log in: .*\n$/);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain('hunter2');
  });

  test('is tried before --fresh erases anything, and only once', async () => {
    const club = await serveClub();
    const { store } = await crawled(club.origin, { login: club.loginFile() });
    const login = club.loginFile({ fields: { user: 'ada', pass: 'hunter2' } });
    for (const [urls, wrong] of [
      [club.origin, { login }],
      [[], { login }],
      [club.origin, { cookies: club.cookieFile('stale') }],
    ]) {
      await expect(crawled(urls, { store, fresh: true, ...wrong })).rejects.toMatchObject({ code: 'login' });
      expect(membersPages(await recordsIn(store))).toHaveLength(6);
    }
    const before = club.logins;
    const { records } = await crawled([], { store, fresh: true, login: club.loginFile() });
    expect([membersPages(records).length, club.logins - before]).toEqual([6, 1]);
  });

  test('takes its password from the environment, and its session survives a resume in a private file', async () => {
    const club = await serveClub();
    const { store } = scratch();
    const login = club.loginFile({ fields: { user: 'ada', pass: `\${CLUB_PASSWORD}` } });
    const args = ['crawl', club.origin, '--store', store, '--login', login, '--max-pages', '2'];
    expect(await command(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('CLUB_PASSWORD is not set') });
    const env = { CLUB_PASSWORD: PASSWORD };
    expect((await command(args, { env })).code).toBe(0);
    expect((await command(['crawl', '--store', store, '--max-pages', 'none'], { env })).code).toBe(0);
    const records = await recordsIn(store);
    expect([membersPages(records).length, club.logins]).toEqual([6, 1]);
    if (process.platform !== 'win32') expect(statSync(join(store, 'session.json')).mode & 0o777).toBe(0o600);
    expect(everythingIn(store)).not.toContain('p@ss');
    expect(everythingIn(store, 'session.json') + JSON.stringify(records)).not.toContain('ticket');
  });

  test.each(['', 'multipart/form-data'])('sends two steps of an old page in its own encoding (%s)', async (enctype) => {
    const bodies = [];
    const gbk = (body) => ({ type: 'text/html; charset=gbk', body });
    const site = await serveSite({
      '/in': gbk('<table><form action="/two"><tr><td><input name="u"><input type="image" name="b"></form></table>'),
      '/two':
        gbk(`<form id=f method=POST enctype="${enctype}" action="/three"><select name=s><option>a<option value=2>b</select></form><input form=f type=password>
        <input form=f type=password name=p><input form=f type=checkbox name=c>`),
      async '/three'(request) {
        bodies.push(await text(request.setEncoding('latin1')));
        return html('<p>Done</p>');
      },
      '/': html('<p>Home</p>'),
    });
    const login = scratch().write(
      'login.yaml',
      `url: ${site.origin}/in\nfields:\n  u: 张三\n  p: 口 令\n  s: b\n  c: true\nsuccess: Done`,
    );
    expect((await get(site.origin, { login })).text).toBe('Home');
    expect(site.paths()).toContain('/two?u=%D5%C5%C8%FD&b.x=1&b.y=1');
    expect(bodies).toEqual([
      enctype ? expect.stringContaining('name="p"\r\n\r\n\xbf\xda \xc1\xee\r\n') : 's=2&p=%BF%DA+%C1%EE&c=on',
    ]);
  });

  test('goes through single sign-on, but only with --auth-host', async () => {
    const club = await serveClub({
      routes: {
        '/login': () => redirectTo(`${provider.origin}/ask`),
        '/back': async (request) =>
          (await formOf(request)).proof === 'signed' && redirectTo('/', 302, { 'set-cookie': `sid=${club.admit()}` }),
      },
    });
    const relay = `<body onload="document.forms[0].submit()"><form method=post action="${club.origin}/back"><input type=hidden name=proof value=signed></form>`;
    const routes = {
      '/ask': html('<form method=post action=/verify><input name=user><input id=pw name=p type=password></form>'),
      '/verify': async (request) => ((await formOf(request)).p === PASSWORD ? relay : { status: 403 }),
    };
    const provider = await serveSite(routes, '127.0.0.2');
    const options = { login: club.loginFile(), render: 'never' };
    await expect(get(club.origin, { ...options, allowPrivate: true })).rejects.toThrow(
      `${provider.origin}, which gets no secret unless --auth-host`,
    );
    expect(provider.paths()).toEqual(['/ask']);
    expect((await get(club.origin, { ...options, authHost: provider.origin })).text).toContain('Members read');
  });

  test('keeps the password from a host that the form or a redirect names', async () => {
    const other = await serveSite({}, '127.0.0.2');
    const form = (method) =>
      html(`<form method=${method} action="${other.origin}/"><input name=user><input name=pw></form>`);
    for (const routes of [
      { '/login': form('post') },
      { '/login': form('get') },
      { '/session': redirectTo(other.origin, 307) },
    ]) {
      const club = await serveClub({ routes });
      await expect(get(club.origin, { login: club.loginFile(), allowPrivate: true })).rejects.toThrow('--auth-host');
    }
    expect(other.requests).toEqual([]);
  });
});

describe('--cookies', () => {
  test.each(Object.keys(WALLS))('stops when the session ends in a %s, and goes on with fresh ones', async (wall) => {
    const club = await serveClub({ size: 12, wall });
    const { store } = scratch();
    await expect(crawled(club.origin, { store, cookies: club.cookieFile(club.admit(5)) })).rejects.toThrow(
      /session.*expired.*fresh --cookies/,
    );
    expect(new Set((await recordsIn(store)).map(({ outcome }) => outcome))).toEqual(
      new Set(['stored', 'pending', 'skipped']),
    );
    const crawl = await crawled([], { store, cookies: club.cookieFile() });
    expect([crawl.stored.length, membersPages(crawl.records).length]).toEqual([12, 12]);
  });

  test('that the site does not accept stop the crawl at its start', async () => {
    const club = await serveClub();
    await expect(crawled(club.origin, { cookies: club.cookieFile('stale') })).rejects.toThrow('not accepted');
  });

  test('go neither to another port of the host nor to another site in the file', async () => {
    const others = [await serveSite({ '*': html('a') }), await serveSite({ '*': html('b') }, '127.0.0.2')];
    const site = await serveSite({ '/': html(linksTo(...others.map(({ origin }) => origin))) });
    const cookies = scratch().write(
      'c.json',
      JSON.stringify(['127.0.0.1', '127.0.0.2'].map((domain) => ({ name: 'a', value: '1', domain }))),
    );
    await crawled(site.origin, { cookies, scope: 'any', allowPrivate: true });
    expect(site.requests.at(-1).headers.cookie).toBe('a=1');
    for (const { requests } of others)
      expect(new Set(requests.map(({ headers }) => headers.cookie))).toEqual(new Set([undefined]));
  });

  test.each([
    ['site.test\tFALSE\t/\tFALSE\t0\ta\t1', "no cookie for a start address's host"],
    ['127.0.0.1\tFALSE\t/\tFALSE\t1000\ta\t1', 'have expired'],
  ])('of no use are refused: %s', async (line, cause) => {
    await expect(get((await serveSite({})).origin, { cookies: scratch().write('c.txt', line) })).rejects.toThrow(cause);
  });

  test('open the pages that an earlier run was refused', async () => {
    const club = await serveClub({ size: 2, wall: '403', routes: { '/': html(linksTo('/p1')) } });
    const { store, at } = await crawled(club.origin);
    expect([at('/p1').status, at('/').restricted]).toEqual([403, false]);
    expect((await crawled([], { store, cookies: club.cookieFile() })).at('/p1').outcome).toBe('stored');
  });
});

describe('--auth and --header', () => {
  const BASIC = `Basic ${btoa('ada:p@ss:word')}`;
  const guarded = (body) => (request) =>
    request.headers.authorization === BASIC
      ? body
      : { status: 401, headers: { 'www-authenticate': 'Basic realm="r"' } };

  test('a header that is no session does not make a login form an error', async () => {
    const site = await serveSite({ '/': WALLS.form });
    expect((await get(site.origin, { header: { 'X-Crawl': '1' } })).outcome).toBe('stored');
    expect(site.requests.at(-1).headers['x-crawl']).toBe('1');
  });

  test.each([
    ['--auth', (origin) => [origin, '--auth', 'ada:p@ss:word'], 'had --auth; give it again'],
    ['--header', (origin) => [origin, '--header', `Authorization: \${TOKEN}`], 'had --header; give it again'],
    ['the address', (origin) => [origin.replace('//', '//ada:p%40ss:word@')], 'had a password for http://127.0.0.1'],
    [
      'a config',
      (origin) => [origin, '--config', scratch().write('c.yaml', 'sites:\n  127.0.0.1:\n    auth: ada:p@ss:word')],
      'give its --config again',
    ],
  ])('a secret in %s goes to its own site only, and a resume asks for it', async (_, argsFor, complaint) => {
    const other = await serveSite({ '*': html('<p>elsewhere</p>') });
    const site = await serveSite({
      '/': guarded(html(linksTo('/a', '/go'))),
      '/a': guarded(html('a')),
      '/go': redirectTo(other.origin),
    });
    const { store } = scratch();
    const run = (...args) =>
      command(['crawl', '--store', store, '--scope', 'any', '--allow-private', ...args], { env: { TOKEN: BASIC } });
    const runs = [
      await run(...argsFor(site.origin), '--max-pages', '1'),
      await run('--max-pages', 'none'),
      await run(...argsFor(site.origin), '--max-pages', 'none'),
    ];
    runs.push(await run(), await command(['status', '--store', store, '--json']));
    expect(runs.map(({ code }) => code)).toEqual([0, 2, 0, 0, 0]);
    expect(runs[1].stderr).toContain(complaint);
    const stored = await recordsIn(store, { all: false });
    expect(stored.map(({ url, restricted }) => restricted === url.startsWith(site.origin))).toEqual([true, true, true]);
    expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(JSON.stringify([runs, stored]) + everythingIn(store)).not.toMatch(
      new RegExp(`p(@|%40)ss|${BASIC.slice(6)}`),
    );
  });

  test.each([
    ['--auth', 'hunter2'],
    ['--header', 'Bearer hunter2'],
    ['--proxy', 'gopher://a:hunter2@b'],
    ['--depth', '1', 'http://a:hunter2/x@b'],
  ])('a wrong %s is not repeated', async (...args) => {
    const { code, stderr } = await command(['crawl', '--store', scratch().store, ...args]);
    expect([code, stderr.split('\n').length, stderr.includes('hunter2')]).toEqual([2, 2, false]);
  });
});
