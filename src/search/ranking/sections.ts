// Finds the section of a page that answers a query best, from its term vector.
import { type Details, type IndexEntry, SECTION_FIELDS } from '../../core/search-index.ts';
import type { Corpus } from '../corpus.ts';
import { idf, normOf } from './bm25.ts';
import type { Placed } from './proximity.ts';
import { SECTIONS } from './weights.ts';

/** Places in the term vector. The page's title counts as the heading of the first section. */
interface Section {
  start: number;
  headingEnd: number;
  end: number;
  nameStart: number;
  nameEnd: number;
  /** The section whose heading stands above it, or -1. */
  parent: number;
  isDefinition: boolean;
}

interface Mentions {
  count: number;
  /** In the sections under it. */
  below: number;
  /** The first place in the heading, and in the anchor's name, or -1. */
  inHeading: number;
  inName: number;
  isNearNext: boolean;
}

function sectionsIn({ sections: rows, termVector }: Details, titleLength: number): Section[] {
  const { count, levels } = SECTION_FIELDS;
  const above: { at: number; level: number }[] = [];
  const sections: Section[] = [];
  for (let at = 0; at * count < rows.length; at++) {
    const [start, heading, nameStart] = [rows[at * count], rows[at * count + 1], rows[at * count + 2]] as [
      number,
      number,
      number,
    ];
    const level = heading % levels;
    while (level > 0 && (above.at(-1)?.level ?? 0) >= level) above.pop();
    sections.push({
      start: at === 0 ? 0 : start,
      headingEnd: at === 0 ? titleLength : start + (heading - level) / levels,
      end: rows[(at + 1) * count] ?? (rows[2] as number),
      nameStart,
      nameEnd: rows[(at + 1) * count + 2] ?? termVector.length,
      parent: at === 0 ? -1 : (above.at(-1)?.at ?? 0),
      isDefinition: level === 0 && at > 0,
    });
    if (level > 0) above.push({ at, level });
  }
  return sections;
}

/** By section, for those that have the unit. */
function mentionsOf({ places, length }: Placed, next: Placed | undefined, sections: Section[]): Map<number, Mentions> {
  const found = new Map<number, Mentions>();
  const mentionsIn = (at: number) => {
    const own = found.get(at) ?? { count: 0, below: 0, inHeading: -1, inName: -1, isNearNext: false };
    found.set(at, own);
    return own;
  };
  const namesFrom = sections[0]?.nameStart ?? 0;
  let [inText, inNames, other] = [0, 0, 0];
  for (const place of places) {
    const isName = place >= namesFrom;
    if (isName) while (inNames < sections.length - 1 && (sections[inNames] as Section).nameEnd <= place) inNames++;
    else while ((sections[inText] as Section).end <= place) inText++;
    const at = isName ? inNames : inText;
    const own = mentionsIn(at);
    if (isName) own.inName = place;
    else own.count++;
    if (!isName && own.inHeading < 0 && place < (sections[at] as Section).headingEnd) own.inHeading = place;
    while ((next?.places[other] ?? Infinity) < place - SECTIONS.reach - (next?.length ?? 0)) other++;
    own.isNearNext ||= (next?.places[other] ?? Infinity) <= place + length + SECTIONS.reach;
  }
  for (const [at, { count }] of [...found]) {
    for (let { parent } = sections[at] as Section; parent >= 0; { parent } = sections[parent] as Section)
      mentionsIn(parent).below += count;
  }
  return found;
}

/** The query is all of the anchor's name or its end, or the opening of a definition. */
function isCalledSo(section: Section, own: (Mentions | undefined)[], units: Placed[]): boolean {
  const [first, last] = [units[0], units.at(-1)] as [Placed, Placed];
  const span = last.at + last.length - first.at;
  const standsAt = (field: 'inHeading' | 'inName', from: number) =>
    units.every((unit, at) => own[at]?.[field] === from + unit.at - first.at);
  if (standsAt('inName', section.nameEnd - span)) return true;
  return standsAt('inHeading', section.isDefinition ? section.start : section.headingEnd - span);
}

/** A section may win by what is under it. If it lacks a word that only one of those has, the reader is wanted there. */
function onlyHolderBelow(at: number, mentions: Map<number, Mentions> | undefined): number | undefined {
  if (!mentions?.get(at)?.below) return undefined;
  const holders = [...mentions].filter(([, { count, inName }]) => count > 0 || inName >= 0);
  return holders.length === 1 ? holders[0]?.[0] : undefined;
}

/** `at` counts the page's sections. It is 0 for the top of the page, also where no section has a word of the query. */
export function bestSection(
  { titleLength }: IndexEntry,
  details: Details,
  texts: Placed[][],
  corpus: Corpus,
  among?: Set<number>,
): { at: number; score: number } {
  const units = texts.flat();
  const sections = sectionsIn(details, titleLength);
  const best = { at: 0, score: 0 };
  if (sections.length === 0) return best;
  const mentions = units.map((unit, at) => mentionsOf(unit, units[at + 1], sections));
  const weights = units.map(({ pages }) => (pages > 0 ? idf(pages, corpus) : 0));
  const isAbove = (unit: number, parent: number): boolean =>
    parent >= 0 &&
    ((mentions[unit]?.get(parent)?.inHeading ?? -1) >= 0 || isAbove(unit, (sections[parent] as Section).parent));

  for (const at of new Set(mentions.flatMap((each) => [...each.keys()]))) {
    if (among && !among.has(at)) continue;
    const section = sections[at] as Section;
    const own = mentions.map((each) => each.get(at));
    const covered = units.reduce((sum, { length }, unit) => sum + ((own[unit]?.inHeading ?? -1) >= 0 ? length : 0), 0);
    const heading =
      SECTIONS.heading + (SECTIONS.cover * covered) / Math.max(section.headingEnd - section.start, covered, 1);
    const norm = SECTIONS.k1 * normOf((section.end - section.start) / SECTIONS.length, SECTIONS.b);
    const bonus =
      (isCalledSo(section, own, units) ? (section.isDefinition ? SECTIONS.defined : SECTIONS.exact) : 0) +
      (at === 0 ? SECTIONS.top : 0);
    let score = 0;
    weights.forEach((weight, unit) => {
      const { count = 0, below = 0, inHeading = -1, inName = -1, isNearNext = false } = own[unit] ?? {};
      const named = inHeading >= 0 || inName >= 0 ? heading : isAbove(unit, section.parent) ? SECTIONS.above : 0;
      const near = isNearNext ? SECTIONS.near * Math.min(weight, weights[unit + 1] ?? 0) : 0;
      const mentioned =
        (count * (SECTIONS.k1 + 1)) / (count + norm) + (SECTIONS.below * below) / (below + SECTIONS.belowK);
      score += weight * (mentioned + named + bonus) + near;
    });
    if (score > best.score || (score === best.score && at < best.at)) Object.assign(best, { at, score });
  }
  const rarest = weights.indexOf(Math.max(...weights));
  const inHeading = weights.filter((_, unit) => (mentions[unit]?.get(best.at)?.inHeading ?? -1) >= 0);
  if (inHeading.reduce((sum, weight) => sum + weight, 0) >= SECTIONS.stay * (weights[rarest] ?? 0)) return best;
  const holder = onlyHolderBelow(best.at, mentions[rarest]);
  return holder === undefined || (among && !among.has(holder)) ? best : { ...best, at: holder };
}
