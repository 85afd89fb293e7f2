// Carries out the operations that the parsers outside the realm send.
import {
  type Attribute,
  CDATA,
  COMMENT,
  type DomElement,
  type DomNode,
  getAttribute,
  HTML_NS,
  insertParsed,
  insertParsedTemplate,
  insertParsedText,
  newDoctype,
  newElement,
  newInstruction,
  newText,
  removeNode,
  setAttribute,
  templateContent,
} from '../dom/index.ts';
import { NAMESPACES, OP } from '../host.ts';

const parseJson = JSON.parse;

export class TreeBuilder {
  /** Why the XML was not well-formed. */
  fault: string | undefined;
  readonly #root: DomNode;
  readonly #nodes: DomNode[];
  /** Where each template's children go. Only a page's own markup may declare shadow roots. */
  readonly #contents: Map<number, DomNode> | null;

  constructor(root: DomNode, declaresShadows = false) {
    this.#root = root;
    this.#nodes = [root];
    this.#contents = declaresShadows ? new Map() : null;
  }

  #parent(id: number): DomNode {
    if (id >= 0) return this.#nodes[id] as DomNode;
    return this.#contents?.get(-id) ?? templateContent(this.#nodes[-id] as DomElement);
  }

  #element(name: string, space: number | string | null, attributes: Attribute[]): DomElement {
    const fromHtml = typeof space === 'number';
    const colon = fromHtml ? -1 : name.indexOf(':');
    const namespace = fromHtml ? (NAMESPACES[space] as string) : space;
    const element = newElement(this.#root.document, colon < 0 ? name : name.slice(colon + 1), namespace, attributes);
    if (colon >= 0) element.prefix = name.slice(0, colon);
    if (element.localName === 'script') element.alreadyStarted = true;
    return element;
  }

  /** Returns the scripts whose end tags were met. */
  apply(json: string): DomElement[] {
    // The operands' types are fixed by each code: see OP.
    const operations: never[] = parseJson(json);
    const nodes = this.#nodes;
    const { document } = this.#root;
    const scripts: DomElement[] = [];
    for (let at = 0; at < operations.length; ) {
      const code: number = operations[at] as never;
      const a = operations[at + 1] as never;
      const b = operations[at + 2] as never;
      let length = 3;
      switch (code) {
        case OP.element:
          nodes.push(this.#element(a, b, operations[at + 3] as never));
          length = 4;
          break;
        case OP.append: {
          const node = nodes[b] as DomElement;
          if (this.#contents && node.localName === 'template' && node.namespace === HTML_NS && !this.#contents.has(b)) {
            this.#contents.set(b, insertParsedTemplate(this.#parent(a), node));
          } else insertParsed(this.#parent(a), node);
          break;
        }
        case OP.text:
          insertParsedText(this.#parent(a), b);
          break;
        case OP.insertBefore:
        case OP.textBefore: {
          const sibling = nodes[a] as DomNode;
          if (!sibling.parent) break;
          if (code === OP.textBefore) insertParsedText(sibling.parent, b, sibling);
          else insertParsed(sibling.parent, nodes[b] as DomNode, sibling);
          break;
        }
        case OP.comment:
        case OP.cdata:
          nodes.push(newText(document, a, code === OP.cdata ? CDATA : COMMENT));
          length = 2;
          break;
        case OP.instruction:
          nodes.push(newInstruction(document, a, b));
          break;
        case OP.remove:
          if (nodes[a]?.parent) removeNode(nodes[a] as DomNode);
          length = 2;
          break;
        case OP.moveChildren:
          for (const from = nodes[a] as DomNode; from.first; ) insertParsed(nodes[b] as DomNode, from.first);
          break;
        case OP.addAttributes:
          for (const { name, value } of b as Attribute[]) {
            if (getAttribute(nodes[a] as DomElement, name) === null) setAttribute(nodes[a] as DomElement, name, value);
          }
          break;
        case OP.doctype:
          insertParsed(this.#root, newDoctype(document, a, b, operations[at + 3]));
          length = 4;
          break;
        case OP.quirks:
          document.quirks = true;
          length = 1;
          break;
        case OP.script:
          scripts.push(nodes[a] as DomElement);
          length = 2;
          break;
        default:
          this.fault = a;
          length = 2;
      }
      at += length;
    }
    return scripts;
  }
}
