// One property's value on one element, worked out when it is asked for.
import { type DomElement, hostOf } from '../../dom/tree/nodes.ts';
import { parentElement } from '../../dom/tree/walk.ts';
import { quantity } from '../syntax/conditions.ts';
import { type Declarations, deciding, declaredValue } from '../syntax/declarations.ts';
import { findOutside } from '../syntax/scan.ts';
import { joinParts, partsOf } from '../syntax/shorthands.ts';
import { tidyColor } from '../syntax/values.ts';
import { defaultDisplay, INHERITED, initialValue } from './defaults.ts';
import { inlineDeclarations } from './inline.ts';
import { matchingRules } from './matching.ts';

/** Bounds the `var()` references followed for one value, which may loop or multiply. */
const MAX_SUBSTITUTIONS = 64;

export const styleParent = (element: DomElement): DomElement | null =>
  parentElement(element) ?? (element.parent && hostOf(element.parent));

/** What the cascade gives, or nothing. */
export function cascadedValue(element: DomElement, name: string, pseudoElement: string | null = null): string {
  let winner: Declarations | undefined;
  let isImportant = false;
  function consider(declarations: Declarations) {
    const declaration = deciding(declarations, name);
    if (!declaration || (isImportant && !declaration.important)) return;
    winner = declarations;
    isImportant = declaration.important;
  }
  for (const match of matchingRules(element))
    if (match.pseudoElement === pseudoElement) consider(match.rule.declarations);
  if (pseudoElement === null) consider(inlineDeclarations(element));
  return winner ? declaredValue(winner, name) : '';
}

function specifiedValue(element: DomElement, name: string, pseudoElement: string | null): string {
  let pseudo = pseudoElement;
  for (let at: DomElement | null = element; at !== null; pseudo = null) {
    const value = cascadedValue(at, name, pseudo);
    const isUnset = value === '' || value === 'unset' || value.startsWith('revert');
    if (isUnset && name === 'display' && pseudo === null) return defaultDisplay(at);
    if (value === 'initial' || (isUnset && !INHERITED.test(name))) break;
    if (!isUnset && value !== 'inherit') return value;
    if (pseudo === null) at = styleParent(at);
  }
  return initialValue(name);
}

function substitute(element: DomElement, value: string): string {
  let text = value;
  for (let count = 0, start = text.indexOf('var('); start >= 0; start = text.indexOf('var(')) {
    if (count++ === MAX_SUBSTITUTIONS) return '';
    const end = findOutside(text, start + 4, ')');
    const [name = '', fallback = ''] = text.slice(start + 4, end).split(/,(.*)/s);
    text = text.slice(0, start) + (specifiedValue(element, name.trim(), null) || fallback.trim()) + text.slice(end + 1);
  }
  return text;
}

const NAMED: Record<string, string | undefined> = {
  black: '#000',
  white: '#fff',
  red: '#f00',
  green: '#008000',
  blue: '#00f',
  transparent: '#0000',
};

export function computedValue(element: DomElement, name: string, pseudoElement: string | null = null): string {
  if (!element.connected) return '';
  // Nothing moves, so no script is left waiting for the end of an animation.
  if (/^(?:animation|transition)(?:-name|-duration|-delay)?$/.test(name)) return initialValue(name);
  const parts = partsOf(name);
  if (parts) return joinParts(parts.map((part) => computedValue(element, part, pseudoElement)));
  const value = substitute(element, specifiedValue(element, name, pseudoElement)) || initialValue(name);
  if (name.startsWith('--')) return value;
  if (name.endsWith('color')) return tidyColor(NAMED[value] ?? value);
  if (name === 'font-weight') return value === 'bold' ? '700' : value === 'normal' ? '400' : value;
  if (name === 'font-size' && value.endsWith('%')) return `${Number.parseFloat(value) * 0.16}px`;
  if (name === 'line-height' && Number(value) > 0)
    return `${Number(value) * quantity(computedValue(element, 'font-size'))}px`;
  if (/^(?:margin|padding)-|^border.*width$/.test(name)) return `${quantity(value) || 0}px`;
  return /\d(?:r?em|pt|v[wh])$/.test(value) && !Number.isNaN(quantity(value)) ? `${quantity(value)}px` : value;
}
