// Formulas that a page has only as MathJax or KaTeX drew them, with no source. The drawing still has their structure.
import { html } from 'parse5';
import { treeAdapter } from '../parse/nodes.ts';
import { attribute, classOf, type Element, find, isElement, type Node, textIn, walk } from '../tree.ts';
import { texOfMathml } from './mathml.ts';

function mathml(name: string, content: Element[] | string): Element {
  const element = treeAdapter.createElement(name, html.NS.MATHML, []) as Element;
  if (typeof content === 'string') treeAdapter.insertText(element, content);
  else element.childNodes = content;
  return element;
}

const NODE = /^mjx-(math|m(?:i|n|o|text|row|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|tr|td))$/;

const nameOf = (element: Element) => attribute(element, 'data-mml-node') ?? NODE.exec(element.tagName)?.[1];

/** Letters are drawn from Unicode's mathematical alphabets. */
function charactersIn(token: Element): string {
  let text = '';
  walk(token, (glyph) => {
    const code = Number.parseInt(attribute(glyph, 'data-c') ?? /mjx-c([\dA-F]+)/.exec(classOf(glyph))?.[1] ?? '', 16);
    if (code > 31 && code <= 0x10ffff) text += String.fromCodePoint(code);
  });
  return (text || textIn(token)).normalize('NFKC');
}

function nodesIn(parent: Element): Element[] {
  const nodes: Element[] = [];
  walk(parent, (element) => {
    const name = nameOf(element);
    // The sign of a root is drawn, and is no part of it. Limits are drawn as a `munder` within their `munderover`.
    if (element.tagName === 'mjx-surd') return false;
    if (!name || (element.tagName === 'mjx-munder' && parent.tagName === 'mjx-munderover')) return true;
    nodes.push(ofMathJax(element, name));
    return false;
  });
  return nodes;
}

/** Where the children of MathML stand among those of the drawing, if not in order. */
const ORDER: Record<string, number[]> = {
  msubsup: [0, 2, 1],
  'mjx-msubsup': [0, 2, 1],
  'mjx-munderover': [1, 2, 0],
  'mjx-mover': [1, 0],
  'mjx-mroot': [1, 0],
};

function ofMathJax(element: Element, name: string): Element {
  if (/^m(?:i|n|o|text)$/.test(name)) return mathml(name, charactersIn(element));
  const nodes = nodesIn(element);
  const isSvg = element.tagName === 'g';
  const key = isSvg ? name : element.tagName;
  if (isSvg && name === 'msqrt') nodes.pop();
  return mathml(name, Object.hasOwn(ORDER, key) ? (ORDER[key] ?? []).flatMap((at) => nodes[at] ?? []) : nodes);
}

export const texOfMathJax = (container: Element): string => texOfMathml(mathml('math', nodesIn(container)));

const hasClass = (element: Element, name: string) => ` ${classOf(element)} `.includes(` ${name} `);

/** KaTeX stacks the parts of a fraction or a script from the bottom up. */
export function texOfKatex(node: Node): string {
  if (!isElement(node)) return texOfMathml(mathml('mo', textIn(node).replaceAll('\u200b', '')));
  const stacked = () =>
    find(node, (inner) => hasClass(inner, 'vlist'))
      ?.childNodes.map(texOfKatex)
      .filter(Boolean) ?? [];
  if (hasClass(node, 'sqrt')) return `\\sqrt{${stacked().join('')}}`;
  if (!hasClass(node, 'mfrac') && !hasClass(node, 'msupsub')) return node.childNodes.map(texOfKatex).join('');
  const [low = '', high] = stacked();
  if (hasClass(node, 'mfrac')) return `\\frac{${high ?? ''}}{${low}}`;
  const reachesBelow = node.childNodes.some((inner) => isElement(inner) && hasClass(inner, 'vlist-t2'));
  return high === undefined ? `${reachesBelow ? '_' : '^'}{${low}}` : `_{${low}}^{${high}}`;
}
