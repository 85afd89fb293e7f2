import { collapsedText, collapseSpaces, isBlock, isBox, printable, type Unshown } from '../display.ts';
import type { Resolve } from '../links.ts';
import { plainText } from '../text.ts';
import { attribute, type Element, isElement, type Node } from '../tree.ts';

export interface Context {
  resolve: Resolve;
  isUnshown: Unshown;
}

const MAY_BE_MARKUP = /[\\`*[\]<~_&]/;

/** A page's text stays text: nothing in it becomes markup or HTML. */
export const escapeText = (text: string): string =>
  MAY_BE_MARKUP.test(text)
    ? text.replace(/[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)/gu, '\\$&')
    : text;

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, least: number): string {
  if (!code.includes('`')) return '`'.repeat(least);
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Marks go inside the spaces at either end, or Markdown does not see them. */
function surround(content: string, before: string, after = before): string {
  const core = content.trim();
  if (!core) return content;
  if (core.length === content.length) return before + core + after;
  return `${/^\s/.test(content) ? ' ' : ''}${before}${core}${after}${/\s/.test(content.at(-1) ?? '') ? ' ' : ''}`;
}

const ENDS_DESTINATION = /[()\s\\<>]/g;

function destination(element: Element, name: string, { resolve }: Context): string | undefined {
  const href = attribute(element, name);
  const url = href === undefined ? undefined : resolve(href);
  if (!url || url.href.search(ENDS_DESTINATION) < 0) return url?.href;
  return url.href.replace(ENDS_DESTINATION, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

function inlineElement(element: Element, context: Context): string {
  const { tagName, childNodes } = element;
  switch (tagName) {
    case 'br':
      return '\n';
    case 'b':
    case 'strong':
      return surround(inline(childNodes, context), '**');
    case 'i':
    case 'em':
      return surround(inline(childNodes, context), '*');
    case 's':
    case 'del':
      return surround(inline(childNodes, context), '~~');
    case 'code':
    case 'kbd':
    case 'samp':
    case 'tt': {
      const code = collapseSpaces(plainText(element, context.isUnshown));
      const fence = fenceFor(code, 1);
      return fence.length > 1 ? surround(code, `${fence} `, ` ${fence}`) : surround(code, fence);
    }
    case 'a': {
      const href = destination(element, 'href', context);
      return href
        ? surround(inline(childNodes, context).replaceAll('\n', ' '), '[', `](${href})`)
        : inline(childNodes, context);
    }
    case 'img': {
      const source = destination(element, 'src', context);
      return source ? `![${escapeText(collapseSpaces(printable(attribute(element, 'alt') ?? '')))}](${source})` : '';
    }
    default:
      return isBlock(element) || isBox(element) ? ` ${inline(childNodes, context)} ` : inline(childNodes, context);
  }
}

export function inlineNode(node: Node, context: Context): string {
  if (isElement(node)) return inlineElement(node, context);
  const text = collapsedText(node);
  return text === ' ' ? text : escapeText(text);
}

export function inline(nodes: Node[], context: Context): string {
  let markdown = '';
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at] as Node;
    if (!isElement(node) || !context.isUnshown(node)) markdown += inlineNode(node, context);
  }
  return markdown;
}
