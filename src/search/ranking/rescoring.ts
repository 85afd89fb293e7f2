// What only a page's own terms in order can tell. Each part is a bonus, so these pages stay ahead of all the others.
import { LIST_URL } from '../../core/list-url.ts';
import type { Details, Mark } from '../../core/search-index.ts';
import { type Token, tokensOf } from '../analysis/tokens.ts';
import { nameInUrl } from '../indexing/entry.ts';
import type { Matches } from '../query/match.ts';
import { hashesOf } from '../query/terms.ts';
import type { View } from '../view.ts';
import { idf } from './bm25.ts';
import { type Placed, placeUnits, proximityOf } from './proximity.ts';
import { bestSection } from './sections.ts';
import { similarityAmong } from './similarity.ts';
import { RESCORING, SHARES } from './weights.ts';

export type Bonuses = Partial<
  Record<'phrase' | 'nearness' | 'name' | 'coverage' | 'section' | 'agreement' | 'likeMarked', number>
>;

const MAX_MARKED = 20;
/** A query of up to so many words may be ambiguous, and its results should not close ranks around one meaning. */
const KEYWORDS = 5;

const spelled = (text: string) =>
  tokensOf(text)
    .map(({ form }) => form.word)
    .join(' ');

/**
 * The query is what the page is called: its title up to any subtitle, or the end of its URL. Short of that, the title
 * counts by how much it has in common with the query.
 */
function nameShare({ id, title, termVector }: Details, tokens: Token[], view: View): number {
  const { url = '', titleLength = 0 } = view.entries[id] ?? {};
  const hashes = hashesOf(tokens, view.languageOf(id));
  let shared = 0;
  for (let at = 0; at < titleLength; at++) if (hashes.includes(termVector[at] as number)) shared++;
  const share = shared && (shared / titleLength) * Math.min(shared / tokens.length, 1);

  // Cutting a name into words is slow, and few come close.
  const words = tokens.map(({ form }) => form.word);
  const names = [
    ...(shared >= tokens.length ? title.split(/\s[-–—·]+\s|[|｜]|: /, 1) : []),
    ...(url.includes('%') || url.toLowerCase().includes(words[0] ?? '') ? [nameInUrl(url)] : []),
  ];
  return (
    RESCORING.name * names.filter((name) => spelled(name) === words.join(' ')).length + RESCORING.titleShare * share
  );
}

function bonusesOf(details: Details, { queryTerms, complete }: Matches, view: View): Bonuses {
  const { id, termVector } = details;
  const placed = placeUnits(id, termVector, queryTerms, view);
  const weightOf = (units: Placed[]) => units.reduce((sum, { pages }) => sum + (pages > 0 ? idf(pages, view) : 0), 0);
  const [weight, present] = [
    weightOf(placed.flat()),
    weightOf(placed.flat().filter(({ places }) => places.length > 0)),
  ];
  const tokens = queryTerms.texts.flat().flatMap((unit) => unit.tokens);
  // No page has all of a long question, and there its details count for less than its general sense.
  const share = Math.min(1, KEYWORDS / placed.flat().length) ** 2;
  // Its heading is its name again, and its sections are other pages'.
  const isArchive = view.lists[id] && LIST_URL.test(view.entries[id]?.url ?? '');
  return {
    ...proximityOf(id, placed, view),
    // A tag's page is called by the very word that people search for.
    name: view.lists[id] ? 0 : weight * nameShare(details, tokens, view),
    coverage: share * (RESCORING.coverage * present + (complete[id] ? RESCORING.whole * weight : 0)),
    section: isArchive ? 0 : share * RESCORING.section * bestSection(details, placed, view).score,
  };
}

/** Pages that answer one question resemble each other, so each gains by its similarity to the best of the others. */
function agreements(scores: number[], similarity: (one: number) => number[]): number[] {
  const top = Math.max(...scores) || 1;
  const gains = scores.map(() => 0);
  const order = [...scores.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
  for (const peer of order.slice(0, RESCORING.peers)) {
    const vote = RESCORING.agreement * top * ((scores[peer] ?? 0) / top) ** RESCORING.peerPower;
    similarity(peer).forEach((alike, at) => {
      if (at < gains.length) gains[at] = (gains[at] ?? 0) + vote * Math.min(alike, RESCORING.mostAlike);
    });
  }
  return gains;
}

/** Rocchio's feedback, raised so that its lowest is nothing. */
function feedback(count: number, marked: { at: number; useful: boolean }[], similarity: (one: number) => number[]) {
  const pulls = new Array<number>(count).fill(0);
  for (const { at, useful } of marked) {
    const share = (useful ? 1 : -1) / marked.filter((other) => other.useful === useful).length;
    for (const [page, alike] of similarity(at).slice(0, count).entries())
      pulls[page] = (pulls[page] ?? 0) + share * alike;
  }
  const lowest = Math.min(0, ...pulls);
  return pulls.map((pull) => pull - lowest);
}

export async function rescore(ids: number[], scores: Float64Array, matches: Matches, marks: Mark[], view: View) {
  const taught = marks.filter(({ query, id }) => query !== '' && view.live[id]).slice(0, MAX_MARKED);
  const read = [...new Set([...ids, ...taught.map(({ id }) => id)])];
  const details = new Map((await view.index.details(read)).map((detail) => [detail.id, detail]));
  const termVectors = read.map((id) => details.get(id)?.termVector ?? new Uint16Array());
  const bonuses = ids.map((id) => details.get(id)).map((own) => (own ? bonusesOf(own, matches, view) : {}));

  const seeksAgreement = matches.queryTerms.texts.flat().length > KEYWORDS;
  if (!seeksAgreement && taught.length === 0) return { bonuses, details };
  const similarity = similarityAmong(termVectors);
  const totals = ids.map((id, at) => Object.values(bonuses[at] ?? {}).reduce((a, b) => a + b, scores[id] as number));
  const gains = seeksAgreement ? agreements(totals, similarity) : [];
  const marked = taught.map(({ id, useful }) => ({ at: read.indexOf(id), useful }));
  const pulls = feedback(ids.length, marked, similarity);
  const reach = SHARES.likeMarked * Math.max(...totals);
  return {
    bonuses: bonuses.map((own, at) => ({ ...own, agreement: gains[at] ?? 0, likeMarked: reach * (pulls[at] ?? 0) })),
    details,
  };
}
