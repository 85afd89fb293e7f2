// https://w3c.github.io/DOM-Parsing/#xml-serialization
import { attributePrefix } from '../tree/names.ts';
import {
  CDATA,
  COMMENT,
  DOCTYPE,
  type DomDoctype,
  type DomElement,
  type DomInstruction,
  type DomNode,
  type DomText,
  HTML_NS,
  INSTRUCTION,
  isElement,
  qualifiedName,
  TEXT,
  XLINK_NS,
  XML_NS,
} from '../tree/nodes.ts';
import { contentOf } from '../tree/shadow.ts';
import { type Agenda, addChildren, escapeText, escapeValue, isVoid, toHtml, writeAll } from './html.ts';

/** Namespaces by prefix. The default one's is empty. */
type Scope = Map<string, string>;

const forXml = (escaped: string) => escaped.replaceAll('&nbsp;', '\xa0');
const pair = (name: string, value: string) =>
  ` ${name}="${forXml(escapeValue(value)).replace(/[\t\n\r]/g, (space) => `&#${space.charCodeAt(0)};`)}"`;

function startTag(element: DomElement, scope: Scope): string {
  const declare = (prefix: string, namespace: string) => {
    if ((scope.get(prefix) ?? '') === namespace) return '';
    scope.set(prefix, namespace);
    return pair(prefix ? `xmlns:${prefix}` : 'xmlns', namespace);
  };
  const ownDeclaration = element.prefix ? `xmlns:${element.prefix}` : 'xmlns';
  const declaresItself = element.attributes.some(({ name }) => name === ownDeclaration);
  for (const { name, value } of element.attributes) if (/^xmlns(?::|$)/.test(name)) scope.set(name.slice(6), value);
  let tag = `<${qualifiedName(element)}${declaresItself ? '' : declare(element.prefix ?? '', element.namespace ?? '')}`;
  for (const attribute of element.attributes) {
    const { name, namespace, value } = attribute;
    const prefix = attributePrefix(attribute);
    if (!namespace || name.startsWith('xmlns')) tag += pair(name, value);
    else if (prefix) tag += declare(prefix, namespace) + pair(name, value);
    else {
      const made = namespace === XLINK_NS ? 'xlink' : `ns${scope.size}`;
      tag += declare(made, namespace) + pair(`${made}:${name}`, value);
    }
  }
  return tag;
}

function leafXml(node: DomNode): string {
  const { data } = node as DomText;
  if (node.type === TEXT) return forXml(escapeText(data));
  if (node.type === CDATA) return `<![CDATA[${data}]]>`;
  if (node.type === COMMENT) return `<!--${data}-->`;
  if (node.type === INSTRUCTION) return `<?${(node as DomInstruction).target} ${data}?>`;
  if (node.type !== DOCTYPE) return '';
  const { name, publicId, systemId } = node as DomDoctype;
  return `<!DOCTYPE ${name}${publicId ? ` PUBLIC "${publicId}"` : systemId && ' SYSTEM'}${systemId && ` "${systemId}"`}>`;
}

export function toXml(root: DomNode, withRoot: boolean): string {
  const scopes = new Map<DomNode | null, Scope>();
  const start: Agenda = [];
  if (withRoot) start.push(root);
  else addChildren(start, root);
  return writeAll(start, (node, agenda) => {
    if (!isElement(node)) {
      addChildren(agenda, node);
      return leafXml(node);
    }
    const scope: Scope = new Map(scopes.get(node.parent) ?? [['xml', XML_NS]]);
    const content = contentOf(node);
    scopes.set(content, scope);
    const tag = startTag(node, scope);
    if (content.first === null && (node.namespace !== HTML_NS || isVoid(node)))
      return tag + (isVoid(node) ? ' />' : '/>');
    agenda.push(`</${qualifiedName(node)}>`);
    addChildren(agenda, content);
    return `${tag}>`;
  });
}

export const innerMarkup = (node: DomNode): string => (node.document.isHtml ? toHtml : toXml)(node, false);

/** Outer HTML, or XML in an XML document. */
export const serialize = (node: DomNode): string =>
  (node.document.isHtml ? toHtml : toXml)(node, node !== node.document);
