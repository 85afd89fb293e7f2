import { expect, test } from 'vitest';
import { maskedPage } from './masking.ts';
import { searchedIn } from './searched.ts';

test('the sections of a page with no places have no secret in their titles', () => {
  const heading = 'Open http://a.org/doc?access_token=9f8e7d6c5b4a39281706f5e4d3c2b1a0';
  const page = { url: 'http://a.org/', text: `Top\n${heading}`, markdown: `Top\n\n## ${heading}` };
  expect(searchedIn(maskedPage(page)).sections[1]).toMatchObject({
    title: expect.stringMatching(/access_token=REDACTED/),
    start: 4,
  });
});
