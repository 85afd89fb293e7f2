import { html, javascript, jsonReply, linksTo, redirectTo } from './site.ts';

export const DOT = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
export const picture = (tail = '') => ({ type: 'image/png', body: Buffer.concat([DOT, Buffer.from(tail)]) });
export const styleSheet = (body, headers = {}) => ({ type: 'text/css', body, headers });
const svg = (inside) => ({
  type: 'image/svg+xml',
  body: `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${inside}</svg>`,
});

const HEAD = '<title>Kiln</title><link rel=stylesheet href="/css/site.css?v=3"><link rel=icon href=/pics/icon.png>';
const APP = `
  const sheet = (text) => { const made = new CSSStyleSheet(); made.replaceSync(text); return made };
  document.head.appendChild(document.createElement('style')).sheet.insertRule('#app { color: rgb(4, 5, 6); background: url(/pics/inserted.png) }');
  document.adoptedStyleSheets = [sheet('#list { color: rgb(7, 8, 9) }')];
  const shared = sheet('b { color: rgb(10, 11, 12) }');
  customElements.define('x-card', class extends HTMLElement {
    connectedCallback() {
      this.attachShadow({ mode: 'open' }).innerHTML = '<b>card</b>';
      this.shadowRoot.adoptedStyleSheets = [shared];
    }
  });
  fetch('/api/words').then((r) => r.json()).then(({ text }) => { app.innerHTML = text + '<img src="/pics/drawn.png">' });
  let page = 0;
  const more = () => fetch('/api/list', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ page: ++page }) })
    .then((r) => r.json()).then(({ items }) => { list.innerHTML += items.map((item) => '<li>' + item).join(''); if (page === 2) next.remove() });
  next.onclick = more;
  more();`;

const FIRINGS = [
  ['Bisque firing takes the clay to a thousand degrees', 'Raku ware leaves the kiln while it glows'],
  ['Salt glaze pits the surface like orange peel', 'Celadon turns green where oxygen is scarce'],
];

/** A site whose look comes from every place that a look can come from. */
export const kilnSite = () => ({
  '/': html(
    `<h1>Kiln</h1><div id=app></div><ul id=list></ul><button id=next>Load more</button><style>h1 { margin: 3px }</style><x-card></x-card><x-card></x-card>
    <img src=/pics/plain.png><img srcset="/pics/wide.png 1x, /pics/narrow.png 0.5x"><img data-src=/pics/lazy.png>
    <img src=/pics/moved.png><img src=/pics/active.svg><img class=lost src=/pics/lost.png>
    <svg><use href="/pics/icons.svg#pot"></use></svg>${linksTo('/glazes', '/old')}<script src=/app.js></script>`,
    HEAD,
  ),
  '/glazes': html('<h1>Glazes</h1><p>Ash, feldspar and a little iron.</p><img src=/pics/plain.png>', HEAD),
  '/old': redirectTo('/glazes', 301),
  '/css/site.css': styleSheet(`@import "theme.css"; /* url(commented.png) */ :not(:defined) { display: none }
    body { background: url(../pics/paper.png) } h2 { background: url(https://elsewhere.invalid/far.png) }`),
  '/css/theme.css': styleSheet('@import url(site.css?v=3); h1 { color: rgb(1, 2, 3); background: url(lost.png) }'),
  '/app.js': javascript(APP),
  '/api/words': jsonReply({ text: 'Drawn by a script' }),
  async '/api/list'(request) {
    const { page } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    return jsonReply({ items: FIRINGS[page - 1] ?? [] });
  },
  '/pics/moved.png': redirectTo('/pics/target.png'),
  '/pics/active.svg': svg('<script>document.title = "ran"</script>'),
  '/pics/icons.svg': svg(
    '<symbol id="lid"><rect width="1" height="1"/></symbol><symbol id="pot"><rect width="7" height="5"/></symbol>',
  ),
  ...Object.fromEntries(
    'plain wide narrow lazy paper drawn inserted icon target'
      .split(' ')
      .map((name) => [`/pics/${name}.png`, picture()]),
  ),
});

/** Runs in a page of that site. */
export const LOOK = `({
  colours: [...['h1', '#app', '#list'].map((selector) => document.querySelector(selector)),
    ...[...document.querySelectorAll('x-card')].map((card) => card.shadowRoot.querySelector('b'))].map((each) => getComputedStyle(each).color),
  pictures: [...document.images].filter((image) => image.naturalWidth > 0).length,
  margin: getComputedStyle(document.querySelector('h1')).marginTop,
  mode: document.compatMode,
  card: getComputedStyle(document.querySelector('x-card')).display,
  icon: document.querySelector('use').getBBox().width,
})`;

export const KILN_LOOK = {
  colours: ['rgb(1, 2, 3)', 'rgb(4, 5, 6)', 'rgb(7, 8, 9)', 'rgb(10, 11, 12)', 'rgb(10, 11, 12)'],
  pictures: 6,
  margin: '3px',
  mode: 'CSS1Compat',
  card: 'inline',
  icon: 7,
};
