// https://drafts.csswg.org/cssom/#css-rules
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, instantiate } from '../../idl/interface.ts';
import { itself, List, listMembers, liveList } from '../../idl/list.ts';
import { parseRules, Rule, type Sheet } from '../cascade/sheets.ts';
import { tidyMedia } from '../syntax/conditions.ts';
import { serializeDeclarations } from '../syntax/declarations.ts';
import { splitOnCommas } from '../syntax/scan.ts';
import { exposeSheet } from './sheet.ts';
import { exposeStyle } from './style.ts';

const self = own<Rule>;

/** By at-keyword: the interface, less `CSS` and `Rule`, and its `type`. */
const KINDS: Record<string, [name: string, type: number] | undefined> = {
  '': ['Style', 1],
  import: ['Import', 3],
  media: ['Media', 4],
  'font-face': ['FontFace', 5],
  page: ['Page', 6],
  keyframes: ['Keyframes', 7],
  keyframe: ['Keyframe', 8],
  supports: ['Supports', 12],
  container: ['Container', 0],
  layer: ['LayerBlock', 0],
};

const kindOf = (rule: Rule) => KINDS[rule.parent?.keyword === 'keyframes' ? 'keyframe' : rule.keyword] ?? ['', 0];

function exposeRule(rule: Rule | null): object | null {
  if (rule) rule.object ??= instantiate(`CSS${kindOf(rule)[0]}Rule`, rule);
  return rule?.object ?? null;
}

function textOf(rule: Rule): string {
  if (rule.body === null) return `${rule.prelude};`;
  if (/^(?:|font-face|page|property)$/.test(rule.keyword))
    return `${rule.prelude} { ${serializeDeclarations(rule.declarations)} }`.replace(/ {2}\}$/, ' }');
  return `${rule.prelude} {\n${rule.rules.map((inner) => `  ${textOf(inner)}\n`).join('')}}`;
}

type Holder = Sheet | Rule;

const sheetOf = (holder: Holder) => (holder instanceof Rule ? holder.sheet : holder);
const outOfRange = (index: number) => fail('IndexSizeError', `The index ${index} is out of range.`);
const lists = new WeakMap<Holder, object>();

export function insertRule(holder: Holder, text: string, index: number): number {
  if (index > holder.rules.length) outOfRange(index);
  const [rule, another] = parseRules(text, sheetOf(holder), holder instanceof Rule ? holder : null);
  if (!rule || another) fail('SyntaxError', `Failed to parse the rule '${text}'.`);
  const hasOnlyGrown = !(holder instanceof Rule) && index === holder.rules.length && !/@(?:layer|import)/i.test(text);
  rule.isInserted = true;
  holder.rules.splice(index, 0, rule);
  sheetOf(holder).changed({ hasOnlyGrown });
  return index;
}

/** Shared by sheets and the rules that hold others. */
export const holderMembers = {
  get cssRules() {
    const holder = own<Holder>(this);
    if (!lists.has(holder)) lists.set(holder, liveList('CSSRuleList', new List(() => holder.rules, exposeRule)));
    return lists.get(holder);
  },
  insertRule(text: unknown, index = 0) {
    return insertRule(own(this), `${text}`, index >>> 0);
  },
  deleteRule(index: number) {
    const holder = own<Holder>(this);
    if (holder.rules.splice(index >>> 0, 1).length === 0) outOfRange(index);
    sheetOf(holder).changed();
  },
};

define('CSSRuleList', () => ({ members: listMembers() }));

define('MediaList', () => ({
  mixins: [listMembers()],
  members: {
    get mediaText() {
      return own<List<string>>(this).read().join(', ');
    },
    toString() {
      return own<List<string>>(this).read().join(', ');
    },
  },
}));

export const mediaList = (text: string): object =>
  liveList('MediaList', new List(() => splitOnCommas(tidyMedia(text)).filter(Boolean), itself));

define('CSSRule', () => ({
  constants: {
    STYLE_RULE: 1,
    CHARSET_RULE: 2,
    IMPORT_RULE: 3,
    MEDIA_RULE: 4,
    FONT_FACE_RULE: 5,
    PAGE_RULE: 6,
    KEYFRAMES_RULE: 7,
    KEYFRAME_RULE: 8,
    NAMESPACE_RULE: 10,
    SUPPORTS_RULE: 12,
  },
  members: {
    get type() {
      return kindOf(self(this))[1];
    },
    get cssText() {
      return textOf(self(this));
    },
    get parentRule() {
      return exposeRule(self(this).parent);
    },
    get parentStyleSheet() {
      return exposeSheet(self(this).sheet);
    },
  },
}));

const styled = {
  get style() {
    const rule = self(this);
    return exposeStyle({
      declarations: () => rule.declarations,
      changed() {
        rule.isRestyled = true;
        rule.sheet.changed();
      },
    });
  },
};
const selecting = {
  get selectorText() {
    return self(this).prelude;
  },
  set selectorText(text: unknown) {
    self(this).prelude = `${text}`;
    self(this).sheet.changed();
  },
};
const named = {
  get name() {
    return self(this).condition;
  },
};
const conditional = {
  get conditionText() {
    return self(this).condition;
  },
};
const forMedia = {
  get media() {
    return mediaList(self(this).keyword === 'import' ? self(this).target[1] : self(this).condition);
  },
};
const importing = {
  get href() {
    return self(this).target[0];
  },
  get styleSheet() {
    return exposeSheet(self(this).imported);
  },
};

const appending = {
  appendRule(text: unknown) {
    insertRule(self(this), `${text}`, self(this).rules.length);
  },
};
const keyed = {
  get keyText() {
    return self(this).prelude.replace('from', '0%').replace('to', '100%');
  },
};

const INTERFACES: [name: string, parent: string, ...mixins: object[]][] = [
  ['Grouping', '', holderMembers],
  ['Condition', 'Grouping', conditional],
  ['Style', 'Grouping', styled, selecting],
  ['Page', '', styled, selecting],
  ['Import', '', importing, forMedia],
  ['Media', 'Condition', forMedia],
  ['Supports', 'Condition'],
  ['Container', 'Condition'],
  ['LayerBlock', 'Grouping', named],
  ['FontFace', '', styled],
  ['Keyframes', 'Grouping', named, appending],
  ['Keyframe', '', styled, keyed],
];

for (const [name, parent, ...mixins] of INTERFACES)
  define(`CSS${name}Rule`, () => ({ parent: `CSS${parent}Rule`, mixins }));
