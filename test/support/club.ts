import { text } from 'node:stream/consumers';
import { scratch } from './product.ts';
import { html, linksTo, redirectTo, serveSite } from './site.ts';

export const PASSWORD = 'p@ss &wörd';

export const LOGIN_FORM = html(`<form action="/search"><input name="q"></form><h1>Please sign in</h1>
  <form method="post" action="/session"><input type="hidden" name="token" value="t&amp;1">
  <input name="user"><input type="password" id="pw" name="pass"><button name="go" value="1">Enter</button></form>`);

export const WALLS = {
  redirect: (url) => redirectTo(`/login?next=${encodeURIComponent(url)}`),
  form: () => LOGIN_FORM,
  401: () => ({ status: 401 }),
  403: () => ({ status: 403 }),
};

export const formOf = async (request) => Object.fromEntries(new URLSearchParams(await text(request)));

/** A members' site of `size` pages. A session lasts for `lifetime` of them, and without one a visitor meets `wall`. */
export async function serveClub({ size = 6, lifetime = Infinity, wall = 'redirect', routes = {} } = {}) {
  const club = { logins: 0, sessions: new Map() };
  club.admit = (pages = lifetime) => {
    const id = `ticket${club.sessions.size}x`;
    club.sessions.set(id, pages);
    return id;
  };
  const pages = Array.from({ length: size - 1 }, (_, n) => `/p${n + 1}`);
  const members = (request) => {
    const id = /sid=(\w+)/.exec(request.headers.cookie ?? '')?.[1];
    if (!(club.sessions.get(id) > 0)) return WALLS[wall](request.url);
    club.sessions.set(id, club.sessions.get(id) - 1);
    return html(`<p>Members read ${request.url}</p>${linksTo(...pages)}<a href="/bye">Log out</a>`);
  };
  const site = await serveSite({
    '/robots.txt': { type: 'text/plain', body: 'User-agent: *\nDisallow: /login\nDisallow: /session' },
    '/login': { body: LOGIN_FORM, headers: { 'set-cookie': 'csrf=1' } },
    async '/session'(request) {
      const { token, user, pass, go } = await formOf(request);
      club.logins++;
      const isRight =
        token === 't&1' && user === 'ada' && pass === PASSWORD && go && /csrf=1/.test(request.headers.cookie);
      return isRight ? redirectTo('/', 303, { 'set-cookie': `sid=${club.admit()}; HttpOnly` }) : LOGIN_FORM;
    },
    '*': members,
    ...routes,
  });
  const loginFile = (more = {}) =>
    scratch().write(
      'login.json',
      JSON.stringify({ url: `${site.origin}/login`, fields: { user: 'ada', pw: PASSWORD }, ...more }),
    );
  const cookieFile = (id = club.admit()) =>
    scratch().write('cookies.txt', `#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t${id}\n`);
  return Object.assign(club, site, { loginFile, cookieFile, members });
}
