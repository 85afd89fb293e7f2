import { collapseSpaces, isBlock, isBox, type Unshown } from '../display.ts';
import type { Resolve } from '../links.ts';
import { plainText } from '../text.ts';
import { attribute, type Element, isElement, type Node, textOf } from '../tree.ts';

export interface Context {
  resolve: Resolve;
  isUnshown: Unshown;
}

/** A page's text stays text: nothing in it becomes markup or HTML. */
export const escapeText = (text: string): string =>
  text.replace(/[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)/gu, '\\$&');

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Marks go inside the spaces at either end, or Markdown does not see them. */
function surround(content: string, before: string, after = before): string {
  const core = content.trim();
  if (!core) return content;
  return `${/^\s/.test(content) ? ' ' : ''}${before}${core}${after}${/\s/.test(content.at(-1) ?? '') ? ' ' : ''}`;
}

function destination(element: Element, name: string, { resolve }: Context): string | undefined {
  const href = attribute(element, name);
  const url = href === undefined ? undefined : resolve(href);
  return url?.href.replace(/[()\s\\<>]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

function inlineElement(element: Element, context: Context): string {
  const content = () => inline(element.childNodes, context);
  switch (element.tagName) {
    case 'br':
      return '\n';
    case 'b':
    case 'strong':
      return surround(content(), '**');
    case 'i':
    case 'em':
      return surround(content(), '*');
    case 's':
    case 'del':
      return surround(content(), '~~');
    case 'code':
    case 'kbd':
    case 'samp':
    case 'tt': {
      const code = collapseSpaces(plainText(element, context.isUnshown));
      const [fence, pad] = [fenceFor(code, 1), code.includes('`') ? ' ' : ''];
      return surround(code, fence + pad, pad + fence);
    }
    case 'a': {
      const href = destination(element, 'href', context);
      return href ? surround(content().replaceAll('\n', ' '), '[', `](${href})`) : content();
    }
    case 'img': {
      const source = destination(element, 'src', context);
      return source ? `![${escapeText(collapseSpaces(attribute(element, 'alt') ?? ''))}](${source})` : '';
    }
    default:
      return isBlock(element) || isBox(element) ? ` ${content()} ` : content();
  }
}

export function inline(nodes: Node[], context: Context): string {
  let markdown = '';
  for (const node of nodes) {
    if (!isElement(node)) markdown += escapeText(collapseSpaces(textOf(node) ?? ''));
    else if (!context.isUnshown(node)) markdown += inlineElement(node, context);
  }
  return markdown;
}
