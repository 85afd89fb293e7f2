import fc from 'fast-check';
import { stem } from 'porter2';
import { expect, test } from 'vitest';
import { parseWords } from '../../config/words-file.ts';
import { IMPACTS, OWN_IMPACTS } from '../../core/search-index.ts';
import { IMPACT_LEVELS } from '../indexing/impacts.ts';
import { TOKEN } from './bounds.ts';
import { foldCharacter, foldWord } from './fold.ts';
import { entryAt, lexiconOf } from './lexicon.ts';
import { stemOf } from './stem.ts';
import { StringTable } from './string-table.ts';
import { countTerms } from './terms.ts';
import { tokensOf } from './tokens.ts';

const terms = (text) => tokensOf(text).map(({ form }) => form.term);

test.each([
  ['Jumping FOXES', 'jump fox'],
  ['Ｃａｆé cafe\u0301 Straße', 'cafe cafe strass'],
  ["the spider's l'hôtel", 'the spider hotel'],
  ['C++, C# and issue#3', 'c++ c# and issu 3'],
  ['v3.11用Python', 'v 3 11 用 python'],
  ['網絡裏裡', '网 络 里 里'],
  ['ﾃﾞｰﾀ', 'デ ー タ'],
  ['한국'.normalize('NFD'), '한 국'],
  ['hy\u00adphen', 'hyphen'],
])('%s has the terms %s', (text, expected) => expect(terms(text).join(' ')).toBe(expected));

test('joined tokens are also filed as pairs, and Chinese as words', () => {
  expect([...countTerms(tokensOf('os.path 研究生命')).keys()].sort().join(' ')).toBe(
    '_生命 _研究 os os.path path 命 生 生命 研 研究 究 究生',
  );
});

test('tokens lie in order within their text, and no term has a space or a mark', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.string()) }), (text) => {
      let end = 0;
      for (const token of tokensOf(text)) {
        expect(token.start).toBeGreaterThanOrEqual(end);
        expect(token.form.term).toMatch(/^[a-z0-9+#\u0080-\u{10ffff}]+$/u);
        end = token.end;
      }
      expect(end).toBeLessThanOrEqual(text.length);
    }),
  );
});

test('a file of words takes comments, Chinese commas and the lines of a jieba dictionary', () => {
  const lexicon = lexiconOf(parseWords('# cars\ncar, motor vehicle # two\n爬虫，蜘蛛\n云原生 30 n\nC#\n'));
  const at = (text) => entryAt(lexicon, tokensOf(text), 0);
  expect([at('motor vehicles go').length, at('云原生应用').length, at('C#').length]).toEqual([2, 3, 1]);
  expect(at('蜘蛛').synonyms[0].map(({ form }) => form.word)).toEqual(['爬', '虫']);
  expect([at('two'), at('motor')]).toEqual([undefined, undefined]);
});

test("the slots fill a page's rows, with the anchors last", () => {
  expect(IMPACT_LEVELS).toHaveLength(IMPACTS);
  expect(IMPACT_LEVELS.findIndex(({ field }) => field === 'anchors')).toBe(OWN_IMPACTS);
});

test('common words and characters are cut and folded as any other', () => {
  const unit = fc.constantFrom(
    ..."a B v V c 0 1 9 z Z ab abcde ABCDE é ’ ' + ++ # . _ - \u00ad \n".split(' '),
    ' ',
    'x'.repeat(31),
    ...'蜘網\u3099\u00a0–—‘“”…、。，：；（）',
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      TOKEN.lastIndex = 0;
      const expected = Array.from(text.matchAll(TOKEN), (match) => [
        match.index,
        match.index + match[0].length,
        /\p{sc=Han}/u.test(match[0]) ? foldCharacter(match[0]) : foldWord(match[0]),
      ]);
      expect(tokensOf(text).map(({ start, end, form }) => [start, end, form.word])).toEqual(
        expected.filter(([, , word]) => word),
      );
    }),
  );
});

test('a large vocabulary keeps its words apart', () => {
  const words = Array.from({ length: 200_000 }, (_, at) => `w${(at * 7919).toString(36)}`);
  const text = words.join(' ');
  expect(
    tokensOf(`${text} ${text}`)
      .map(({ form }) => form.word)
      .join(' ') === `${text} ${text}`,
  ).toBe(true);
});

test('only words that the stemmer would leave alone are kept from it', () => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const endings = letters.flatMap((one) => letters.map((other) => one + other));
  const words = ['', 'y', 'say', 'generaliz', 'sensation', 'hopefuln'].flatMap((start) =>
    endings.map((end) => start + end),
  );
  expect(words.map(stemOf)).toEqual(words.map((word) => stem(word)));
});

test('a table numbers strings as a Map does', () => {
  const half = fc.string({ unit: fc.constantFrom(...'\0\x01a\x7f\x80蜘'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(fc.tuple(half, half), { maxLength: 3000, size: 'max' }), (pairs) => {
      const [table, places] = [new StringTable(), new Map()];
      const expected = pairs.map(([head, tail]) => {
        if (!places.has(head + tail)) places.set(head + tail, places.size);
        return places.get(head + tail);
      });
      expect(pairs.map(([head, tail]) => table.placeOf(head, tail))).toEqual(expected);
      expect(table.strings()).toEqual([...places.keys()]);
    }),
    { numRuns: 20 },
  );
});
