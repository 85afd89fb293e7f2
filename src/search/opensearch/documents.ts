// A page as OpenSearch holds it. Terms come already analysed, each with its frequency, and are only parted by spaces.
import { type Details, type IndexedPage, impactOf, ownerOf } from '../../core/search-index.ts';
import { foldWord } from '../analysis/fold.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import { FIELDS, type Field, IMPACT_LEVELS } from '../indexing/impacts.ts';
import { authorKey, namesOfLanguage, namesOfSite, pathIn, urlKey } from '../query/filters.ts';
import { BM25 } from '../ranking/weights.ts';

/** Longer than any term. */
const MAX_TOKEN_LENGTH = 2000;
/** Enough for the largest offset and limit of a search, and its marks. */
const MAX_RESULTS = 200_000;
/** A standing is rounded to so many steps, so that a small shift of the link graph rewrites few pages. */
const STANDING_STEPS = 64;

/** The mean length of these is taken apart for restricted pages, so that no score of a public page tells of them. */
const NORMED = { text: 'text', title: 'title', membersText: 'text', membersTitle: 'title' } as const;

/** The names under which a field's terms lie. */
export const namesOf = (field: Field): string[] =>
  field === 'text' ? ['text', 'membersText'] : field === 'title' ? ['title', 'membersTitle'] : [field];

const OWN_NAMES = FIELDS.filter((field) => field !== 'anchors').flatMap(namesOf);

/** BM25 without Lucene's IDF, which is for one field of one index. A query brings its own, as its boost. */
const similarity = (b: number) => ({
  type: 'scripted',
  weight_script: { source: 'query.boost' },
  script: {
    source: `weight * doc.freq * ${BM25.k1 + 1} / (doc.freq + ${BM25.k1} *
      (${1 - b} + ${b.toFixed(2)} * doc.length * field.docCount / field.sumTotalTermFreq))`,
  },
});

const termsField = (name: string) => ({
  type: 'text',
  analyzer: 'counted',
  index_options: 'freqs',
  similarity: NORMED[name as keyof typeof NORMED] ?? 'flat',
  norms: name in NORMED,
  // Any term of a page is then found in one look.
  ...(name !== 'anchors' && { copy_to: 'any' }),
});

const ofType = (names: string, mapping: object) => names.split(' ').map((name) => [name, mapping]);

export const DEFINITION = {
  settings: {
    max_result_window: MAX_RESULTS,
    auto_expand_replicas: '0-1',
    similarity: { text: similarity(BM25.b), title: similarity(BM25.titleB), flat: similarity(0) },
    analysis: {
      tokenizer: { spaces: { type: 'whitespace', max_token_length: MAX_TOKEN_LENGTH } },
      analyzer: { counted: { tokenizer: 'spaces', filter: ['delimited_term_freq'] } },
    },
  },
  mappings: {
    dynamic: false,
    properties: Object.fromEntries([
      ...FIELDS.flatMap(namesOf).map((name) => [name, termsField(name)]),
      ['any', { type: 'text', analyzer: 'counted', index_options: 'freqs', norms: false }],
      ...ofType('titleOrder textOrder', { type: 'text', analyzer: 'whitespace', norms: false }),
      ...ofType('site type tag', { type: 'keyword' }),
      ...ofType('url path address sites language stemmed author topics kind', { type: 'keyword', doc_values: false }),
      ...ofType('id date length titleLength', { type: 'long' }),
      ...ofType('isLive restricted isList', { type: 'boolean' }),
      ['standing', { type: 'float', index: false }],
    ]),
  },
};

export const roundedStanding = (standing: number): number => Math.round(standing * STANDING_STEPS) / STANDING_STEPS;

export const hashToken = (hash: number): string => hash.toString(36);

/** By field. `terms` are those of the page's batch. */
export function countedTerms(postings: Uint32Array, terms: string[]): Partial<Record<Field, string>> {
  const fields: Partial<Record<Field, string>> = {};
  for (const posting of postings) {
    const { field, frequency } = IMPACT_LEVELS[impactOf(posting)] as (typeof IMPACT_LEVELS)[number];
    fields[field] = `${fields[field] ?? ''}${terms[ownerOf(posting)]}|${frequency} `;
  }
  return fields;
}

const encoded = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

/** A copy, since a typed array must start at a multiple of its items' size. */
const decoded = (text: string) => new Uint8Array(Buffer.from(text, 'base64')).buffer;

export type StoredDetails = [title: string, termVector: string, offsets: string, sections: string];

export const detailsFrom = (id: number, [title, termVector, offsets, sections]: StoredDetails): Details => ({
  id,
  title,
  termVector: new Uint16Array(decoded(termVector)),
  offsets: new Uint32Array(decoded(offsets)),
  sections: new Uint32Array(decoded(sections)),
});

const KEPT =
  'titleOrder textOrder site type tag url path address sites language stemmed author topics kind entry details';

/** What links say of a page stays, as it does in a store's own index, until the graph is next weighed. */
export const REMOVED = {
  ...Object.fromEntries([...OWN_NAMES, ...KEPT.split(' ')].map((name) => [name, null])),
  isLive: false,
};

/** All of a page's fields but those from the link graph. */
export function fieldsOf(
  { entry, title, postings, termVector, offsets, sections }: IndexedPage,
  terms: string[],
): object {
  const { id, url, site, type, language, author, kind, date, length, titleLength, restricted = false } = entry;
  const { text, title: titleTerms, ...others } = countedTerms(postings, terms);
  const inOrder = (from: number, to: number) => Array.from(termVector.subarray(from, to), hashToken).join(' ');
  const details: StoredDetails = [title, encoded(termVector), encoded(offsets), encoded(sections)];
  return {
    ...REMOVED,
    ...others,
    [restricted ? 'membersText' : 'text']: text ?? null,
    [restricted ? 'membersTitle' : 'title']: titleTerms ?? null,
    titleOrder: inOrder(0, titleLength),
    textOrder: inOrder(titleLength, length),
    id,
    isLive: true,
    restricted,
    isList: kind === 'list',
    url,
    path: pathIn(url),
    address: urlKey(url),
    site,
    sites: namesOfSite(site),
    type,
    kind: kind ?? null,
    tag: language,
    language: namesOfLanguage(language),
    stemmed: stemmedLanguage(language),
    author: authorKey(author),
    topics: entry.topics?.map(foldWord) ?? null,
    date,
    length,
    titleLength,
    // As text, since an update would merge an object with the one before.
    entry: JSON.stringify(entry),
    details,
  };
}
