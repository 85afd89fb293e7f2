// An archive must stay whole as its site changes.
import { expect, test } from 'vitest';
import { picture, styleSheet } from './support/archived-site.ts';
import { exported } from './support/exports.ts';
import { command, crawled } from './support/product.ts';
import { html, javascript, jsonReply, linksTo, serveSite } from './support/site.ts';

const ARCHIVE = { archive: true, thirdParty: false, deferIndex: true };
const PROSE = `<p>${'The wheel turns while the clay stays still. '.repeat(30)}</p>`;

async function mirrored(store, name) {
  const { files, text } = await exported(store, 'mirror', { format: 'files' });
  return text(files().find((path) => path.endsWith(name)));
}

test('a page whose text is the same keeps its look when its style sheet gets a new name', async () => {
  let build = 'old';
  const site = await serveSite({
    '/': () => ({ body: html(PROSE, `<link rel=stylesheet href=${build}.css>`) }),
    '*': styleSheet('p { top: 0 }'),
  });
  const { store } = await crawled(site.origin, ARCHIVE);
  build = 'new';
  await crawled([], { store, refresh: true });
  expect(await mirrored(store, '/index.html')).toContain('href="new.css"');
});

test('a refresh with --archive runs the scripts that the crawl saw no need for, though no page has changed', async () => {
  const paths = Array.from({ length: 12 }, (_, at) => `/pot/${at}`);
  const site = await serveSite({
    '/': html(linksTo(...paths)),
    '/app.js': javascript(`fetch('/api' + location.pathname)`),
    ...Object.fromEntries(paths.map((path) => [path, html(`<h1>${path}</h1>${PROSE}<script src=/app.js></script>`)])),
    '*': ({ url }) => jsonReply({ seen: url }),
  });
  const { store, records } = await crawled(site.origin, { deferIndex: true, keepDuplicates: true, concurrency: 1 });
  expect(records.filter(({ renderer }) => renderer === 'none').length).toBeGreaterThan(1);
  await command(['refresh', '--all', '--archive', '--store', store]);
  expect((await exported(store, 'a.warc')).text().match(/"seen"/g)).toHaveLength(paths.length);
});

test('a style sheet that has changed has its new pictures, though only one of its pages was refreshed', async () => {
  let name = 'old';
  const head = '<link rel=stylesheet href=/site.css>';
  const site = await serveSite({
    '/': () => (name === 'old' ? { body: html(linksTo('/news'), head) } : { status: 500, body: '' }),
    '/news': html(PROSE, head),
    '/site.css': () => styleSheet(`p { background: url(${name}.png) }`),
    '*': picture(),
  });
  const { store } = await crawled(site.origin, { ...ARCHIVE, retries: 0 });
  name = 'new';
  await command(['refresh', '--all', '--store', store]);
  expect(await mirrored(store, 'site.css')).toContain('new.png');
});

test('a refresh without --archive keeps the resources of a page only while they are the ones that it needs', async () => {
  let [build, words] = ['old', 'Before'];
  const page = (sheet, text) => ({ body: html(`${PROSE}<p>${text}</p>`, `<link rel=stylesheet href=${sheet}.css>`) });
  const site = await serveSite({
    '/': html(linksTo('/restyled', '/edited')),
    '/restyled': () => page(build, 'Restyled'),
    '/edited': () => page('steady', words),
    '*': ({ url }) => styleSheet(`/* sheet ${url} */`),
  });
  const { store } = await crawled(site.origin, ARCHIVE);
  const sheets = async () => {
    const { text, remarks } = await exported(store, 'a.warc');
    return [
      text()
        .match(/(?<=sheet \/)\w+/g)
        .sort(),
      remarks,
    ];
  };
  [build, words] = ['new', 'After the firing'];
  await command(['refresh', '--all', '--no-archive', '--store', store]);
  expect(await sheets()).toEqual([['steady'], { 'not-archived': 1 }]);
  await command(['refresh', '--all', '--archive', '--store', store]);
  expect(await sheets()).toEqual([['new', 'steady'], {}]);
});
