// Finds the pages that a query admits, and notes on the way what they should be scored by.
import type { Lexicon } from '../analysis/lexicon.ts';
import { namesIn, nameTerm, partTerm } from '../analysis/names.ts';
import { isTraditional, wordsFor } from '../analysis/regional.ts';
import { type Token, tokensOf } from '../analysis/tokens.ts';
import type { Corpus } from '../corpus.ts';
import { idf } from '../ranking/bm25.ts';
import { TERM_WEIGHTS } from '../ranking/weights.ts';
import { type Condition, inAll, inAny, outside, withTerm } from './condition.ts';
import type { Query } from './parse.ts';
import { pairsOf, termOf, termsOf, withPhrases } from './terms.ts';
import { spellingOf, type Unit, unitsOf } from './units.ts';

export interface MatchedUnit extends Unit {
  /** How many pages have it, and whether any has at least its parts. */
  pages: number;
  isFound: boolean;
  /** Its own, and those that mean the same. */
  spellings: Token[][];
}

export type PlacedUnit = Pick<MatchedUnit, 'at' | 'tokens' | 'pages' | 'spellings'>;

/** What the query asks for, as against what it rules out. */
export interface QueryTerms {
  terms: Map<string, number>;
  /** The units of each text, in order. */
  texts: MatchedUnit[][];
  /** Each prefix as a text of one unit. They help to choose a hit's section, and not to rescore it. */
  prefixes: PlacedUnit[][];
  /** Every spelling that is worth highlighting. */
  spellings: Token[][];
  /** The terms of its whole names, unless it is a question. */
  names: string[];
}

/** The pages with all the words; those too that have them in or as the parts of names; and those with enough. */
type Found = Record<'all' | 'byParts' | 'most', Condition>;

interface Search {
  corpus: Corpus;
  lexicon: Lexicon;
  queryTerms: QueryTerms;
}

/** From this many words on, a query is a question, and pages that lack some always follow those that have all. */
const QUESTION_WORDS = 4;
const MAX_EXPANSIONS = 50;
const ENOUGH = 0.25;

export const noTerms = (): QueryTerms => ({ terms: new Map(), texts: [], prefixes: [], spellings: [], names: [] });
const exactly = (pages: Condition): Found => ({ all: pages, byParts: pages, most: pages });
const isLoose = (query: Query) => query.kind === 'words' && query.isLoose && !query.titleOnly;

/** Most often the tiers are the very same, and are then looked for once. */
function inEach(found: Found[]): Found {
  const joined = (tier: keyof Found) => inAll(found.map((each) => each[tier]));
  const all = joined('all');
  const byParts = found.every((each) => each.byParts === each.all) ? all : joined('byParts');
  return { all, byParts, most: found.every((each) => each.most === each.byParts) ? byParts : joined('most') };
}

function withSpelling(tokens: Token[], isExact: boolean, titleOnly: boolean, corpus: Corpus): Condition {
  if (tokens.length === 1) return withTerm(termOf(tokens[0] as Token, corpus), titleOnly);
  const pairs = pairsOf(tokens);
  const pairsSuffice = pairs.length === tokens.length - 1 && (pairs.length === 1 || !isExact);
  if (!pairsSuffice) return withPhrases({ phrases: [tokens], distance: 0, titleOnly }, corpus);
  return inAll(pairs.map((pair) => withTerm(pair, titleOnly)));
}

const addTerm = (term: string, weight: number, { terms }: QueryTerms) =>
  terms.set(term, Math.max(terms.get(term) ?? 0, weight));

function addTerms(tokens: Token[], share: number, { corpus, queryTerms }: Search): void {
  for (const [term, weight] of termsOf(tokens, corpus)) addTerm(term, weight * share, queryTerms);
  queryTerms.spellings.push(tokens);
}

/** The pages with each word of a name, on its own or in a camelCase one. The numbers of a version mean nothing apart. */
async function withParts({ tokens }: Unit, titleOnly: boolean, { corpus, queryTerms }: Search): Promise<Condition[]> {
  if (tokens[0]?.form.script !== 'spaced' || !/\p{L}/u.test(spellingOf(tokens))) return [];
  const words = tokens.flatMap((token) => token.form.parts ?? token);
  const parts = words.map((word) => {
    const [term, part] = [termOf(word, corpus), partTerm(word)];
    addTerm(part, TERM_WEIGHTS.hump, queryTerms);
    if (words.length === 1) return withTerm(part, titleOnly);
    addTerm(term, tokens.length === 1 ? TERM_WEIGHTS.hump : TERM_WEIGHTS.part, queryTerms);
    return inAny([withTerm(term, titleOnly), withTerm(part, titleOnly)]);
  });
  const pages = inAll(parts);
  return (await corpus.count(pages)) > 0 ? [pages] : [];
}

/** The other side's words count where the query or some page is Taiwan's, or where no page has the word. */
function regionalWords({ tokens }: Unit, isUnknown: boolean, text: string, corpus: Corpus): Token[][] {
  if (tokens[0]?.form.script !== 'han' || tokens.length < 2) return [];
  const word = spellingOf(tokens);
  return [
    ...(isUnknown || isTraditional(text) ? wordsFor('mainland', word) : []),
    ...(isUnknown || corpus.hasTraditionalPages ? wordsFor('taiwan', word) : []),
  ].map(tokensOf);
}

async function withUnit(
  unit: Unit,
  text: string,
  titleOnly: boolean,
  search: Search,
): Promise<Found & { unit: MatchedUnit }> {
  const { corpus } = search;
  const own = withSpelling(unit.tokens, unit.synonyms !== undefined, titleOnly, corpus);
  const ownPages = await corpus.count(own);
  const others = [...(unit.synonyms ?? []), ...regionalWords(unit, ownPages === 0, text, corpus)];
  const all = inAny([own, ...others.map((tokens) => withSpelling(tokens, true, titleOnly, corpus))]);
  addTerms(unit.tokens, 1, search);
  for (const tokens of others) addTerms(tokens, TERM_WEIGHTS.synonym, search);
  const parts = unit.synonyms ? [] : await withParts(unit, titleOnly, search);
  const byParts = inAny([all, ...parts]);
  const pages = all === own ? ownPages : await corpus.count(all);
  // A run that no page has may have been cut wrongly, as a name that the dictionary lacks often is.
  const pairs = pages === 0 && unit.tokens[0]?.form.script !== 'spaced' ? pairsOf(unit.tokens) : [];
  const most = inAny([byParts, ...pairs.map((pair) => withTerm(pair, titleOnly))]);
  const isFound = pages > 0 || parts.length > 0;
  return { all, byParts, most, unit: { ...unit, pages, isFound, spellings: [unit.tokens, ...others] } };
}

const isLoneCharacter = (unit: Unit | undefined): unit is Unit =>
  unit?.tokens.length === 1 && unit.tokens[0]?.form.script === 'han' && !unit.synonyms;

/** The dictionary cuts a word that it lacks into characters. In a short query, two that some page has together are one word. */
async function rejoined(units: Unit[], corpus: Corpus): Promise<Unit[]> {
  if (units.length >= QUESTION_WORDS) return units;
  const joined: Unit[] = [];
  for (const unit of units) {
    const last = joined.at(-1);
    const areNeighbours = isLoneCharacter(last) && isLoneCharacter(unit) && unit.at === last.at + 1;
    const tokens = areNeighbours ? [...last.tokens, ...unit.tokens] : [];
    const [pair] = pairsOf(tokens);
    if (last && pair && (await corpus.count(withTerm(pair))) > 0) last.tokens = tokens;
    else joined.push(unit);
  }
  return joined;
}

/** The pages for each of a text's units. */
async function withUnits(text: string, titleOnly: boolean, search: Search): Promise<Found[]> {
  const { lexicon, queryTerms } = search;
  const found: Awaited<ReturnType<typeof withUnit>>[] = [];
  for (const unit of await rejoined(unitsOf(text, lexicon), search.corpus))
    found.push(await withUnit(unit, text, titleOnly, search));
  const tokens = tokensOf(text);
  // Pairs across the edges of words make up for a cut that differs from the page's.
  for (const pair of pairsOf(tokens)) if (!queryTerms.terms.has(pair)) addTerm(pair, TERM_WEIGHTS.edge, queryTerms);
  // In a question, a dash is more likely to join plain words.
  const isQuestion = tokens.length > 2 * QUESTION_WORDS;
  for (const name of namesIn(text, tokens).map(({ spelling }) => nameTerm(spelling))) {
    addTerm(name, isQuestion ? TERM_WEIGHTS.edge : TERM_WEIGHTS.name, queryTerms);
    // The others are whole by their pairs of words.
    if (!isQuestion && /[:-]/.test(name)) queryTerms.names.push(name);
  }
  queryTerms.texts.push(found.map(({ unit }) => unit));
  return [...new Map(found.map((each) => [each.unit.tokens.map(({ form }) => form.term).join(), each])).values()];
}

/** The pages with a good share of what the words tell. A word that no page has tells nothing. */
async function withEnough(parts: Condition[], corpus: Corpus): Promise<Condition> {
  if (parts.length <= 1) return inAny(parts);
  const counts = await Promise.all(parts.map((part) => corpus.count(part)));
  const weights = counts.map((pages) => (pages > 0 ? idf(pages, corpus) : 0));
  return { kind: 'weighing', parts, weights, bar: ENOUGH * weights.reduce((sum, weight) => sum + weight) };
}

async function withPrefix(prefix: string, titleOnly: boolean, search: Search): Promise<Condition> {
  const { corpus } = search;
  // The list of words has whole names too.
  const words = [prefix, ...(await corpus.words.wordsFrom(prefix, 4 * MAX_EXPANSIONS))].map(tokensOf);
  const spellings = words.filter(({ length }) => length === 1).slice(0, MAX_EXPANSIONS + 1);
  for (const tokens of spellings) addTerms(tokens, TERM_WEIGHTS.expansion, search);
  const byTerm = new Map(spellings.map((tokens) => [termOf(tokens[0] as Token, corpus), tokens]));
  const found: Condition = { kind: 'terms', terms: [...byTerm.keys()], titleOnly };
  const unit = { at: 0, tokens: spellings[0] ?? [], spellings: [...byTerm.values()], pages: await corpus.count(found) };
  search.queryTerms.prefixes.push([unit]);
  return found;
}

async function find(query: Query, search: Search): Promise<Found> {
  const { corpus, queryTerms } = search;
  switch (query.kind) {
    case 'words': {
      const units = await withUnits(query.text, query.titleOnly, search);
      const { all, byParts } = inEach(units);
      const mosts = units.map(({ most }) => most);
      return { all, byParts, most: isLoose(query) ? await withEnough(mosts, corpus) : byParts };
    }
    case 'phrase':
    case 'near': {
      const [texts, distance] = query.kind === 'near' ? [query.texts, query.distance] : [[query.text], 0];
      await withUnits(texts.join(' '), query.titleOnly, search);
      const phrases = texts.map(tokensOf);
      queryTerms.spellings.push(...phrases);
      return exactly(withPhrases({ phrases, distance, titleOnly: query.titleOnly }, corpus));
    }
    case 'prefix':
      return exactly(await withPrefix(query.text, query.titleOnly, search));
    case 'filter':
      return exactly(query);
    case 'not':
      return exactly(outside((await find(query.part, { ...search, queryTerms: noTerms() })).all));
    default: {
      const parts: Found[] = [];
      for (const part of query.parts) parts.push(await find(part, search));
      if (query.kind === 'or') {
        const all = inAny(parts.map((part) => part.all));
        const byParts = parts.every((part) => part.byParts === part.all)
          ? all
          : inAny(parts.map((part) => part.byParts));
        return { all, byParts, most: byParts };
      }
      // Beside a phrase, which a page must have, it is enough whatever loose words it lacks.
      const hasPhrase = query.parts.some(({ kind }) => kind === 'phrase');
      const needed = parts.filter((_, at) => !(hasPhrase && isLoose(query.parts[at] as Query)));
      const found = inEach(parts);
      return needed.length === parts.length ? found : { ...found, most: inEach(needed).most };
    }
  }
}

/** The dictionary made the words of such a query, not its writer, so a page that lacks one may still be the best. */
function isCutByDictionary(units: MatchedUnit[]): boolean {
  const cuts = units.filter(({ tokens: [first] }) => first?.form.script === 'han' && first.isJoined).length;
  return cuts > 0 && (units.length >= QUESTION_WORDS || units.length - cuts > 1);
}

export interface Matches {
  admitted: Condition;
  total: number;
  /** The pages that have all the words, whole or by parts. */
  complete: Condition;
  /** Those that go before the others. */
  first: Condition;
  queryTerms: QueryTerms;
}

export async function match(query: Query, corpus: Corpus, lexicon: Lexicon): Promise<Matches> {
  const queryTerms = noTerms();
  const { all: whole, byParts: complete, most } = await find(query, { corpus, lexicon, queryTerms });
  const exists = async (pages: Condition) => (await corpus.count(pages)) > 0;
  const isQuestion = queryTerms.texts.some((units) => units.length >= QUESTION_WORDS);
  const isCut = queryTerms.texts.some(isCutByDictionary);
  const admitted = isQuestion || isCut || !(await exists(complete)) ? most : complete;
  const named = inAll([whole, ...queryTerms.names.map((name) => withTerm(name))]);
  const first = isCut ? admitted : (await exists(named)) ? named : (await exists(whole)) ? whole : complete;
  return { admitted, total: await corpus.count(admitted), complete, first, queryTerms };
}
