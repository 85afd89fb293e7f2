// The properties that a style object knows. Libraries test for features by asking whether it has one.
const KNOWN =
  ' accent-color align-content align-items align-self alignment-baseline all anchor-name animation animation-composition' +
  ' animation-delay animation-direction animation-duration animation-fill-mode animation-iteration-count animation-name' +
  ' animation-play-state animation-timeline animation-timing-function appearance aspect-ratio backdrop-filter' +
  ' backface-visibility background background-attachment background-blend-mode background-clip background-color' +
  ' background-image background-origin background-position background-position-x background-position-y' +
  ' background-repeat background-size baseline-shift block-size border-collapse border-image border-image-outset' +
  ' border-image-repeat border-image-slice border-image-source border-image-width border-radius border-spacing bottom' +
  ' box-align box-decoration-break box-direction box-flex box-orient box-pack box-shadow box-sizing break-after' +
  ' break-before break-inside caption-side caret-color clear clip clip-path clip-rule color color-scheme column-count' +
  ' column-fill column-gap column-rule column-span column-width columns contain contain-intrinsic-size container' +
  ' container-name container-type content content-visibility counter-increment counter-reset counter-set cursor cx cy d' +
  ' direction display dominant-baseline empty-cells field-sizing fill fill-opacity fill-rule filter flex flex-basis' +
  ' flex-direction flex-flow flex-grow flex-shrink flex-wrap float flood-color flood-opacity font font-display' +
  ' font-family font-feature-settings font-kerning font-size font-size-adjust font-smoothing font-stretch font-style' +
  ' font-variant font-variant-caps font-variant-ligatures font-variant-numeric font-variation-settings font-weight' +
  ' forced-color-adjust gap grid grid-area grid-auto-columns grid-auto-flow grid-auto-rows grid-column grid-column-end' +
  ' grid-column-gap grid-column-start grid-gap grid-row grid-row-end grid-row-gap grid-row-start grid-template' +
  ' grid-template-areas grid-template-columns grid-template-rows height hyphens image-rendering inline-size isolation' +
  ' justify-content justify-items justify-self left letter-spacing line-break line-clamp line-height list-style' +
  ' list-style-image list-style-position list-style-type marker marker-end marker-mid marker-start mask mask-clip' +
  ' mask-composite mask-image mask-position mask-repeat mask-size max-block-size max-height max-inline-size max-width' +
  ' min-block-size min-height min-inline-size min-width mix-blend-mode object-fit object-position offset opacity order' +
  ' orphans outline outline-color outline-offset outline-style outline-width overflow overflow-anchor overflow-wrap' +
  ' overflow-x overflow-y overscroll-behavior overscroll-behavior-x overscroll-behavior-y page-break-after' +
  ' page-break-before page-break-inside paint-order perspective perspective-origin place-content place-items place-self' +
  ' pointer-events position position-anchor quotes r resize right rotate row-gap rx ry scale scroll-behavior' +
  ' scroll-snap-align scroll-snap-stop scroll-snap-type scrollbar-color scrollbar-gutter scrollbar-width shape-outside' +
  ' shape-rendering size speak src stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap' +
  ' stroke-linejoin stroke-miterlimit stroke-opacity stroke-width tab-size table-layout tap-highlight-color text-align' +
  ' text-align-last text-anchor text-decoration text-decoration-color text-decoration-line text-decoration-style' +
  ' text-decoration-thickness text-emphasis text-fill-color text-indent text-orientation text-overflow text-rendering' +
  ' text-shadow text-size-adjust text-stroke text-transform text-underline-offset text-wrap top touch-action transform' +
  ' transform-box transform-origin transform-style transition transition-behavior transition-delay transition-duration' +
  ' transition-property transition-timing-function translate unicode-bidi unicode-range user-drag user-select' +
  ' vector-effect vertical-align view-transition-name visibility white-space widows width will-change word-break' +
  ' scroll-timeline text-security text-wrap-mode word-spacing word-wrap writing-mode x y z-index zoom ';

const SIDE = '(?:-(?:top|right|bottom|left|(?:inline|block)(?:-start|-end)?))?';
const BY_SIDE = `^(?:(?:(?:scroll-)?(?:margin|padding)|inset)${SIDE}|border${SIDE}(?:-width|-style|-color)?|border-(?:top|bottom|start|end)-(?:left|right|start|end)-radius)$`;
const PREFIXABLE =
  /^-webkit-(?=align|animation|appearance|back|border-.*radius|box|clip-path|column|filter|flex|font-s|justify|line-clamp|mask|opacity|order|perspective|tap|text-[fs]|trans|user)/;

const SHORTHAND = /^(?:all|animation|background|flex|font|gap|outline|overflow|transition)$/;

/** The names in a computed style, which pages copy one by one. */
export function knownProperties(): string[] {
  const bySide = ['top', 'right', 'bottom', 'left'].flatMap((side) => [`margin-${side}`, `padding-${side}`]);
  return [...KNOWN.trim().split(' '), ...bySide].filter((name) => !SHORTHAND.test(name));
}

const names = new Map<string, string | null>();

/** The property that a key such as `fontSize`, `font-size` or `webkitTransform` names, or null if there is none. */
export function propertyNamed(key: string): string | null {
  let name = names.get(key);
  if (name === undefined) {
    const dashed =
      key === 'cssFloat'
        ? 'float'
        : key
            .replace(/^webkit(?=[A-Z])/, '-webkit')
            .replace(/[A-Z]/g, '-$&')
            .toLowerCase();
    const plain = dashed.replace(PREFIXABLE, '');
    const isKnown = /^[a-z-]+$/.test(plain) && (KNOWN.includes(` ${plain} `) || new RegExp(BY_SIDE).test(plain));
    const keepsPrefix =
      /^(?:box-[adfop]|font-smoothing|line-clamp|tap|text-fill|text-security|text-stroke|user-drag)/.test(plain);
    name = !isKnown ? null : keepsPrefix ? dashed : plain;
    names.set(key, name);
  }
  return name;
}

/** The same for a name as a style sheet spells it, which may be a custom property's. */
export const propertyInCss = (name: string): string | null =>
  name.startsWith('--') ? name : propertyNamed(name.toLowerCase());
