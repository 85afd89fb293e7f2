// What the HTML standard's tree construction (13.2.6) says of each element, as far as well-nested markup needs it.
import { html } from 'parse5';

/** Bits that tell what is open around a place, within the scope in which the standard looks for it. */
export const IN = {
  p: 1,
  li: 2,
  definition: 4,
  a: 8,
  nobr: 16,
  button: 32,
  form: 64,
  cell: 128,
  template: 256,
} as const;

/** The insertion mode. In well-nested markup, it follows from the current element. */
export type Mode = 'document' | 'html' | 'head' | 'noscript' | 'body' | 'table' | 'select' | 'foreign';

export interface NestingRule {
  name: string;
  /** It needs more than the fields below say, in a body. */
  isIrregular: boolean;
  /** The bits of `IN` that it sets and clears for its content, and those that it cannot stand in. */
  sets: number;
  clears: number;
  endsOpen: number;
  /** The mode of its content, if not that around it. */
  mode: Mode | undefined;
  isVoid: boolean;
  /** It holds only text, which ends where this matches. */
  textEnd: RegExp | undefined;
  hasReferences: boolean;
  skipsLineFeed: boolean;
  isHeading: boolean;
  isSpecial: boolean;
  isFormatting: boolean;
  boundsScope: boolean;
  /** Its end tag closes all that is still open in it. */
  isBlock: boolean;
  isOfHead: boolean;
  /** For a part of a table, the elements that it may stand in. The last is implied where it is missing. */
  tableParents: string[] | undefined;
}

const words = (list: string) => list.split(/\s+/);

const HEADINGS = words('h1 h2 h3 h4 h5 h6');
const BLOCKS =
  words(`address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer
  header hgroup main menu nav ol search section summary ul pre listing li dd dt`);
const ENDS_P = [...BLOCKS, ...HEADINGS, ...words('p form hr xmp')];
const VOID = words('area base basefont bgsound br col embed hr img input keygen link meta param source track wbr');
const RAW_TEXT = words('script style xmp iframe noembed noframes noscript title textarea');
const FORMATTING = words('a b big code em font i nobr s small strike strong tt u');
const MARKERS = words('applet caption marquee object td template th');
const OF_HEAD = words('base basefont bgsound link meta noframes noscript script style template title');
const IRREGULAR = words(`html head body frameset frame image plaintext table svg math option optgroup rb rp rt rtc`);

const SECTIONS = words('thead tfoot tbody');
const TABLE_PARENTS = new Map([
  ...words('caption colgroup thead tfoot tbody').map((name): [string, string[]] => [name, ['table']]),
  ['col', ['colgroup']],
  ['tr', SECTIONS],
  ['td', ['tr']],
  ['th', ['tr']],
]);
const MODES = new Map<string, Mode>([
  ...words('table colgroup thead tfoot tbody tr').map((name): [string, Mode] => [name, 'table']),
  ...words('body td th caption template').map((name): [string, Mode] => [name, 'body']),
  ['html', 'html'],
  ['head', 'head'],
  ['select', 'select'],
]);
const SETS = new Map<string, number>([
  ...Object.entries(IN).filter(([name]) => name !== 'definition' && name !== 'cell'),
  ...words('dd dt').map((name): [string, number] => [name, IN.definition]),
  ...words('td th caption').map((name): [string, number] => [name, IN.cell]),
]);

/** `name` is in lower case. */
export function nestingRuleOf(name: string): NestingRule {
  const isSpecial = html.SPECIAL_ELEMENTS[html.NS.HTML].has(html.getTagID(name));
  const isMarker = MARKERS.includes(name);
  const boundsScope = isMarker || name === 'table';
  const sets = SETS.get(name) ?? 0;
  return {
    name,
    isIrregular: IRREGULAR.includes(name) || TABLE_PARENTS.has(name) || HEADINGS.includes(name),
    sets,
    clears:
      (boundsScope ? IN.p | IN.button | IN.nobr : 0) |
      (name === 'button' ? IN.p : 0) |
      (isMarker ? IN.a : 0) |
      (name === 'table' || name === 'template' ? IN.cell : 0) |
      (isSpecial && name !== 'address' && name !== 'div' && name !== 'p' ? IN.li | IN.definition : 0),
    endsOpen: (ENDS_P.includes(name) ? IN.p : 0) | (sets & ~(IN.cell | IN.template)),
    mode: MODES.get(name),
    isVoid: VOID.includes(name),
    textEnd: RAW_TEXT.includes(name) ? new RegExp(`</${name}[ \\t\\n\\f/>]`, 'gi') : undefined,
    hasReferences: name === 'title' || name === 'textarea',
    skipsLineFeed: name === 'pre' || name === 'listing' || name === 'textarea',
    isHeading: HEADINGS.includes(name),
    isSpecial,
    isFormatting: FORMATTING.includes(name),
    boundsScope,
    isBlock: BLOCKS.includes(name) || name === 'button',
    isOfHead: OF_HEAD.includes(name),
    tableParents: TABLE_PARENTS.get(name),
  };
}
