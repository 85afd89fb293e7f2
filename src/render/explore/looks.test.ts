// A look reads only what has changed since the last, and must see what a first look would.
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { browserSite, describeWithBrowser } from '../../../test/support/browser.ts';
import { render } from '../../../test/support/light.ts';
import { html } from '../../../test/support/site.ts';
import { createBrowserRenderer } from '../browser/index.ts';

const PIECES = [
  '<div class=card><b>Title</b> <button>Open</button></div>',
  '<ul><li>One</li><li>Two <a href=/two>link</a></li></ul>',
  '<pre>code <span class=more>line</span></pre>',
  '<div role=tablist><span role=tab>First</span><span role=tab><i>Second</i></span></div>',
  '<nav><p hidden>Menu</p><p style="display:none">Away</p></nav>',
];
const ATTRIBUTES = [
  ['hidden', ''],
  ['style', 'display: none'],
  ['class', 'toggle'],
  ['role', 'button'],
  ['role', 'group'],
  ['title', 'Note'],
  ['data-page', '2'],
  ['href', '/else'],
];

/** Each click on the button makes one batch of edits, to elements in the page or out of it. */
const pageOf = (batches: number[][][], atLoad: number) => `<button id=go>Go</button><p id=count>-</p><div id=area></div>
  <script>
    const all = [], ATTRIBUTES = ${JSON.stringify(ATTRIBUTES)}, PIECES = ${JSON.stringify(PIECES)};
    const pick = (list, n) => list[n % list.length];
    function add(parent, n) {
      const holder = document.createElement('div');
      holder.innerHTML = pick(PIECES, n);
      all.push(holder, ...holder.querySelectorAll('*'));
      parent.append(holder);
    }
    const shadowOf = (host) => host.shadowRoot ?? host.attachShadow({ mode: 'open' });
    const EDITS = [
      (element, n) => add(element, n),
      (element) => element.remove(),
      (element) => area.append(element),
      (element, n) => pick(all, n).prepend(element),
      (element, n) => element.setAttribute(...pick(ATTRIBUTES, n)),
      (element, n) => element.removeAttribute(pick(ATTRIBUTES, n)[0]),
      (element, n) => element.append(' word' + n),
      (element, n) => (element.firstChild.data = 'text' + n),
      (element) => element.addEventListener('mouseenter', () => {}),
      (element, n) => shadowOf(element).append(pick(all, n)),
      (element) => shadowOf(element).append(document.createElement('slot')),
      (element) => (away.push(element), element.remove()),
      () => away.splice(0).forEach((element, n) => {
        for (const each of element.querySelectorAll('*')) each.append(' back'), (each.className = 'btn');
        if (n % 2) shadowOf(area.appendChild(document.createElement('div'))).append(element);
        else area.append(element);
      }),
    ];
    const batches = ${JSON.stringify(batches)}, away = [];
    go.onclick = () => {
      for (const [edit, place, n] of batches.shift()) try { pick(EDITS, edit)(pick(all, place), n) } catch {}
      count.textContent = batches.length + ' left';
    };
    document.addEventListener('click', () => {});
    PIECES.forEach((_, n) => add(area, n));
    for (let n = 0; n < ${atLoad}; n++) go.onclick();
  </script>`;

type Open = (body: string, visitor: (page) => Promise<void>) => Promise<unknown>;

/** What the last look shows, when there is one before each of the clicks too. */
async function lastView(open: Open, body: string, clicks: number) {
  let seen: unknown;
  await open(body, async (page) => {
    const ask = async (order) => JSON.parse(await page.ask(JSON.stringify(order)));
    let view = await ask({ do: 'look', whole: true });
    for (let n = 0; n < clicks; n++) {
      await ask({ do: 'act', id: view.actions.find(({ label }) => label === 'Go').id });
      await page.settle();
      view = await ask({ do: 'look', whole: true });
    }
    // A record is meant to keep the name that it first had. Each page has its own port.
    const actions = view.actions.map(({ record, isInRecord, ...rest }) => ({
      ...rest,
      branch: URL.parse(rest.branch)?.pathname,
    }));
    seen = [view.content, view.codeLength, actions, view.linkTexts];
  });
  return seen;
}

const edit = fc.tuple(fc.nat(999), fc.nat(999), fc.nat(999));
const batches = fc.array(fc.array(edit, { minLength: 3, maxLength: 8 }), { minLength: 4, maxLength: 8 });

const agrees = (open: Open, share: number) =>
  fc.assert(
    fc.asyncProperty(batches, async (all) => {
      const kept = await lastView(open, pageOf(all, 0), all.length);
      expect(kept).toBeDefined();
      expect(kept).toEqual(await lastView(open, pageOf(all, all.length), 0));
    }),
    { numRuns: Math.ceil((fc.readConfigureGlobal().numRuns ?? 0) * share) },
  );

const inLight: Open = (body, visitor) => render(html(body), {}, { visitor });

test('after random edits, a look sees what a first look does', () => agrees(inLight, 0.4));

test('so it does after thousands of insertions', async () => {
  const many = [Array.from({ length: 2100 }, () => [0, 1, 2]), [[6, 2, 7]]];
  many[0].push([7, 2, 5]);
  const kept = await lastView(inLight, pageOf(many, 0), 2);
  expect(kept[0]).toEqual(expect.arrayContaining(['text5', 'word7']));
  expect(kept).toEqual(await lastView(inLight, pageOf(many, 2), 0));
});

const afterClick = (
  markup: string,
  setUp: string,
  edit: string,
) => `<button id=go>Go</button><p id=note>Old</p>${markup}
  <script>${setUp}; go.onclick = () => { note.textContent = 'New'; ${edit} }</script>`;

test.each([
  'var Map = function () {}',
  'var Set = 1, WeakMap = 1, JSON = 1',
  'MutationObserver = undefined',
  'MutationObserver = class { observe() {} }',
])('a page is explored after %s', async (setUp) => {
  const [content] = await lastView(inLight, afterClick('', setUp, ''), 1);
  expect(content).toEqual(['New', 'Go']);
});

describeWithBrowser('in a browser', () => {
  const browser = createBrowserRenderer();
  afterAll(browser.close);
  const open: Open = async (body, visitor) => browser.render((await browserSite()).job(body, { visitor }));

  test('after random edits, a look sees what a first look does', () => agrees(open, 0.02));

  test('a look sees a class that was set through `baseVal`', async () => {
    const chart = '<svg><text id=year>2020</text></svg>';
    const body = afterClick(chart, 'document.onclick = () => {}', "year.className.baseVal = 'btn'");
    const [, , actions] = await lastView(open, body, 1);
    expect(actions[1]).toMatchObject({
      label: '2020',
      hint: expect.stringContaining('btn'),
      group: 'body svg text.btn',
    });
  });
});
