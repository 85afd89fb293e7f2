// Turns the rules that an engine noted in attributes into `<style>` elements.
import { defaultTreeAdapter as adapter, html, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { adoptedSheets, SCRIPTED_STYLES } from '../../core/resource.ts';
import { attribute, childNamed, setValue } from './tree.ts';

/** In characters. Each of a thousand components may adopt the same large sheet. */
const MAX_ADOPTED_LENGTH = 30_000_000;

function withText(style: Tree.Element, css: string): Tree.Element {
  style.childNodes = [];
  adapter.insertText(style, css.replace(/<(?=\/style)/gi, '<\\'));
  return style;
}

const newStyle = (css: string) => withText(adapter.createElement('style', html.NS.HTML, []), css);

/** Adopted sheets come after all the others of their tree. */
function treeOf(host: Tree.Element): Tree.ParentNode | undefined {
  if (host.tagName === 'html') return childNamed(host, 'body');
  const shadow = childNamed(host, 'template');
  return shadow && 'content' in shadow ? (shadow as Tree.Template).content : undefined;
}

export function writeScriptedStyles(root: Tree.ParentNode): void {
  const texts = new Map<unknown, string>();
  let room = MAX_ADOPTED_LENGTH;

  function visit(parent: Tree.ParentNode): void {
    parent.childNodes = parent.childNodes.flatMap((node) => {
      if (!adapter.isElementNode(node)) return node;
      const [rules, adopted] = [SCRIPTED_STYLES.rules, SCRIPTED_STYLES.adopted].map((name) => attribute(node, name));
      if (rules !== undefined) setValue(node, SCRIPTED_STYLES.rules);
      if (adopted !== undefined) setValue(node, SCRIPTED_STYLES.adopted);
      const sheets = adopted === undefined ? [] : adoptedSheets(adopted, texts);
      visit('content' in node ? (node as Tree.Template).content : node);
      for (const css of sheets) {
        room -= css.length;
        const tree = room >= 0 && treeOf(node);
        if (tree) tree.childNodes = [...tree.childNodes, newStyle(css)];
      }
      if (rules !== undefined && node.tagName === 'style') return withText(node, rules);
      return rules && node.tagName === 'link' ? [node, newStyle(rules)] : node;
    });
  }
  visit(root);
}
