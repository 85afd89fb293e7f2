import { expect, test } from 'vitest';
import { boilerplateOf, countLines, isSampled, lineKeysOf, withoutBoilerplate } from './boilerplate.ts';

const BANNER =
  'Welcome to our company, which has been making the finest widgets in the land since before you were born.';
const pageOf = (...blocks) => {
  const markdown = blocks.join('\n\n');
  const text = blocks.join('\n').replace(/^#+ |^```\n|\n```|\*\*|\[|\]\(.*?\)/gm, '');
  return { text, markdown, fullText: text };
};

function learn(pages, urlOf = (n) => `http://a.org/${n}`) {
  const note = { pages: [], counts: [] };
  for (const [n, page] of pages.entries()) if (isSampled(note, urlOf(n))) countLines(note, urlOf(n), lineKeysOf(page));
  return { note, template: boilerplateOf(note) };
}
const site = (count, write) => Array.from({ length: count }, (_, n) => write(n));

test('shared lines go from the ends and the middle, but labels, headings and code stay', () => {
  const own = (n) => ['## Summary', `Story ${n}`, 'Returns:', `Value ${n}`, '```\nimport widgets\n```'];
  const pages = site(6, (n) => ({
    ...pageOf(`[Home](http://a.org/?from=${n})`, ...own(n).slice(0, 2), BANNER, ...own(n).slice(2), '**Call us**'),
    emphasis: { headings: ['Summary'], bold: ['Call us'], large: [] },
  }));
  expect(withoutBoilerplate(pages[0], learn(pages).template)).toEqual({
    ...pageOf(...own(0)),
    fullText: pages[0].fullText,
    emphasis: { headings: ['Summary'], bold: [], large: [] },
  });
});

test.each([
  ['on four pages', site(4, (n) => pageOf(BANNER, `Story ${n}`))],
  ['on a tenth of the pages', site(80, (n) => pageOf(n % 10 ? '' : BANNER, `Story ${n}`))],
  ['that is all that a page has', site(9, (n) => (n ? pageOf(BANNER, `Story ${n}`) : pageOf(BANNER)))],
  ['that --main chose', site(9, (n) => ({ ...pageOf(BANNER, `Story ${n}`), isChosen: n === 0 }))],
])('a line %s stays', (_, pages) => expect(withoutBoilerplate(pages[0], learn(pages).template).text).toContain(BANNER));

test('visiting one page again and again makes no boilerplate of it', () => {
  const pages = site(9, (n) => pageOf(BANNER, `Visitors: ${n}`));
  expect(learn(pages, () => 'http://a.org/').template.size).toBe(0);
});

test('where the boilerplate was taken for the main text, the paragraphs beside it take its place', () => {
  const story = (n) => `This is *story* number ${n}, which is long enough to be told from the entries of a menu.`;
  const pages = site(6, (n) => ({ ...pageOf(BANNER), fullText: `Home\n${BANNER}\n${story(n)}` }));
  expect(withoutBoilerplate(pages[1], learn(pages).template)).toMatchObject({
    text: story(1),
    markdown: story(1).replaceAll('*', '\\*'),
  });
});

test('the counts stay small on a large site, and still find boilerplate that begins late', () => {
  const pages = site(6000, (n) => pageOf(n < 50 ? '' : BANNER, ...site(20, (line) => `Line ${line} of ${n}`)));
  const { note, template } = learn(pages);
  expect(JSON.stringify(note).length).toBeLessThan(20_000);
  expect(withoutBoilerplate(pages[5999], template).text).not.toContain(BANNER);
});

test('a short line that opens the text goes from under the headline of the Markdown too', () => {
  const pages = site(6, (n) => ({
    ...pageOf('Hot. Slow.', `Story ${n}`),
    markdown: `# Title ${n}\n\nHot. Slow.\n\nStory ${n}`,
  }));
  expect(withoutBoilerplate(pages[0], learn(pages).template).markdown).toBe('# Title 0\n\nStory 0');
});
