// The tree as the engine sees it. Pages never touch these records: they get objects that `wrap` makes on demand.
import type { Ancestry } from '../../css/cascade/ancestry.ts';
import type { Extent } from '../../css/geometry/extent.ts';
import type { Target } from '../../events/target.ts';
import { assign, setPrototypeOf } from '../../idl/binding.ts';
import type { CustomState } from '../custom/reactions.ts';
import type { Run } from './runs.ts';

export const HTML_NS = 'http://www.w3.org/1999/xhtml';
export const SVG_NS = 'http://www.w3.org/2000/svg';
export const MATHML_NS = 'http://www.w3.org/1998/Math/MathML';
export const XML_NS = 'http://www.w3.org/XML/1998/namespace';
export const XMLNS_NS = 'http://www.w3.org/2000/xmlns/';
export const XLINK_NS = 'http://www.w3.org/1999/xlink';

export const ELEMENT = 1;
export const ATTRIBUTE = 2;
export const TEXT = 3;
export const CDATA = 4;
export const INSTRUCTION = 7;
export const COMMENT = 8;
export const DOCUMENT = 9;
export const DOCTYPE = 10;
export const FRAGMENT = 11;

export interface Attribute {
  /** The qualified name, such as `xlink:href`. It has a prefix only if it has a namespace. */
  name: string;
  value: string;
  namespace?: string | undefined;
}

/**
 * Every page's context learns the shapes of objects anew, at each place that reads one. So the common kinds of node are
 * of this one class, and differ only in the fields that they fill.
 */
export class DomNode implements Target {
  object: Target['object'] = null;
  listeners: Target['listeners'] = null;
  readonly type: number;
  document: DomDocument;
  parent: DomNode | null = null;
  first: DomNode | null = null;
  last: DomNode | null = null;
  previous: DomNode | null = null;
  next: DomNode | null = null;
  connected = false;
  /** The children as an array, kept from when it is asked for until they change. */
  childList: DomNode[] | null = null;
  /** How much room the content takes, kept likewise. */
  extent: Extent | null = null;
  /** Where it stands among many siblings. Either all of them have one, or none has. */
  run: Run | null = null;
  /** Stands for its attributes and its ancestors' as they are now, and holds the styles that follow from them. */
  ancestry: Ancestry | null = null;
  /** What few nodes need, by the key of the module that keeps it: see `attachment` and `kept`. */
  attached: Map<object | string, unknown> | null = null;

  constructor(
    type: number,
    document: DomDocument,
    data?: string,
    name?: string,
    namespace?: string | null,
    attributes?: Attribute[],
  ) {
    this.type = type;
    this.document = document;
    const fields = this as unknown as Record<keyof (DomElement & DomText), unknown>;
    fields.data = data;
    fields.localName = name;
    fields.namespace = namespace;
    fields.attributes = attributes;
    fields.prefix = null;
    fields.shadow = null;
    fields.custom = null;
    fields.alreadyStarted = false;
  }
}

// A field that a node lacks must not be found among what a page adds to Object.prototype.
setPrototypeOf(DomNode.prototype, null);

export interface DomElement extends DomNode {
  readonly localName: string;
  readonly namespace: string | null;
  prefix: string | null;
  attributes: Attribute[];
  shadow: DomFragment | null;
  custom: CustomState | null;
  /** Of a script: it will not run (again). The parser sets this before inserting one that it runs itself. */
  alreadyStarted: boolean;
}

export const newElement = (
  document: DomDocument,
  localName: string,
  namespace: string | null,
  attributes: Attribute[] = [],
) => new DomNode(ELEMENT, document, undefined, localName, namespace, attributes) as DomElement;

/** Text, CDATA, a comment or a processing instruction. */
export interface DomText extends DomNode {
  data: string;
}

export const newText = (document: DomDocument, data: string, type = TEXT) =>
  new DomNode(type, document, data) as DomText;

export interface DomInstruction extends DomText {
  readonly target: string;
}

export const newInstruction = (document: DomDocument, target: string, data: string): DomInstruction =>
  assign(newText(document, data, INSTRUCTION), { target });

export interface DomDoctype extends DomNode {
  readonly name: string;
  readonly publicId: string;
  readonly systemId: string;
}

export const newDoctype = (document: DomDocument, name: string, publicId = '', systemId = ''): DomDoctype =>
  assign(new DomNode(DOCTYPE, document), { name, publicId, systemId });

export interface ShadowOptions {
  mode: 'open' | 'closed';
  delegatesFocus?: boolean;
  clonable?: boolean;
  serializable?: boolean;
  slotAssignment?: string;
  /** Made by the parser, so `attachShadow` may still claim it. */
  declarative?: boolean;
}

/** A document fragment, or a shadow root if it has a host. */
export interface DomFragment extends DomNode {
  host?: DomElement;
  options?: ShadowOptions;
}

export const newFragment = (document: DomDocument): DomFragment => new DomNode(FRAGMENT, document);

export class DomDocument extends DomNode {
  readonly contentType: string;
  readonly isHtml: boolean;
  url: string;
  /** The base of an `about:blank` or `srcdoc` document: its creator's. */
  inheritedBase: string | null = null;
  /** Only a document with a window loads resources, runs scripts and upgrades custom elements. */
  window: object | null = null;
  encoding = 'UTF-8';
  referrer = '';
  quirks = false;
  readyState: 'loading' | 'interactive' | 'complete' = 'complete';
  currentScript: DomElement | null = null;
  focused: DomElement | null = null;
  /** Connected elements, those in shadow trees too, in no order. */
  readonly ids = new Map<string, Set<DomElement>>();

  constructor(contentType = 'text/html', url = 'about:blank') {
    super(DOCUMENT, null as never);
    this.document = this;
    this.connected = true;
    this.contentType = contentType;
    this.isHtml = contentType === 'text/html';
    this.url = url;
  }
}

export const isElement = (node: DomNode): node is DomElement => node.type === ELEMENT;
export const isText = (node: DomNode): node is DomText => node.type === TEXT || node.type === CDATA;
export const isCharacterData = (node: DomNode): node is DomText => node.type >= TEXT && node.type <= COMMENT;
export const hostOf = (node: DomNode): DomElement | null =>
  node.type === FRAGMENT ? ((node as DomFragment).host ?? null) : null;

/** Whether this is the HTML element of that name. */
export const isTag = (node: DomNode | null, localName: string): boolean =>
  node !== null && (node as DomElement).localName === localName && (node as DomElement).namespace === HTML_NS;

export const qualifiedName = ({ prefix, localName }: DomElement): string =>
  prefix === null ? localName : `${prefix}:${localName}`;

/** Whether the element's names ignore case. */
export const isInHtml = (element: DomElement): boolean => element.namespace === HTML_NS && element.document.isHtml;

/** Returns a function that gives each node its own value, made on first use. */
export function attachment<Value, Owner extends DomNode = DomElement>(make: (node: Owner) => Value) {
  return function of(node: Owner): Value {
    node.attached ??= new Map();
    let value = node.attached.get(of) as Value | undefined;
    if (value === undefined) {
      value = make(node);
      node.attached.set(of, value);
    }
    return value;
  };
}

/** An attachment's value, if the node has one yet. */
export const peek = <Value>(node: DomNode, of: (node: never) => Value): Value | undefined =>
  node.attached?.get(of) as Value | undefined;
