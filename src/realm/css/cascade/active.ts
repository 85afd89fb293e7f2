// Flattens a sheet into the style rules that apply to the window.
import { isSupported, matchesMedia } from '../syntax/conditions.ts';
import { splitOnCommas } from '../syntax/scan.ts';
import type { Rule } from './sheets.ts';

/** How deep groups of rules and imports are followed. */
const MAX_RULE_DEPTH = 8;
/** Nesting can multiply a selector's length at each level. */
const MAX_NESTED_SELECTOR_LENGTH = 10_000;
const UNLAYERED = 2 ** 30;

export interface ActiveRule {
  rule: Rule;
  selectors: string;
  /** A later layer beats an earlier one. */
  layer: number;
}

const nestedIn = (outer: string, inner: string) =>
  splitOnCommas(inner)
    .map((each) => (each.includes('&') ? each : `& ${each}`).split('&').join(`:is(${outer})`))
    .join();

export function activeRules(topRules: Rule[]): ActiveRule[] {
  const active: ActiveRule[] = [];
  const layers: string[] = [];
  const layerNamed = (name: string) => (layers.includes(name) ? layers.indexOf(name) : layers.push(name) - 1);

  function visit(rule: Rule, depth: number, outer: string, outerLayer: number): void {
    const { keyword, prelude, body } = rule;
    if (depth > MAX_RULE_DEPTH || outer.length > MAX_NESTED_SELECTOR_LENGTH) return;
    if (keyword === 'import' && matchesMedia(rule.target[1]))
      for (const inner of rule.imported.rules) visit(inner, depth + MAX_RULE_DEPTH / 2, '', outerLayer);
    const applies =
      keyword === '' ||
      keyword === 'layer' ||
      (keyword === 'media' ? matchesMedia(rule.condition) : keyword === 'supports' && isSupported(rule.condition));
    if (!applies) return;
    const [layer = outerLayer] = keyword === 'layer' ? splitOnCommas(rule.condition).map(layerNamed) : [];
    const selectors = keyword !== '' ? outer : outer === '' ? prelude : nestedIn(outer, prelude);
    if (selectors !== '') active.push({ rule, selectors, layer });
    if (body?.includes('{')) for (const inner of rule.rules) visit(inner, depth + 1, selectors, layer);
  }

  for (const rule of topRules) visit(rule, 0, '', UNLAYERED);
  return active;
}
