// The advanced form's fields to a query, and back.
import { languageTag } from './languages.ts';
import { grouped, partsOf } from './query.ts';

type Field = 'all' | 'phrase' | 'any' | 'none' | 'title' | 'site' | 'type' | 'lang' | 'from' | 'to' | 'other';

/** `other` holds what a query has that no field can. */
export type Advanced = Partial<Record<Field, string>>;

const TYPES: Record<string, string> = {
  htm: 'html',
  text: 'txt',
  markdown: 'md',
  word: 'docx',
  excel: 'xlsx',
  powerpoint: 'pptx',
};

/** A word that is typed into a field is never an operator. */
const wordsOf = (text = '') =>
  (text.replace(/[“”「」]/g, '"').match(/"[^"]+"|[^\s,，、;；"()]+/g) ?? [])
    .map((word) => (/^(AND|OR|NOT|NEAR(\/\d+)?)$/.test(word) ? word.toLowerCase() : word.replace(/^-(?!-)/, '')))
    .filter(Boolean);

const eitherOf = (parts: string[]) => grouped(parts.join(' OR '));
const anyNamed = (name: string, values: string[]) => eitherOf(values.map((value) => `${name}:${value}`));
const typeOf = (word: string) => word.toLowerCase().replace(/^\*?\./, '');

export const unknownLanguages = ({ lang }: Advanced): string[] => wordsOf(lang).filter((word) => !languageTag(word));

export const isReversed = ({ from = '', to = '' }: Advanced): boolean => to !== '' && from > to;

/** Words that merely stand side by side admit pages that lack some, and one run of Chinese may be several words. */
function allOf(text = ''): string[] {
  const words = wordsOf(text);
  const [only = ''] = words;
  if (words.length > 1 || !/\p{sc=Han}/u.test(only) || only.startsWith('"')) return words;
  return [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(only)].flatMap(({ segment, isWordLike }) =>
    isWordLike ? segment : [],
  );
}

export function compose(values: Advanced): string {
  const { phrase = '', from = '', to = '', other = '' } = values;
  const wanted = [...allOf(values.all), phrase.trim() && `"${phrase.replace(/["“”]/g, ' ').trim()}"`];
  const parts = [
    wanted.filter(Boolean).join(' AND '),
    eitherOf(wordsOf(values.any)),
    // A dash before one letter or digit excludes nothing.
    ...wordsOf(values.none).map((word) => (/^\w$/.test(word) ? `-"${word}"` : `-${word}`)),
    ...wordsOf(values.title).map((word) => `title:${word}`),
    anyNamed('site', wordsOf(values.site)),
    anyNamed(
      'type',
      wordsOf(values.type)
        .map(typeOf)
        .map((type) => TYPES[type] ?? type),
    ),
    anyNamed(
      'lang',
      wordsOf(values.lang).map((word) => languageTag(word) ?? word),
    ),
    (from || to) && (isReversed(values) ? `date:${to}..${from}` : `date:${from}..${to}`),
    grouped(other.trim()),
  ];
  return parts.filter(Boolean).join(' ');
}

const WORD = '(?:"[^"]+"|[^\\s"():-][^\\s"():]*)';
const isWord = (part: string) => new RegExp(`^${WORD}$`).test(part) && !/^(AND|OR|NOT|NEAR)\b/.test(part);

/** The fields that one part of a query belongs in. */
function fieldsOf(part: string): Advanced {
  const options = /^\(.*\)$/.test(part) ? part.slice(1, -1).split(' OR ') : [part];
  for (const name of ['site', 'type', 'lang']) {
    const values = options.map((option) => new RegExp(`^${name}:([^\\s"(),]+)$`).exec(option)?.[1]);
    if (values.every(Boolean)) return { [name]: values.join(', ') };
  }
  if (options.length > 1) return options.every(isWord) ? { any: options.join(' ') } : { other: part };
  const [range, from, to] = /^date:(\d{4}-\d\d-\d\d)?\.\.(\d{4}-\d\d-\d\d)?$/.exec(part) ?? [];
  const [, prefix, word = ''] = /^(-|title:)?(.*)$/s.exec(part) ?? [];
  if (range) return { from, to };
  if (!isWord(word) || /^-\w$/.test(part)) return { other: part };
  if (prefix) return prefix === '-' ? { none: word.replace(/^"(\w)"$/, '$1') } : { title: word };
  return word.startsWith('"') ? { phrase: word.slice(1, -1) } : { all: word };
}

const REPEATABLE = ['all', 'none', 'title', 'other'];

export function decompose(query: string): Advanced {
  const parts = partsOf(grouped(query.trim())).filter((part) => part !== 'AND');
  // These tie a part to its neighbours.
  if (parts.some((part) => /^(NOT|NEAR(\/\d+)?)$/.test(part))) return { other: query };
  const values: Advanced = {};
  for (const part of parts) {
    const own = fieldsOf(part);
    const isTaken = Object.keys(own).some((name) => name in values && !REPEATABLE.includes(name));
    for (const [name, value] of Object.entries(isTaken ? { other: part } : own) as [Field, string?][])
      values[name] = [values[name], value].filter(Boolean).join(' ');
  }
  return values;
}
