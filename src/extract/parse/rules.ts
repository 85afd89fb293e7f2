// Where a start tag does no more than open its element (HTML, 13.2.6.4). Anywhere else it is left to parse5.

/** A context is one of these places, any of the marks below, and a count of formatting elements. */
export const PLACE = {
  start: 1 << 0,
  beforeHtml: 1 << 1,
  beforeHead: 1 << 2,
  head: 1 << 3,
  afterHead: 1 << 4,
  body: 1 << 5,
  cell: 1 << 6,
  caption: 1 << 7,
  table: 1 << 8,
  columns: 1 << 9,
  rows: 1 << 10,
  row: 1 << 11,
} as const;
export const ANY_PLACE = (1 << 12) - 1;
export const FLOW = PLACE.body | PLACE.cell | PLACE.caption;
export const BEFORE_HTML = PLACE.start | PLACE.beforeHtml;

/** Each says that an element may be open which a tag would close. To set one needlessly only costs time. */
export const OPEN = { p: 1 << 12, a: 1 << 13, li: 1 << 14, dd: 1 << 15, button: 1 << 16, heading: 1 << 17 } as const;

/** Of four formatting elements that are alike, the standard forgets the first. The count starts at one. */
export const FORMATTING = 1 << 18;
const THREE_FORMATTING = 4 * FORMATTING;

export interface Rule {
  places: number;
  barredBy: number;
  /** The context inside the element is what it keeps of that outside, with what it sets and then adds. */
  keeps: number;
  sets: number;
  adds: number;
  content: 'nodes' | 'none' | 'raw' | 'text' | 'preformatted';
}

const rule = (changes: Partial<Rule> = {}): Rule => ({
  places: FLOW,
  barredBy: 0,
  keeps: ~OPEN.heading,
  sets: 0,
  adds: 0,
  content: 'nodes',
  ...changes,
});

const block = (changes?: Partial<Rule>) => rule({ barredBy: OPEN.p, ...changes });
const item = (mark: number) => block({ barredBy: OPEN.p | mark, sets: mark });
const leadsTo = (places: number, sets: number) => rule({ places, keeps: 0, sets: sets | FORMATTING });
const anywhere = (content: Rule['content']) => rule({ places: FLOW | PLACE.head, content });

const RULES: [names: string, Rule][] = [
  ['html', leadsTo(BEFORE_HTML, PLACE.beforeHead)],
  ['head', leadsTo(PLACE.beforeHead, PLACE.head)],
  ['body', leadsTo(PLACE.afterHead, PLACE.body)],
  ['base link meta', anywhere('none')],
  ['script style', anywhere('raw')],
  ['title', anywhere('text')],
  [
    `address article aside blockquote center details dialog dir div fieldset figcaption figure footer header hgroup main
    menu nav search section summary`,
    block(),
  ],
  ['dl ol ul', block({ keeps: ~(OPEN.heading | OPEN.li | OPEN.dd) })],
  ['p', block({ sets: OPEN.p })],
  ['pre listing', block({ content: 'preformatted' })],
  ['hr', block({ content: 'none' })],
  ['h1 h2 h3 h4 h5 h6', item(OPEN.heading)],
  ['li', item(OPEN.li)],
  ['dd dt', item(OPEN.dd)],
  ['a', rule({ barredBy: OPEN.a | THREE_FORMATTING, sets: OPEN.a, adds: FORMATTING })],
  ['b big code em font i s small strike strong tt u', rule({ barredBy: THREE_FORMATTING, adds: FORMATTING })],
  ['button', rule({ barredBy: OPEN.button, sets: OPEN.button })],
  ['area br embed img input keygen param source track wbr', rule({ content: 'none' })],
  ['table', { ...leadsTo(FLOW, PLACE.table), barredBy: OPEN.p }],
  ['caption', leadsTo(PLACE.table, PLACE.caption)],
  ['colgroup', leadsTo(PLACE.table, PLACE.columns)],
  ['col', rule({ places: PLACE.columns, content: 'none' })],
  ['tbody tfoot thead', leadsTo(PLACE.table, PLACE.rows)],
  ['tr', leadsTo(PLACE.rows, PLACE.row)],
  ['td th', leadsTo(PLACE.row, PLACE.cell)],
  [
    `applet basefont bgsound form frame frameset iframe image marquee math nobr noembed noframes noscript object optgroup
    option plaintext rb rp rt rtc select svg template textarea xmp`,
    rule({ places: 0 }),
  ],
];

const BY_NAME = new Map(RULES.flatMap(([names, shared]) => names.split(/\s+/).map((name) => [name, shared])));
const ORDINARY = rule();

export const ruleFor = (tagName: string): Rule => BY_NAME.get(tagName) ?? ORDINARY;
