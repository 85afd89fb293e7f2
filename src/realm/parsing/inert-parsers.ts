// Parsing that runs no scripts: innerHTML, DOMParser and XHR's documents.
import {
  DOMException,
  type DomDocument,
  type DomElement,
  type DomFragment,
  HTML_NS,
  insertParsed,
  insertParsedText,
  isPlainText,
  removeNode,
} from '../dom/index.ts';
import { host } from '../runtime/bridge.ts';
import { TreeBuilder } from './tree-builder.ts';

function parseXmlFragment(markup: string, context: DomElement, into: DomFragment): void {
  const declarations = new Map([['xmlns', context.prefix ? '' : (context.namespace ?? '')]]);
  for (let node: DomElement | null = context; node?.attributes; node = node.parent as DomElement | null) {
    for (const { name, value } of node.attributes) {
      if (name.startsWith('xmlns:') && !declarations.has(name)) declarations.set(name, value);
    }
  }
  const attributes = [...declarations].map(([name, value]) => ` ${name}="${value.replace(/"/g, '&quot;')}"`).join('');
  const builder = new TreeBuilder(into);
  builder.apply(host.parseXml(`<root${attributes}>${markup}</root>`));
  if (builder.fault) throw new DOMException(`The markup is not well-formed: ${builder.fault}`, 'SyntaxError');
  const root = into.first as DomElement;
  removeNode(root);
  while (root.first) insertParsed(into, root.first);
}

export function parseFragment(markup: string, context: DomElement, into: DomFragment): void {
  if (markup === '' && context.localName !== 'html') return;
  if (!context.document.isHtml) parseXmlFragment(markup, context, into);
  else if (isPlainText(markup, context)) insertParsedText(into, markup);
  else {
    const { localName, namespace, document } = context;
    new TreeBuilder(into).apply(host.parseFragment(markup, localName, namespace ?? HTML_NS, document.quirks));
  }
}

export function parseDocument(markup: string, into: DomDocument): void {
  while (into.first) removeNode(into.first);
  new TreeBuilder(into).apply(host.feedParser(host.openParser(false), markup, true));
}

export function parseXml(markup: string, into: DomDocument): string | undefined {
  const builder = new TreeBuilder(into);
  builder.apply(host.parseXml(markup));
  return builder.fault;
}
