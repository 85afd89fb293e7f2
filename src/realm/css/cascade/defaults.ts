// The browser's own style sheet, and properties' initial values.
import { getAttribute, hasAttribute } from '../../dom/tree/attributes.ts';
import { type DomElement, HTML_NS } from '../../dom/tree/nodes.ts';
import { inlineDeclarations } from './inline.ts';

const TAGS_BY_DISPLAY = {
  none: 'area base datalist head link meta noembed noframes noscript param rp script style template title',
  block:
    'address article aside blockquote body center dd details dialog dir div dl dt fieldset figcaption figure footer form ' +
    'frame frameset h1 h2 h3 h4 h5 h6 header hgroup hr html legend listing main menu nav ol optgroup option p pre search ' +
    'section summary ul xmp',
  'inline-block': 'button input marquee meter progress select textarea',
  'list-item': 'li',
  contents: 'slot',
  table: 'table',
  'table-caption': 'caption',
  'table-column-group': 'colgroup',
  'table-column': 'col',
  'table-header-group': 'thead',
  'table-row-group': 'tbody',
  'table-footer-group': 'tfoot',
  'table-row': 'tr',
  'table-cell': 'td th',
};

let displays: Map<string, string> | undefined;

export function defaultDisplay(element: DomElement): string {
  const { localName, namespace } = element;
  if (namespace !== HTML_NS) return /^(?:style|script|title|desc|defs)$/.test(localName) ? 'none' : 'inline';
  const isShut =
    localName === 'dialog'
      ? !hasAttribute(element, 'open')
      : localName === 'input' && getAttribute(element, 'type') === 'hidden';
  if (isShut || hasAttribute(element, 'hidden')) return 'none';
  displays ??= new Map(
    Object.entries(TAGS_BY_DISPLAY).flatMap(([display, tags]) => tags.split(' ').map((tag) => [tag, display])),
  );
  return displays.get(localName) ?? 'inline';
}

/** What the browser's sheet says of other properties that scripts ask about. */
export function defaultValue(element: DomElement, name: string): string | undefined {
  if (name === 'direction') return /^(?:ltr|rtl)$/i.exec(getAttribute(element, 'dir') ?? '')?.[0].toLowerCase();
  if (name === 'white-space') return element.localName === 'pre' ? 'pre' : undefined;
  return element.localName === 'body' && name.startsWith('margin-') ? '8px' : undefined;
}

/** Without regard to the page's style sheets. */
export const plainDisplay = (element: DomElement): string =>
  inlineDeclarations(element).get('display')?.value ?? defaultDisplay(element);

export const INHERITED =
  /^(?:--|color|cursor|direction|fill|font|letter-spacing|line-height|list-style|pointer-events|stroke|text-(?:align|indent|transform)|visibility|white-space|word-|writing-mode)/;

const INITIAL: [RegExp, string][] = [
  [/^--/, ''],
  [/^background-color$/, 'rgba(0, 0, 0, 0)'],
  [/^(?:border|outline).*color$/, 'currentcolor'],
  [/-timing-function$/, 'ease'],
  [/color$|^fill$/, 'rgb(0, 0, 0)'],
  [/-(?:duration|delay)$/, '0s'],
  [/^(?:margin|padding|text-indent|word-spacing|min-)|^(?:border|outline).*-(?:width|radius)$/, '0px'],
  [
    /^(?:width|height|top|right|bottom|left|inset|z-index|cursor|pointer-events|flex-basis|user-select|scroll-behavior|touch-action|clip|will-change|background-size|table-layout)$/,
    'auto',
  ],
  [/^(?:overflow(?:-[xy])?|visibility|(?:backface|content)-visibility)$/, 'visible'],
  [/opacity$|^(?:zoom|flex-shrink|animation-iteration-count)$/, '1'],
  [/^(?:flex-grow|order)$/, '0'],
  [
    /^(?:content|line-height|letter-spacing|white-space|font-style|font-variant|word-break|(?:.*-)?gap|(?:align|justify)-.*|color-scheme|overflow-wrap|container-type|mix-blend-mode|unicode-bidi)$/,
    'normal',
  ],
  [
    /^(?:transform|(?:backdrop-)?filter|clip-path|grid-template-.*|float|clear|perspective|translate|rotate|scale|contain|appearance|resize|stroke|animation(?:-name)?|max-.*|text-(?:transform|decoration.*))$|-(?:style|image|shadow)$/,
    'none',
  ],
];

const SINGLE: Record<string, string | undefined> = {
  display: 'inline',
  position: 'static',
  direction: 'ltr',
  transition: 'all',
  'transition-property': 'all',
  'box-sizing': 'content-box',
  'font-family': '"Times New Roman"',
  'font-size': '16px',
  'font-weight': '400',
  'flex-direction': 'row',
  'flex-wrap': 'nowrap',
  'text-align': 'start',
  'vertical-align': 'baseline',
  'writing-mode': 'horizontal-tb',
  'list-style-type': 'disc',
  'transform-origin': '50% 50%',
  'text-overflow': 'clip',
  'background-position': '0% 0%',
  'background-repeat': 'repeat',
  'border-collapse': 'separate',
  'object-fit': 'fill',
  'tab-size': '8',
};

export const initialValue = (name: string): string =>
  SINGLE[name] ?? INITIAL.find(([pattern]) => pattern.test(name))?.[1] ?? '';
