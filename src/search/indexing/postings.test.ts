import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IMPACTS } from '../../core/search-index.ts';
import { countTerms } from '../analysis/terms.ts';
import { tokensIn, tokensOf } from '../analysis/tokens.ts';
import { IMPACT_LEVELS, impactsOf } from './impacts.ts';
import { TextReader } from './reader.ts';

function read(reader, text, isRestricted = false, language = '') {
  const { writer } = reader;
  writer.listWords(isRestricted);
  reader.begin(language);
  reader.read(text);
  writer.endField('text');
  return writer.endPage();
}

function wordsOf({ writer }) {
  const { terms, wordCounts } = writer.finish();
  return Object.fromEntries(terms.map((term, at) => [term, wordCounts[at]]).filter(([, count]) => count > 0));
}

test('two batches at once each count their own pages, and the next starts afresh', () => {
  const [first, second, third] = [new TextReader(), new TextReader(), new TextReader()];
  read(first, 'Silk silk web');
  read(second, 'silk silk');
  read(first, 'silk 蜘蛛 蜘蛛');
  read(first, 'silk silk', true);
  expect(wordsOf(first)).toEqual({ silk: 2, web: 1, 蜘蛛: 1, '!silk': 1 });
  read(second, 'silk');
  expect(wordsOf(second)).toEqual({ silk: 2 });
  read(third, 'web');
  expect(wordsOf(third)).toEqual({ web: 1 });
});

test('a page counts once for a word, however it spells it', () => {
  const reader = new TextReader();
  read(reader, "“Spun” spun “spun” spun's Configuration configuration Паук паук");
  expect(wordsOf(reader)).toEqual({ spun: 1, configuration: 1, паук: 1 });
});

test('each of many terms gets one posting, with how often the page has it', () => {
  const many = Array.from({ length: 5000 }, (_, n) => `w${n}.x${n % 7}`).join(' ');
  const text = `${many} readFile café 研究生命 研究 ${'silk '.repeat(200)} webs web`;
  const reader = new TextReader();
  const postings = [...read(reader, text)];
  const { terms } = reader.writer.finish();
  const filed = postings.map((each) => [terms[Math.floor(each / IMPACTS)], IMPACT_LEVELS[each % IMPACTS].frequency]);
  const counted = [...countTerms(tokensOf(text), text)].map(([term, count]) => [term, Math.min(count, 96)]);
  expect(filed.sort()).toEqual(counted.sort());
});

test("a page is filed under the terms that a query's analysis finds in it, whatever the batch has read before", () => {
  const pieces =
    "os Path readFile häuser Häuser hauses v 1 C ++ # ' . ． - -- _ __ :: -> \u00ad \u0301 蜘 蛛 網 の 한 паук";
  const unit = fc.constantFrom(...pieces.split(' '), ' ', '\n');
  const page = fc.tuple(fc.string({ unit, maxLength: 25 }), fc.boolean(), fc.constantFrom('', 'de'));
  fc.assert(
    fc.property(fc.array(page, { maxLength: 6 }), (pages) => {
      const reader = new TextReader();
      for (const [text, isRestricted, language] of pages) {
        const postings = [...read(reader, text, isRestricted, language)];
        const { terms } = reader.writer.finish();
        const tokens = tokensIn(language, tokensOf(text));
        const impacts = impactsOf('text');
        expect(postings.map((each) => [terms[Math.floor(each / IMPACTS)], each % IMPACTS]).sort()).toEqual(
          Array.from(countTerms(tokens, text), ([term, count]) => [term, impacts[count]]).sort(),
        );
        expect([...reader.hashes.subarray(0, tokens.length)]).toEqual(tokens.map(({ form }) => form.hash));
      }
    }),
    { numRuns: 500 },
  );
});
