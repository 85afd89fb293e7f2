// Real apps from npm. Each page of a site starts the app on a document of its own, which the app fetches.
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { ENGLISH, randomFrom, zipf } from './library.mjs';
import { unpack } from './packages.mjs';
import { serve } from './server.mjs';

const [SECTIONS, LINKS] = [12, 4];
const TYPES = { '.js': 'text/javascript', '.css': 'text/css' };

/** A page has these words once its app has drawn the document, as many times as the app's `proofs` say. */
export const PROOF = 'Drawn for page';

const proofOf = (number) => `${PROOF} ${number}.`;
/** These are in each operation's schema, which takes clicks to see. */
const INSIDE = 'Inside operation';

const sections = (make) => Array.from({ length: SECTIONS }, (_, at) => make(at));

const markdown = (words, proof) =>
  [proof, ...sections(() => `## ${words(3)}\n\n${words(60)}\n\n- ${words(6)}\n- **${words(2)}**`)].join('\n\n---\n\n');

/** Each operation has the proof, in a `field` that the app shows unasked. */
function openApi(words, proof, field) {
  const schema = (at) => ({
    type: 'object',
    properties: { name: { type: 'string', description: `${INSIDE} ${at}.` } },
  });
  const operation = (at) => ({
    summary: words(4),
    description: words(30),
    parameters: [{ name: 'limit', in: 'query', description: words(8), schema: { type: 'integer' } }],
    responses: { 200: { description: words(5), content: { 'application/json': { schema: schema(at) } } } },
    [field]: `${words(field === 'summary' ? 1 : 26)} ${proof}`,
  });
  const paths = Object.fromEntries(sections((at) => [`/things-${at}`, { get: operation(at) }]));
  return JSON.stringify({ openapi: '3.0.3', info: { title: words(3), version: '1', description: words(4) }, paths });
}

const language = (position, shows) => ({ click: `.client-libraries[role=tab]:nth-of-type(${position})`, shows });

/** `steps` open the panels that exploration does. A page that has been opened has the `insides` of every operation. */
export const APPS = [
  {
    name: 'docsify',
    npm: 'docsify@4.13.1',
    document: markdown,
    shell: `<div id="app"></div><script>$docsify = { homepage: 'document.md' }</script>
      <script src="/app/lib/docsify.min.js"></script>`,
  },
  {
    name: 'reveal.js',
    npm: 'reveal.js@5.2.1',
    document: markdown,
    shell: `<link rel="stylesheet" href="/app/dist/reveal.css">
      <div class="reveal"><div class="slides"><section data-markdown="document.md"></section></div></div>
      <script src="/app/dist/reveal.js"></script><script src="/app/plugin/markdown/markdown.js"></script>
      <script>Reveal.initialize({ plugins: [RevealMarkdown] })</script>`,
  },
  {
    name: 'Swagger UI',
    npm: 'swagger-ui-dist@5.35.0',
    document: (words, proof) => openApi(words, proof, 'summary'),
    proofs: SECTIONS,
    steps: [
      { click: '.opblock-summary-control', shows: '"name": "string"' },
      { click: '.tablinks[data-name=model]', shows: '[...]' },
      { click: '.model-box-control[aria-expanded=false]', shows: INSIDE },
    ],
    insides: (at) => [`${INSIDE} ${at}.`],
    shell: `<link rel="stylesheet" href="/app/swagger-ui.css"><div id="app"></div>
      <script src="/app/swagger-ui-bundle.js"></script>
      <script>SwaggerUIBundle({ url: 'document.json', dom_id: '#app', validatorUrl: null })</script>`,
  },
  {
    name: 'Scalar',
    npm: '@scalar/api-reference@1.82.1',
    document: (words, proof) => openApi(words, proof, 'description'),
    proofs: SECTIONS,
    steps: [
      { click: '.responses-list--tree > li > button, .scalar-card-checkbox-input', shows: `"${INSIDE}` },
      language(2, 'Net::HTTP.new'),
      language(3, 'await request'),
      language(4, 'GuzzleHttp'),
      language(5, 'conn.request'),
    ],
    insides: (at) => [
      `link to name ${INSIDE} ${at}.`,
      `"${INSIDE} ${at}."`,
      `URI("/things-${at}")`,
      `await request('/things-${at}')`,
      `->request('GET', '/things-${at}')`,
      `conn.request("GET", "/things-${at}")`,
    ],
    shell: `<div id="app"></div><script type="module">
      import { createApiReference } from '/app/dist/browser/standalone.esm.js';
      const offline = { withDefaultFonts: false, telemetry: false, agent: { disabled: true } };
      createApiReference('#app', { url: 'document.json', showDeveloperTools: 'never', ...offline });</script>`,
  },
];

export async function serveApp({ npm, document, shell, proofs = 1, insides = () => [] }, size) {
  const folder = unpack(npm);
  const numberOf = (url) => Number(/\/page-(\d+)\//.exec(url)?.[1]);

  function replyTo(path) {
    const file = join(folder, path.slice('/app/'.length));
    if (path.startsWith('/app/') && TYPES[extname(file)] && existsSync(file))
      return [TYPES[extname(file)], readFileSync(file)];
    const number = numberOf(path);
    const random = randomFrom(number);
    const words = (count) => Array.from({ length: count }, () => ENGLISH[zipf(random, ENGLISH.length)]).join(' ');
    if (/\/document\.\w+$/.test(path)) return ['text/plain', document(words, proofOf(number))];
    if (path !== `/page-${number}/`) return [];
    const link = (_, at) => `<a href="/page-${(number * LINKS + at + 1) % size}/">More</a>`;
    const head = `<!doctype html><meta charset="utf-8"><title>Page ${number}</title>`;
    return ['text/html', `${head}<body><p>${Array.from({ length: LINKS }, link).join('')}</p>${shell}`];
  }

  const site = await serve(replyTo);
  const isWhole = ({ url, fullText }) => fullText.split(proofOf(numberOf(url))).length > proofs;
  const unspaced = (text) => text.replace(/\s+/g, '');
  function isOpened(page) {
    const text = unspaced(page.fullText);
    return (
      isWhole(page) &&
      sections(insides)
        .flat()
        .every((words) => text.includes(unspaced(words)))
    );
  }
  return Object.assign(site, { url: `${site.origin}/page-0/`, size, isWhole, isOpened });
}
