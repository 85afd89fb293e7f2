// Conditions in OpenSearch's query language. What a user typed stands only in values that have no syntax.
import type { Retrieval } from '../backend.ts';
import { FIELDS, type Field } from '../indexing/impacts.ts';
import type { Condition, PhrasesCondition } from '../query/condition.ts';
import type { Filter } from '../query/filters.ts';
import { hashesOf } from '../query/terms.ts';
import { FIELD_WEIGHTS, LEAST_SCORE, SHARES } from '../ranking/weights.ts';
import { hashToken, namesOf } from './documents.ts';

/** A query may have 1,024 clauses. Beyond this many terms, those that weigh least are not scored. */
const MAX_SCORED_TERMS = 60;

export type Query = Record<string, unknown>;

/** What translating needs to know of an index. */
export interface Target {
  crawl: string;
  /** Each `stemmedLanguage` of its pages. */
  languages: string[];
  hasRestricted: boolean;
}

export const allOf = (filter: Query[]): Query => ({ bool: { filter } });
const anyOf = (should: Query[]): Query =>
  should.length === 0 ? { match_none: {} } : { bool: { should, minimum_should_match: 1 } };
const is = (field: string, value: string | boolean): Query => ({ term: { [field]: value } });

function queryForFilter(filter: Filter): Query {
  if ('is' in filter) return is(filter.field, filter.is);
  if ('range' in filter) {
    const [gte, lt] = filter.range.map((bound) => Math.max(Math.min(bound, 2 ** 53), -(2 ** 53)));
    return { range: { [filter.field]: { gte, lt } } };
  }
  if (filter.field === 'site') return allOf([is('sites', filter.site), { prefix: { path: filter.path } }]);
  const { field, has } = filter;
  if (field === 'language' || field === 'topics') return is(field, has);
  return { wildcard: { [field]: { value: `*${has.replace(/[\\*?]/g, '\\$&')}*` } } };
}

function queryForPhrases(condition: PhrasesCondition, target: Target): Query {
  const { phrases, distance, titleOnly, hidesOrder, among } = condition;
  const inLanguage = (language: string) => {
    const texts = phrases.map((tokens) => hashesOf(tokens, language).map(hashToken).join(' '));
    const intervals = texts.map((query) => ({ match: { query, ordered: true, max_gaps: 0 } }));
    const inField = (field: string): Query =>
      texts.length === 1
        ? { match_phrase: { [field]: texts[0] } }
        : { intervals: { [field]: { all_of: { intervals, ordered: false, max_gaps: distance } } } };
    return allOf([
      is('stemmed', language),
      anyOf([inField('titleOrder'), ...(titleOnly ? [] : [inField('textOrder')])]),
    ]);
  };
  const unordered = hidesOrder && !titleOnly ? [is('restricted', true)] : [];
  return allOf([queryFor(among, target), anyOf([...target.languages.map(inLanguage), ...unordered])]);
}

export function queryFor(condition: Condition, target: Target): Query {
  const own = (part: Condition) => queryFor(part, target);
  switch (condition.kind) {
    case 'terms': {
      const terms = condition.terms.flatMap((term) => term.split(' '));
      return anyOf(
        (condition.titleOnly ? namesOf('title') : ['any', 'anchors']).map((name) => ({ terms: { [name]: terms } })),
      );
    }
    case 'phrases':
      return queryForPhrases(condition, target);
    case 'filter':
      return queryForFilter(condition.filter);
    case 'pages':
      return { terms: { id: condition.crawl === target.crawl ? condition.ids : [] } };
    case 'not':
      return { bool: { must_not: own(condition.part) } };
    case 'weighing': {
      const weighed = condition.parts.map((part, at) => ({
        constant_score: { filter: own(part), boost: condition.weights[at] },
      }));
      return { function_score: { query: anyOf(weighed), min_score: condition.bar * (1 + 1e-6) } };
    }
    default:
      return (condition.kind === 'all' ? allOf : anyOf)(condition.parts.map(own));
  }
}

/** `withStatic`, in the server's own language. */
const WITH_STATIC = `double standing = doc['standing'].size() == 0 ? 0 : doc['standing'].value;
  (_score + (_score + ${LEAST_SCORE}) * ${SHARES.links} * standing) * (doc['isList'].value ? ${1 - SHARES.list} : 1.0)`;

/** A hit's `matched_queries` say whether it is `complete`, and if the retrieval `explains`, what each field adds. */
export function scoredQuery(pages: Query, { terms, complete, explains }: Retrieval, target: Target): Query {
  const scored = terms
    .flatMap(([several, weight]) => several.split(' ').map((value) => ({ value, weight })))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_SCORED_TERMS);
  const inField = (field: Field) => {
    const should = namesOf(field)
      .slice(0, target.hasRestricted ? undefined : 1)
      .flatMap((name) =>
        scored.map(({ value, weight }) => ({ term: { [name]: { value, boost: weight * FIELD_WEIGHTS[field] } } })),
      );
    return { bool: { should, ...(explains && { _name: field }) } };
  };
  const noted = { constant_score: { filter: queryFor(complete, target), boost: 0, _name: 'complete' } };
  const query = { bool: { filter: pages, should: [...(scored.length > 0 ? FIELDS.map(inField) : []), noted] } };
  return { script_score: { query, script: { source: WITH_STATIC } } };
}
