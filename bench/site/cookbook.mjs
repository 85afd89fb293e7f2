// Two single-page apps with routers and whole component libraries: Ant Design on React, and Element Plus on Vue.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENGLISH, randomFrom, zipf } from './library.mjs';
import { unpack } from './packages.mjs';
import { serve } from './server.mjs';

const LIBRARIES = {
  antd: [
    ['react@18.3.1', 'umd/react.production.min.js'],
    ['react-dom@18.3.1', 'umd/react-dom.production.min.js'],
    ['@remix-run/router@1.21.0', 'dist/router.umd.min.js'],
    ['react-router@6.28.0', 'dist/umd/react-router.production.min.js'],
    ['react-router-dom@6.28.0', 'dist/umd/react-router-dom.production.min.js'],
    ['dayjs@1.11.13', 'dayjs.min.js'],
    ['antd@5.21.6', 'dist/antd.min.js'],
  ],
  element: [
    ['vue@3.5.13', 'dist/vue.global.prod.js'],
    ['vue-router@4.5.0', 'dist/vue-router.global.prod.js'],
    ['element-plus@2.8.8', 'dist/index.full.min.js'],
    ['element-plus@2.8.8', 'dist/index.css'],
  ],
};
const OTHERS = 10;

const lastStep = (path) => `This ends the recipe at ${path}.`;

function recipeOf(app, number, count) {
  const random = randomFrom(number * 31 + app.length);
  const words = (length) => Array.from({ length }, () => ENGLISH[zipf(random, ENGLISH.length)]).join(' ');
  const others = Array.from({ length: OTHERS }, (_, at) => (number * OTHERS + at + 1) % count);
  return {
    title: `Recipe ${number}`,
    facts: ['Serves', 'Season', 'Origin'].map((label) => [label, words(2)]),
    steps: [...Array.from({ length: 5 }, () => words(60)), lastStep(`/${app}/${number}`)],
    others: others.map((other) => ({ path: `/${app}/${other}`, title: `Recipe ${other}` })),
  };
}

/** Half of the routes are in each app. A front page leads to both. */
export async function serveCookbook(size) {
  const count = Math.floor((size - 1) / 2);
  const replies = new Map([
    ['/', ['text/html', `<a href="/antd/0">One</a> <a href="/element/0">Two</a> ${lastStep('/')}`]],
  ]);
  for (const [app, libraries] of Object.entries(LIBRARIES)) {
    const files = [
      ...libraries.map(([npm, file]) => join(unpack(npm), file)),
      new URL(`apps/${app}.js`, import.meta.url),
    ];
    const tags = files.map((file, at) => {
      const isSheet = String(file).endsWith('.css');
      const path = `/assets/${app}-${at}.${isSheet ? 'css' : 'js'}`;
      replies.set(path, [isSheet ? 'text/css' : 'text/javascript', readFileSync(file)]);
      return isSheet ? `<link rel="stylesheet" href="${path}">` : `<script src="${path}"></script>`;
    });
    const shell = `<!doctype html><title>Cookbook</title><div id="root"></div>${tags.join('')}`;
    for (let number = 0; number < count; number++) {
      replies.set(`/${app}/${number}`, ['text/html', shell]);
      replies.set(`/data/${app}/${number}`, ['application/json', JSON.stringify(recipeOf(app, number, count))]);
    }
  }
  const site = await serve((path) => replies.get(path));
  const isWhole = ({ url, fullText }) => fullText.includes(lastStep(new URL(url).pathname));
  return Object.assign(site, { url: `${site.origin}/`, size: 2 * count + 1, isWhole });
}
