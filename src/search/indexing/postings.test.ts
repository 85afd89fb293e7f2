import { expect, test } from 'vitest';
import { IMPACTS } from '../../core/search-index.ts';
import { countTerms, readTerms } from '../analysis/terms.ts';
import { tokensOf } from '../analysis/tokens.ts';
import { IMPACT_LEVELS } from './impacts.ts';
import { PostingsWriter } from './postings.ts';

function read(writer, text, isRestricted = false) {
  writer.listWords(isRestricted);
  readTerms(tokensOf(text), writer, text);
  writer.endField('text');
  return writer.endPage();
}

function wordsOf(writer) {
  const { terms, wordCounts } = writer.finish();
  return Object.fromEntries(terms.map((term, at) => [term, wordCounts[at]]).filter(([, count]) => count > 0));
}

test('two batches at once each count their own pages, and the next starts afresh', () => {
  const [first, second, third] = [new PostingsWriter(), new PostingsWriter(), new PostingsWriter()];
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
  const writer = new PostingsWriter();
  read(writer, "“Spun” spun “spun” spun's Configuration configuration Паук паук");
  expect(wordsOf(writer)).toEqual({ spun: 1, configuration: 1, паук: 1 });
});

test('each of many terms gets one posting, with how often the page has it', () => {
  const many = Array.from({ length: 5000 }, (_, n) => `w${n}.x${n % 7}`).join(' ');
  const text = `${many} readFile café 研究生命 研究 ${'silk '.repeat(200)} webs web`;
  const writer = new PostingsWriter();
  const postings = [...read(writer, text)];
  const { terms } = writer.finish();
  const filed = postings.map((each) => [terms[Math.floor(each / IMPACTS)], IMPACT_LEVELS[each % IMPACTS].frequency]);
  const counted = [...countTerms(tokensOf(text), text)].map(([term, count]) => [term, Math.min(count, 96)]);
  expect(filed.sort()).toEqual(counted.sort());
});
