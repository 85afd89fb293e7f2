// Snowball's stemmers. A word's script chooses one, or for the Latin script its page's language.
import { createRequire } from 'node:module';
import { stem as stemEnglish } from 'porter2';
import { foldWord } from './fold.ts';

const require = createRequire(import.meta.url);

const BY_LANGUAGE = new Map(
  Object.entries({
    ca: 'catalan',
    cs: 'czech',
    da: 'danish',
    de: 'german',
    es: 'spanish',
    eu: 'basque',
    fi: 'finnish',
    fr: 'french',
    ga: 'irish',
    hu: 'hungarian',
    it: 'italian',
    nb: 'norwegian',
    nl: 'dutch',
    nn: 'norwegian',
    no: 'norwegian',
    pt: 'portuguese',
    ro: 'romanian',
    sl: 'slovene',
    sv: 'swedish',
    tr: 'turkish',
  }),
);

const BY_SCRIPT: [RegExp, string][] = [
  [/^\p{sc=Cyrillic}+$/u, 'russian'],
  [/^\p{sc=Arabic}+$/u, 'arabic'],
  [/^\p{sc=Armenian}+$/u, 'armenian'],
  [/^\p{sc=Tamil}+$/u, 'tamil'],
];

const stemmers = new Map<string, { stem(word: string): string }>();

function stemWith(name: string, word: string): string {
  const stemmer = stemmers.get(name) ?? require('snowball-stemmers').newStemmer(name);
  stemmers.set(name, stemmer);
  return foldWord(stemmer.stem(word)) || word;
}

/** The code of a language tag, if it has a stemmer of its own. Otherwise '', which stands for English. */
export function stemmedLanguage(tag: unknown): string {
  const code = typeof tag === 'string' ? (/^[a-z]+/.exec(tag.toLowerCase())?.[0] ?? '') : '';
  return BY_LANGUAGE.has(code) ? code : '';
}

export const stemIn = (language: string, word: string): string => stemWith(BY_LANGUAGE.get(language) as string, word);

/** No suffix that English stemming removes ends in another letter. */
const MAY_HAVE_SUFFIX = /^[a-z]{2,}[cdegilmnrsty]$/;

/** For a word of no known language. */
export function stemOf(word: string): string {
  if (MAY_HAVE_SUFFIX.test(word)) return stemEnglish(word);
  const name = word.length > 2 && word.charCodeAt(0) > 0x7f && BY_SCRIPT.find(([script]) => script.test(word))?.[1];
  return name ? stemWith(name, word) : word;
}
