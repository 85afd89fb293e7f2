// A reference manual of any size, made as it is asked for: prose with inline markup, code, tables and cross-references.
import { ENGLISH, randomFrom, zipf } from './library.mjs';
import { serve } from './server.mjs';

const CHILDREN = 8;

const pathOf = (number) => (number === 0 ? '/' : `/topic-${number}.html`);
const numberOf = (path) => Number(/topic-(\d+)\.html$/.exec(path)?.[1] ?? 0);
const lastWords = (number) => `This ends topic ${number}.`;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function pageOf(number, size, sections) {
  const random = randomFrom(number * 7919 + 1);
  const words = (count) => times(count, () => ENGLISH[zipf(random, ENGLISH.length)]).join(' ');
  const link = (other) => `<a class="xref" href="${pathOf(other)}">${words(3)}</a>`;
  const code = () => `<code class="literal">${words(1)}</code>`;
  const paragraph = () =>
    `<p>\n${words(14)} ${code()}, ${words(12)}.\n${words(10)} <em>${words(2)}</em> ${words(9)} ${code()} &amp; ${words(8)}.</p>`;
  const row = () => `<tr><td>${code()}</td><td>${words(6)}</td></tr>`;
  const extras = [
    () => `<ul>${times(4, () => `<li>${words(8)}</li>`).join('')}</ul>`,
    () => `<pre class="listing">${times(5, () => `${words(2)} &lt; ${words(3)};`).join('\n')}</pre>`,
    () => `<table class="table"><tr><th>Name</th><th>Meaning</th></tr>${times(4, row).join('')}</table>`,
  ];
  const section = (at) => `<div class="section" id="part-${at}"><h2 class="title">${words(4)}</h2>
    ${paragraph()}${extras[at % extras.length]()}${paragraph()}<p>See ${link(Math.floor(random() * number))}.</p></div>`;
  const children = times(CHILDREN, (at) => number * CHILDREN + at + 1).filter((child) => child < size);
  const neighbours = [0, Math.max(number - 1, 0), Math.floor(number / CHILDREN)].map(link).join(' ');
  const title = words(4);
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title></head><body>
    <nav>${neighbours}</nav><main><h1>${title}</h1><ol>${children.map((child) => `<li>${link(child)}</li>`).join('')}</ol>
    ${times(sections, section).join('\n')}<p>${lastWords(number)}</p></main><footer>${neighbours}</footer></body></html>`;
}

/** A section is about 1.2 KB. */
export function pageAt(path, size, sections = 8) {
  const number = numberOf(path);
  return number < size && path === pathOf(number) ? pageOf(number, size, sections) : undefined;
}

export async function serveManual(size, sections) {
  const site = await serve((path) => ['text/html', pageAt(path, size, sections)]);
  const isWhole = ({ url, fullText }) => fullText.includes(lastWords(numberOf(url)));
  return Object.assign(site, { url: `${site.origin}/`, size, isWhole });
}
