// Where to look for an element's rules: each sheet's selectors by their keys, and each tree's sheets by the keys that they have.
import { attachment, type DomNode, peek } from '../../dom/tree/nodes.ts';
import { recordOf } from '../../idl/binding.ts';
import type { Selector } from '../selectors/match.ts';
import { matchesMedia } from '../syntax/conditions.ts';
import { splitOnCommas } from '../syntax/scan.ts';
import { activeRules } from './active.ts';
import { keysOfSelector } from './keys.ts';
import { adopted, type Rule, Sheet, sheetsIn, takeUnfiled } from './sheets.ts';

export interface IndexedSelector {
  rule: Rule;
  order: number;
  layer: number;
  text: string;
  /** Parsed when an element first has its name. Null if invalid. */
  selector: Selector | null | undefined;
  classAbove: string;
  isUnsteady: boolean;
}

type Index = Map<string, IndexedSelector[]>;

const PSEUDO_ELEMENT = /[^\\](?:::[\w-]+|:before|:after)\s*$/;

/** `rules` counts those at the top of the sheet that are filed, and `active` all that came of them. */
const indexes = new WeakMap<Sheet, { rewrites: number; rules: number; active: number; index: Index }>();

const directoryOf = attachment((_: DomNode) => new Map<string, Set<Sheet>>());

export function indexOf(sheet: Sheet): Index {
  let known = indexes.get(sheet);
  if (known?.rewrites !== sheet.rewrites) {
    unfile(sheet);
    known = { rewrites: sheet.rewrites, rules: 0, active: 0, index: new Map() };
    indexes.set(sheet, known);
    sheet.onRemoved = () => unfile(sheet);
  }
  const { index } = known;
  if (known.rules === sheet.rules.length) return index;
  const directory = sheet.root && directoryOf(sheet.root);
  for (const { rule, selectors, layer } of activeRules(sheet.rules.slice(known.rules))) {
    const order = known.active++;
    for (const text of selectors.includes(',') ? splitOnCommas(selectors) : [selectors]) {
      const entry = { rule, order, layer, text, selector: undefined, classAbove: '', isUnsteady: false };
      // Those for a pseudo-element are filed apart, since few pages ask about one.
      const prefix = PSEUDO_ELEMENT.test(text) ? ':' : '';
      for (const name of keysOfSelector(text)) {
        const key = prefix + name;
        if (index.get(key)?.push(entry)) continue;
        index.set(key, [entry]);
        if (directory && !directory.get(key)?.add(sheet)) directory.set(key, new Set([sheet]));
      }
    }
  }
  known.rules = sheet.rules.length;
  return index;
}

function unfile(sheet: Sheet): void {
  const directory = sheet.root && directoryOf(sheet.root);
  for (const key of indexes.get(sheet)?.index.keys() ?? []) directory?.get(key)?.delete(sheet);
}

const applies = (sheet: Sheet) => !sheet.disabled && (sheet.media === '' || matchesMedia(sheet.media));

/** The sheets of a tree that apply and may have one of the keys, in the order of the cascade. */
export function sheetsWith(root: DomNode, keys: string[]): Sheet[] {
  for (const sheet of takeUnfiled(root)) if (applies(sheet)) indexOf(sheet);
  const directory = directoryOf(root);
  const found = new Set<Sheet>();
  for (const key of keys) directory.get(key)?.forEach((sheet) => void found.add(sheet));
  const owned = found.size > 1 ? inOrder(found, sheetsIn(root)) : [...found];
  const extra = (peek(root, adopted) ?? []).map(recordOf).filter((sheet) => sheet instanceof Sheet);
  return [...owned, ...extra].filter(applies);
}

/** A few are found among many sooner by a native search for each than by a pass over all. */
function inOrder(some: Set<Sheet>, all: Sheet[]): Sheet[] {
  if (some.size * 8 > all.length) return all.filter((sheet) => some.has(sheet));
  const positions = [...some].map((sheet) => all.indexOf(sheet));
  return positions.sort((a, b) => a - b).map((at) => all[at] as Sheet);
}
