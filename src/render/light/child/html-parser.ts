// parse5 runs out here, where it stays warm from page to page, and tells the realm what to build.

import { LRUCache } from 'lru-cache';
import { html, Parser, type Token, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';
import { NAMESPACES, OP } from '../../../realm/host.ts';
import { FRAGMENT_CACHE, MAX_SNIPPET_LENGTH, MAX_TREE_DEPTH, SNIPPET_CACHE } from '../limits.ts';

/** As much of a node as the parser needs to ask about later. */
interface Stub {
  id: number;
  name: string;
  namespace: html.NS;
  attributes: Token.Attribute[];
  parent: Stub | null;
  content: Stub | null;
}

type Stubs = TreeAdapterTypeMap<Stub, Stub, Stub, Stub, Stub, Stub, Stub, Stub, Stub, Stub>;

function stub(id: number, name = '', namespace = html.NS.HTML, attributes: Token.Attribute[] = []): Stub {
  return { id, name, namespace, attributes, parent: null, content: null };
}

const qualified = ({ prefix, name, value, namespace }: Token.Attribute) =>
  namespace ? { name: prefix ? `${prefix}:${name}` : name, value, namespace } : { name, value };

/** The part of a tree adapter that parsing uses, recording operations in place of building a tree. */
class Recorder {
  operations: unknown[] = [];
  mode = html.DOCUMENT_MODE.NO_QUIRKS;
  /** The fragment parser makes two elements of its own first, both of which stand for the root. */
  standIns = 0;
  #count = 0;
  #textEnd = -1;

  take(): string {
    const json = JSON.stringify(this.operations);
    this.operations = [];
    this.#textEnd = -1;
    return json;
  }

  createDocument = () => stub(0);
  createDocumentFragment = () => stub(0);

  createElement(name: string, namespace: html.NS, attributes: Token.Attribute[]): Stub {
    if (this.standIns-- > 0) return stub(0, name);
    const index = NAMESPACES.indexOf(namespace);
    this.operations.push(OP.element, name, index, index === 0 ? attributes : attributes.map(qualified));
    return stub(++this.#count, name, namespace, attributes);
  }

  createCommentNode(data: string): Stub {
    this.operations.push(OP.comment, data);
    return stub(++this.#count);
  }

  appendChild(parent: Stub, node: Stub): void {
    node.parent = parent;
    if (node.id !== 0) this.operations.push(OP.append, parent.id, node.id);
  }

  insertBefore(parent: Stub, node: Stub, sibling: Stub): void {
    node.parent = parent;
    this.operations.push(OP.insertBefore, sibling.id, node.id);
  }

  insertText(parent: Stub, data: string): void {
    const { operations } = this;
    const end = operations.length;
    if (end === this.#textEnd && operations[end - 2] === parent.id) operations[end - 1] += data;
    else this.#textEnd = operations.push(OP.text, parent.id, data);
  }

  insertTextBefore(_parent: Stub, data: string, sibling: Stub): void {
    this.operations.push(OP.textBefore, sibling.id, data);
  }

  detachNode(node: Stub): void {
    node.parent = null;
    this.operations.push(OP.remove, node.id);
  }

  adoptAttributes(element: Stub, attributes: Token.Attribute[]): void {
    if (element.id !== 0) this.operations.push(OP.addAttributes, element.id, attributes);
  }

  setTemplateContent(template: Stub, content: Stub): void {
    content.id = -template.id;
    template.content = content;
  }

  setDocumentType(_document: Stub, name: string, publicId: string, systemId: string): void {
    this.operations.push(OP.doctype, name, publicId, systemId);
  }

  setDocumentMode(_document: Stub, mode: html.DOCUMENT_MODE): void {
    this.mode = mode;
    if (mode === html.DOCUMENT_MODE.QUIRKS) this.operations.push(OP.quirks);
  }

  onItemPop(node: Stub): void {
    if (node.name === 'script' && node.namespace === html.NS.SVG) this.operations.push(OP.script, node.id);
  }

  getDocumentMode = () => this.mode;
  getTemplateContent = (template: Stub) => template.content;
  getParentNode = (node: Stub) => node.parent;
  getTagName = (node: Stub) => node.name;
  getNamespaceURI = (node: Stub) => node.namespace;
  getAttrList = (node: Stub) => node.attributes;
  getNodeSourceCodeLocation = () => undefined;
}

class RecordingParser extends Parser<Stubs> {
  override _adoptNodes(donor: Stub, recipient: Stub): void {
    (this.treeAdapter as unknown as Recorder).operations.push(OP.moveChildren, donor.id, recipient.id);
  }

  override _attachElementToTree(
    ...[element, location, place]: Parameters<Parser<Stubs>['_attachElementToTree']>
  ): void {
    const above = this.openElements.depth > MAX_TREE_DEPTH && !place.beforeElement && place.parent.parent;
    super._attachElementToTree(element, location, above ? { parent: above, beforeElement: null } : place);
  }
}

const asAdapter = (recorder: Recorder) => recorder as unknown as TreeAdapter<Stubs>;

/** Takes the next piece of markup, and returns the operations that it completes. */
export type DocumentParser = (markup: string, last: boolean) => string;

function startParser(scriptingEnabled: boolean): DocumentParser {
  const recorder = new Recorder();
  const parser = new RecordingParser({ treeAdapter: asAdapter(recorder), scriptingEnabled });
  parser.scriptHandler = (script) => recorder.operations.push(OP.script, script.id);
  return (markup, last) => {
    parser.tokenizer.write(markup, last);
    // A script can read back the text that it has just written.
    if (!last) parser.tokenizer.flushCharacters();
    return recorder.take();
  };
}

/** What a piece of markup gave. `state` stands for a parser that has taken it, and all that came before it. */
type Parsed = { operations: string; state: number };

const snippets = new LRUCache<string, Parsed>(SNIPPET_CACHE);
/** Apart from those, so that one long piece does not push out a thousand short ones. */
const fragments = new LRUCache<string, Parsed>(FRAGMENT_CACHE);
let states = 0;

function remembered(key: string, parse: () => string, cache = snippets): Parsed {
  // Unlike `get`, it changes nothing, so a page that makes the stack overflow here cannot break the cache.
  let known = cache.peek(key);
  if (!known) {
    known = { operations: parse(), state: ++states };
    cache.set(key, known, { size: key.length + known.operations.length });
  }
  return known;
}

/** An app's pages share one short shell, so a parser starts only where a page departs from those before it. */
export function openParser(scriptingEnabled: boolean): DocumentParser {
  const unparsed: string[] = [];
  let parser: DocumentParser | undefined;
  let state: number | undefined = scriptingEnabled ? -1 : 0;
  let length = 0;
  return (markup, last) => {
    function parse(): string {
      parser ??= startParser(scriptingEnabled);
      for (const earlier of unparsed.splice(0).slice(0, -1)) parser(earlier, false);
      return parser(markup, last);
    }
    unparsed.push(markup);
    length += markup.length;
    if (state === undefined || length > MAX_SNIPPET_LENGTH) return parse();
    const key = `${state} ${last} ${markup}`;
    // A page can make the stack overflow in here. What its parser says after that must reach no other page.
    state = undefined;
    const known = remembered(key, parse);
    state = known.state;
    return known.operations;
  };
}

/** Libraries make each element from a snippet such as `<li class="item">`, and a parser is costly to start. */
export function parseFragment(markup: string, name: string, namespace: string, quirks: boolean): string {
  const parse = () => operationsOf(markup, name, namespace, quirks);
  const key = `${quirks} ${name.length} ${namespace.length} ${name}${namespace}${markup}`;
  return remembered(key, parse, markup.length > MAX_SNIPPET_LENGTH ? fragments : snippets).operations;
}

function operationsOf(markup: string, name: string, namespace: string, quirks: boolean): string {
  const recorder = new Recorder();
  recorder.standIns = 2;
  if (quirks) recorder.mode = html.DOCUMENT_MODE.QUIRKS;
  const context = stub(0, name, namespace as html.NS);
  RecordingParser.getFragmentParser<Stubs>(context, { treeAdapter: asAdapter(recorder) }).tokenizer.write(markup, true);
  return recorder.take();
}
