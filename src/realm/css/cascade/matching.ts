// Finds the rules that match an element.
import type { DomElement, DomNode } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { rootOf } from '../../dom/tree/walk.ts';
import { matchesSelector, type Selector } from '../selectors/match.ts';
import { parseSelectors } from '../selectors/parse.ts';
import { ancestryOf } from './ancestry.ts';
import { type IndexedSelector, indexOf, sheetsWith } from './filing.ts';
import { classNeededAbove, HOST, keysOfElement } from './keys.ts';
import type { Rule } from './sheets.ts';

export interface Match {
  rule: Rule;
  layer: number;
  specificity: number;
  /** By its sheet, and then by its place there. */
  order: number;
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
  sheetsWith(root, filed).forEach((sheet, position) => {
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
        const match = { rule, layer, specificity: selector.specificity, order: position * 2 ** 26 + order };
        found.push({ selector, root, match, isUnsteady });
      }
    }
  });
  return found.sort(
    ({ match: a }, { match: b }) => a.layer - b.layer || a.specificity - b.specificity || a.order - b.order,
  );
}

function findCandidates(element: DomElement, pseudoElement: string | null): Candidates {
  const outer = candidatesIn(rootOf(element), element, pseudoElement, keysOfElement(element));
  const all = element.shadow ? [...candidatesIn(element.shadow, element, pseudoElement, ['', HOST]), ...outer] : outer;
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
