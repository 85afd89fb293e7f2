// Finds the rules that match an element.
import { type DomElement, type DomNode, peek } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { rootOf } from '../../dom/tree/walk.ts';
import { recordOf } from '../../idl/binding.ts';
import { matchesSelector, type Selector } from '../selectors/match.ts';
import { parseSelectors } from '../selectors/parse.ts';
import { matchesMedia } from '../syntax/conditions.ts';
import { splitOnCommas } from '../syntax/scan.ts';
import { activeRules } from './active.ts';
import { ancestryOf } from './ancestry.ts';
import { classNeededAbove, keysOfElement, keysOfSelector } from './keys.ts';
import { adopted, type Rule, Sheet, sheetsIn } from './sheets.ts';

interface IndexedSelector {
  rule: Rule;
  order: number;
  layer: number;
  text: string;
  /** Parsed when an element first has its name. Null if invalid. */
  selector: Selector | null | undefined;
  classAbove: string;
  isUnsteady: boolean;
}

export interface Match {
  rule: Rule;
  layer: number;
  rank: number;
}

const PSEUDO_ELEMENT = /[^\\](?:::[\w-]+|:before|:after)\s*$/;

type Index = Map<string, IndexedSelector[]>;

/** `rules` counts those at the top of the sheet that are filed, and `active` all that came of them. */
const indexes = new WeakMap<Sheet, { rewrites: number; rules: number; active: number; index: Index }>();

function indexOf(sheet: Sheet): Index {
  let known = indexes.get(sheet);
  if (known?.rewrites !== sheet.rewrites) {
    known = { rewrites: sheet.rewrites, rules: 0, active: 0, index: new Map() };
    indexes.set(sheet, known);
  }
  const { index } = known;
  if (known.rules === sheet.rules.length) return index;
  for (const { rule, selectors, layer } of activeRules(sheet.rules.slice(known.rules))) {
    const order = known.active++;
    for (const text of selectors.includes(',') ? splitOnCommas(selectors) : [selectors]) {
      const entry = { rule, order, layer, text, selector: undefined, classAbove: '', isUnsteady: false };
      // Those for a pseudo-element are filed apart, since few pages ask about one.
      const prefix = PSEUDO_ELEMENT.test(text) ? ':' : '';
      for (const key of keysOfSelector(text))
        if (!index.get(prefix + key)?.push(entry)) index.set(prefix + key, [entry]);
    }
  }
  known.rules = sheet.rules.length;
  return index;
}

function applyingIn(root: DomNode): Sheet[] {
  const extra = (peek(root, adopted) ?? []).map(recordOf).filter((sheet) => sheet instanceof Sheet);
  return [...sheetsIn(root), ...extra].filter(
    (sheet) => !sheet.disabled && (sheet.media === '' || matchesMedia(sheet.media)),
  );
}

/** What a selector says of an element's siblings, children or state may change while its ancestry stands. */
const UNSTEADY = /[+~]|\[style|(?<!:):(?!:|(?:is|where|not|root|host|hover|active|visited|before|after)(?![\w-]))/;

interface Candidate {
  selector: Selector;
  root: DomNode;
  match: Match;
  isUnsteady: boolean;
}

/** The rules that match the elements of one kin, or one of their pseudo-elements, and those that might come to. */
export interface Candidates {
  all: Candidate[];
  unsteady: Candidate[];
  sheets: number;
}

export interface Matching {
  candidates: Candidates;
  /** Which of the unsteady ones match. */
  matched: Candidate[];
  matches: Match[];
  checkedAt: number;
}

const NO_ENTRIES: IndexedSelector[] = [];

function candidatesIn(root: DomNode, element: DomElement, pseudoElement: string | null, keys: string[]): Candidate[] {
  const classesAbove = element.ancestry?.above?.classes ?? '';
  const found: Candidate[] = [];
  const filed = pseudoElement === null ? keys : [...keys, ...keys.map((key) => `:${key}`)];
  applyingIn(root).forEach((sheet, position) => {
    const index = indexOf(sheet);
    for (const key of filed) {
      for (const entry of index.get(key) ?? NO_ENTRIES) {
        if (entry.selector === undefined) {
          entry.selector = parseSelectors(entry.text)?.[0] ?? null;
          entry.classAbove = entry.selector ? classNeededAbove(entry.selector) : '';
          entry.isUnsteady = UNSTEADY.test(entry.text.replace(/\\./g, ''));
        }
        const { selector, rule, order, layer, isUnsteady } = entry;
        if (selector?.pseudoElement !== pseudoElement || !classesAbove.includes(entry.classAbove)) continue;
        if (root === element.shadow && !selector.subject.isHost) continue;
        if (!isUnsteady && !matchesSelector(element, selector, root)) continue;
        const rank = (selector.specificity * 2 ** 10 + position) * 2 ** 18 + order;
        found.push({ selector, root, match: { rule, layer, rank }, isUnsteady });
      }
    }
  });
  return found.sort((a, b) => a.match.layer - b.match.layer || a.match.rank - b.match.rank);
}

function findCandidates(element: DomElement, pseudoElement: string | null): Candidates {
  const outer = candidatesIn(rootOf(element), element, pseudoElement, keysOfElement(element));
  const all = element.shadow ? [...candidatesIn(element.shadow, element, pseudoElement, ['']), ...outer] : outer;
  return { all, unsteady: all.filter((each) => each.isUnsteady), sheets: versions.sheets };
}

/** The weakest first. It is the same array for as long as it has the same rules. */
export function matchingRules(element: DomElement, pseudoElement: string | null): Match[] {
  const { matchings, kin } = ancestryOf(element);
  const known = matchings.get(pseudoElement);
  if (known?.checkedAt === versions.matching) return known.matches;
  let candidates = kin.candidates.get(pseudoElement);
  if (candidates?.sheets !== versions.sheets) {
    candidates = findCandidates(element, pseudoElement);
    kin.candidates.set(pseudoElement, candidates);
  }
  const matched = candidates.unsteady.filter(({ selector, root }) => matchesSelector(element, selector, root));
  const isSame =
    known?.candidates === candidates &&
    known.matched.length === matched.length &&
    matched.every((each, at) => each === known.matched[at]);
  const matches = isSame
    ? known.matches
    : candidates.all.filter((each) => !each.isUnsteady || matched.includes(each)).map((each) => each.match);
  matchings.set(pseudoElement, { candidates, matched, matches, checkedAt: versions.matching });
  return matches;
}
