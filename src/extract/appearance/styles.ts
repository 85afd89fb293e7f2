// The little of CSS that changes what a text says: which elements are boxes of their own, and which are struck out.
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { attribute, classOf, type Element, ownText, parentOf } from '../tree.ts';

/** As bits. A `container` makes a box of each of its children. */
export const STYLE = { box: 1, block: 2, container: 4, struck: 8, raised: 16, lowered: 32 } as const;

const MAX_SHEET_LENGTH = 1_000_000;
const MAX_RULES_OF_A_NAME = 20;
const MAX_ANCESTORS = 8;

export function styleIn(declarations: string): number {
  const display = /(?:^|[;\s])display\s*:\s*([\w-]+)/i.exec(declarations)?.[1] ?? '';
  const shift = /vertical-align\s*:\s*(super|sub)\b/i.exec(declarations)?.[1];
  return (
    (/flex|grid/.test(display) ? STYLE.container : 0) |
    (/^(?:block|flex|grid|list-item|table|table-row)$/.test(display)
      ? STYLE.block
      : /^inline-|^table-cell/.test(display)
        ? STYLE.box
        : 0) |
    (/text-decoration(?:-line)?\s*:[^;:]*line-through/i.test(declarations) ? STYLE.struck : 0) |
    (shift ? (shift.length > 3 ? STYLE.raised : STYLE.lowered) : 0)
  );
}

/** Utility classes, as in Tailwind and Bootstrap, are named for their one declaration. */
function styleOfUtilities(names: string): number {
  const display = /(?:^|\s)(?:d-)?((?:inline-)?(?:flex|grid|block))(?:\s|$)/.exec(names)?.[1];
  return (
    (display ? styleIn(`display:${display}`) : 0) |
    (/(?:^|\s)(?:text-decoration-)?line-through(?:\s|$)/.test(names) ? STYLE.struck : 0)
  );
}

/** A tag, classes and an id, such as `span`, `.price` and `#total`. */
type Compound = string[];

interface Rule {
  subject: Compound;
  /** The compound before it, which some ancestor must match. */
  outer: Compound | undefined;
  style: number;
}

/** By the last name of each rule's subject. */
type Sheet = Map<string, Rule[]>;

function parseSheet(css: string): Sheet {
  const sheet: Sheet = new Map();
  for (const part of css.replace(/\/\*.*?(?:\*\/|$)/gs, '').split('}')) {
    const [declarations = '', selectors = ''] = /display|line-through|vertical-align/.test(part)
      ? part.split('{').reverse()
      : [];
    const style = declarations && styleIn(declarations);
    if (!style) continue;
    for (const selector of selectors.split(',')) {
      // States, attributes and siblings are beyond this reader.
      if (/[:[+~\\@]/.test(selector)) continue;
      const [subject, outer] = selector
        .trim()
        .split(/[\s>]+/)
        .reverse()
        .map((compound) => compound.match(/[.#]?[\w-]+/g) ?? []);
      const name = subject?.at(-1) ?? '*';
      const rules = sheet.get(name) ?? [];
      if (subject && (name !== '*' || outer) && rules.length < MAX_RULES_OF_A_NAME)
        sheet.set(name, [...rules, { subject, outer, style }]);
    }
  }
  return sheet;
}

/** A site's pages share their style sheets. */
const sheets = new LRUCache<string, Sheet>({
  max: 50,
  maxSize: 4 * MAX_SHEET_LENGTH,
  sizeCalculation: (_, css) => css.length + 1,
});

function namesOf(element: Element): string[] {
  const id = attribute(element, 'id');
  const classes = (classOf(element).match(/\S+/g) ?? []).slice(0, 30).map((name) => `.${name}`);
  return [element.tagName, '*', ...classes, ...(id ? [`#${id}`] : [])];
}

function hasAncestor(element: Element, compound: Compound): boolean {
  for (let [outer, up] = [parentOf(element), 0]; outer && up < MAX_ANCESTORS; outer = parentOf(outer), up++) {
    const names = namesOf(outer);
    if (compound.every((name) => names.includes(name))) return true;
  }
  return false;
}

/** What an engine has computed, from the comment that ends its snapshot: styles by `keyOf`. */
function computedIn(html: string): Map<string, number> {
  const start = html.endsWith('-->') ? html.lastIndexOf('<!--styles ') : -1;
  const lines = start < 0 ? [] : html.slice(start, -'-->'.length).split('\n').slice(1);
  return new Map(lines.map((line) => [line.slice(0, line.indexOf('\t')), styleIn(line.slice(line.indexOf('\t')))]));
}

const keyOf = (element: Element) =>
  `${classOf(parentOf(element) ?? element)}/${element.tagName}/${classOf(element)}`.replace(/[^\w/:-]+/g, ' ');

export interface Styles {
  of(element: Element): number;
  /** Whether any rule strikes out, raises or lowers, so that each element must be asked about. */
  hasMarks: boolean;
  /** Whether anything but an element's own attributes may give it a style. */
  hasRules: boolean;
}

/** Style sheets are parsed when they are first needed, and only the page's own `style` elements. */
export function stylesOf(styleElements: Element[], html: string): Styles {
  const computed = computedIn(html);
  const texts = styleElements
    .map(ownText)
    .filter((css) => css.length <= MAX_SHEET_LENGTH)
    .slice(0, 50);
  let parsed: Sheet[] | undefined;
  const ofRules = (element: Element) => {
    parsed ??= texts.map((css) => cached(sheets, css, parseSheet)).filter(({ size }) => size > 0);
    let style = 0;
    const names = parsed.length > 0 ? namesOf(element) : [];
    for (const sheet of parsed)
      for (const name of names)
        for (const rule of sheet.get(name) ?? [])
          if (
            rule.style & ~style &&
            rule.subject.every((part) => names.includes(part)) &&
            (!rule.outer || hasAncestor(element, rule.outer))
          )
            style |= rule.style;
    return style;
  };
  return {
    hasRules: computed.size > 0 || texts.some((css) => /display|line-through|vertical-align/.test(css)),
    hasMarks:
      [...computed.values()].some((style) => style & STYLE.struck) || texts.some((css) => css.includes('line-through')),
    of(element) {
      const [inline, names] = [attribute(element, 'style'), classOf(element)];
      const known = computed.size > 0 ? (computed.get(keyOf(element)) ?? 0) : 0;
      return known | ofRules(element) | (inline ? styleIn(inline) : 0) | (names ? styleOfUtilities(names) : 0);
    },
  };
}
