// The tree as the engine sees it. Pages never touch these records: they get objects that `wrap` makes on demand.
import { Target } from '../../events/target.ts';
import type { CustomState } from '../custom/reactions.ts';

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

export class DomNode extends Target {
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
  extent: { height: number; characters: number } | null = null;
  /** What few nodes need, by the key of the module that keeps it: see `attachment`. */
  attached: Map<object, unknown> | null = null;

  constructor(type: number, document: DomDocument) {
    super();
    this.type = type;
    this.document = document;
  }
}

export class DomElement extends DomNode {
  readonly localName: string;
  readonly namespace: string | null;
  prefix: string | null = null;
  attributes: Attribute[];
  shadow: DomFragment | null = null;
  custom: CustomState | null = null;
  /** Of a script: it will not run (again). The parser sets this before inserting one that it runs itself. */
  alreadyStarted = false;

  constructor(document: DomDocument, localName: string, namespace: string | null, attributes: Attribute[] = []) {
    super(ELEMENT, document);
    this.localName = localName;
    this.namespace = namespace;
    this.attributes = attributes;
  }
}

/** Text, CDATA, a comment or a processing instruction. */
export class DomText extends DomNode {
  data: string;

  constructor(document: DomDocument, data: string, type = TEXT) {
    super(type, document);
    this.data = data;
  }
}

export class DomInstruction extends DomText {
  readonly target: string;

  constructor(document: DomDocument, target: string, data: string) {
    super(document, data, INSTRUCTION);
    this.target = target;
  }
}

export class DomDoctype extends DomNode {
  readonly name: string;
  readonly publicId: string;
  readonly systemId: string;

  constructor(document: DomDocument, name: string, publicId = '', systemId = '') {
    super(DOCTYPE, document);
    this.name = name;
    this.publicId = publicId;
    this.systemId = systemId;
  }
}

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
export class DomFragment extends DomNode {
  host: DomElement | null = null;
  options: ShadowOptions | null = null;

  constructor(document: DomDocument) {
    super(FRAGMENT, document);
  }
}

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
  node.type === FRAGMENT ? (node as DomFragment).host : null;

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
