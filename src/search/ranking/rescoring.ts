// What only a page's own terms in order can tell. Each part is a bonus, so these pages stay ahead of all the others.
import { LIST_URL } from '../../core/list-url.ts';
import type { Details, IndexEntry } from '../../core/search-index.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import { type Token, tokensOf } from '../analysis/tokens.ts';
import type { Candidate, Corpus } from '../corpus.ts';
import { nameInUrl } from '../indexing/entry.ts';
import type { QueryTerms } from '../query/match.ts';
import { hashesOf } from '../query/terms.ts';
import { idf } from './bm25.ts';
import { type Placed, placeUnits, proximityOf } from './proximity.ts';
import { bestSection } from './sections.ts';
import { similarityAmong } from './similarity.ts';
import { RESCORING, SHARES } from './weights.ts';

export type Bonuses = Partial<
  Record<'phrase' | 'nearness' | 'name' | 'coverage' | 'section' | 'agreement' | 'likeMarked', number>
>;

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
function nameShare(
  { url, titleLength, language }: IndexEntry,
  { title, termVector }: Details,
  tokens: Token[],
): number {
  const hashes = hashesOf(tokens, stemmedLanguage(language));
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

function bonusesOf(
  { entry, isComplete }: Candidate,
  details: Details,
  queryTerms: QueryTerms,
  corpus: Corpus,
): Bonuses {
  const placed = placeUnits(entry, details.termVector, queryTerms.texts);
  const isList = entry.kind === 'list';
  const weightOf = (units: Placed[]) => units.reduce((sum, { pages }) => sum + (pages > 0 ? idf(pages, corpus) : 0), 0);
  const [weight, present] = [
    weightOf(placed.flat()),
    weightOf(placed.flat().filter(({ places }) => places.length > 0)),
  ];
  const tokens = queryTerms.texts.flat().flatMap((unit) => unit.tokens);
  // No page has all of a long question, and there its details count for less than its general sense.
  const share = Math.min(1, KEYWORDS / placed.flat().length) ** 2;
  // Its heading is its name again, and its sections are other pages'.
  const isArchive = isList && LIST_URL.test(entry.url);
  return {
    ...proximityOf(entry, placed, share, corpus),
    // A tag's page is called by the very word that people search for.
    name: isList ? 0 : weight * nameShare(entry, details, tokens),
    coverage: share * (RESCORING.coverage * present + (isComplete ? RESCORING.whole * weight : 0)),
    section: isArchive ? 0 : share * RESCORING.section * bestSection(entry, details, placed, corpus).score,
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

/** Gives each page's bonuses, with the details that were read for them. */
export async function rescore(
  pages: Candidate[],
  queryTerms: QueryTerms,
  taught: { page: Candidate; useful: boolean }[],
  corpus: Corpus,
): Promise<{ bonuses: Bonuses; details?: Details }[]> {
  const isSame = (one: Candidate, other: Candidate) => one.crawl === other.crawl && one.entry.id === other.entry.id;
  const read = [...pages, ...taught.map(({ page }) => page).filter((page) => !pages.some((own) => isSame(own, page)))];
  const found = await corpus.detailsOf(read);
  const rescored = pages.map((page) => {
    const details = found.get(page);
    return { details, bonuses: details ? bonusesOf(page, details, queryTerms, corpus) : {} };
  });

  const seeksAgreement = queryTerms.texts.flat().length > KEYWORDS;
  if (!seeksAgreement && taught.length === 0) return rescored;
  const similarity = similarityAmong(read.map((page) => found.get(page)?.termVector ?? new Uint16Array()));
  const totals = pages.map(({ score }, at) =>
    Object.values(rescored[at]?.bonuses ?? {}).reduce((a, b) => a + b, score),
  );
  const gains = seeksAgreement ? agreements(totals, similarity) : [];
  const marked = taught.map(({ page, useful }) => ({ at: read.findIndex((own) => isSame(own, page)), useful }));
  const pulls = feedback(pages.length, marked, similarity);
  const reach = SHARES.likeMarked * Math.max(...totals);
  return rescored.map(({ details, bonuses }, at) => ({
    details,
    bonuses: { ...bonuses, agreement: gains[at] ?? 0, likeMarked: reach * (pulls[at] ?? 0) },
  }));
}
