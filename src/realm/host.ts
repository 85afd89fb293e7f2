// The bridge between a page's realm and the sandbox process around it. What passes is primitives, and objects that
// belong to the realm: never an object of the process's own. Structured values travel as JSON.

/** Bundles that are loaded only when a page touches what they hold. */
export const LIBRARIES = ['streams', 'indexeddb', 'xpath', 'explorer'] as const;

export interface PageSettings {
  url: string;
  encoding: string;
  contentType: string;
  referrer: string;
  userAgent: string;
  locale: string;
  waitFor?: string;
  keepsStyles?: boolean;
  localStorage?: [key: string, value: string][];
}

export interface RequestHead {
  url: string;
  method: string;
  headers: Record<string, string>;
  destination: 'script' | 'style' | 'data' | 'document' | 'worker' | 'socket';
  mode: 'cors' | 'no-cors' | 'same-origin';
  credentials: 'omit' | 'same-origin' | 'include';
  redirect: 'follow' | 'error' | 'manual';
}

export interface ResponseHead {
  type: 'basic' | 'cors' | 'opaque' | 'opaqueredirect';
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
  headers: Record<string, string>;
}

/**
 * What a parser asks of the tree, as one flat array: each code is followed by its operands. Nodes are numbered as they
 * are made, from 1; the root is 0, and a template's content is the template's number negated.
 */
export const OP = {
  /** name, namespace (an index into `NAMESPACES`, a string or null), attributes */
  element: 0,
  /** data */
  comment: 1,
  /** parent, node */
  append: 2,
  /** sibling, node */
  insertBefore: 3,
  /** parent, data */
  text: 4,
  /** sibling, data */
  textBefore: 5,
  /** node */
  remove: 6,
  /** from, to */
  moveChildren: 7,
  /** element, attributes that it takes unless it has them */
  addAttributes: 8,
  /** name, public id, system id */
  doctype: 9,
  quirks: 10,
  /** a script element whose end tag was seen */
  script: 11,
  /** data */
  cdata: 12,
  /** target, data */
  instruction: 13,
  /** why the XML is not well-formed */
  error: 14,
} as const;

export const NAMESPACES = [
  'http://www.w3.org/1999/xhtml',
  'http://www.w3.org/2000/svg',
  'http://www.w3.org/1998/Math/MathML',
];

/** A scope is a V8 context: the page's is 0, and frames and workers get their own. Sources and modules are handles. */
export interface Host {
  /** Runs the microtask queue until it is empty. */
  checkpoint(): void;
  /** Adds a scope, numbered in order, and returns its global object. */
  createScope(): object;
  /** The makings of `document.all`. */
  undetectable(): object | undefined;
  /** Evaluates a bundle, which gives a function that builds the library. */
  library(name: (typeof LIBRARIES)[number]): unknown;

  addSource(text: string): number;
  sourceText(source: number): string;
  /** Runs a classic script. What it throws goes to `Realm.uncaught`. */
  runScript(scope: number, source: number, url: string, inline: boolean): void;
  /** JSON: `{ module, specifiers }`, or `{ error }` for a syntax error. */
  compileModule(scope: number, source: number, url: string): string;
  /** `modules` is JSON: a handle for each of the module's specifiers. */
  setDependencies(module: number, modules: string): void;
  /** Links and evaluates, then settles the `import()` that has this ticket, or else calls `Realm.evaluated`. */
  evaluateModule(module: number, ticket: number): void;
  rejectImport(ticket: number, error: unknown): void;

  /** Parsers are handles too. All of these return operations as JSON. */
  openParser(scripting: boolean): number;
  feedParser(parser: number, markup: string, last: boolean): string;
  parseFragment(markup: string, contextName: string, contextNamespace: string, quirks: boolean): string;
  parseXml(markup: string): string;

  /** The parts of `URL_PARTS`, a line each, or nothing for an invalid URL. */
  parseUrl(input: string, base: string | undefined, encoding: string): string | undefined;
  /** The same URL in one piece. */
  resolveUrl(input: string, base: string, encoding: string): string | undefined;
  setUrlPart(href: string, part: string, value: string): string;

  /** `head` is a `RequestHead`. With `wait`, `Realm.respond` has been called by the time this returns. */
  request(id: number, head: string, body: Uint8Array | undefined, wait: boolean): void;
  abort(id: number): void;
  readCookies(): string;
  writeCookie(line: string): void;

  encode(text: string): Uint8Array;
  /** The WHATWG name for a label. */
  encodingName(label: string): string | undefined;
  /** As `TextDecoder` does; nothing if `fatal` and the bytes are malformed. */
  decode(bytes: Uint8Array, encoding: string, fatal: boolean, keepMark: boolean): string | undefined;
  /** By the byte order mark or `contentType`, or else as `fallback`; with no fallback, as a page is decoded. */
  decodeBody(bytes: Uint8Array, contentType: string, fallback?: string): string;
  toBase64(binary: string): string | undefined;
  fromBase64(text: string): string | undefined;
  randomBytes(length: number): Uint8Array;
  digest(algorithm: string, bytes: Uint8Array): Uint8Array;
  /** `format` is one of the Compression Standard's. Nothing comes of bytes that are corrupt or unpack to too many. */
  compress(format: string, bytes: Uint8Array, unpack: boolean): Uint8Array | undefined;
}

export const URL_PARTS = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;

/** What `Realm.step` found. */
export const STEP = { ran: 0, waiting: 1, settled: 2 } as const;

export interface Realm {
  /** `settings` is a `PageSettings`. */
  open(settings: string, html: string): void;
  /** The page is about to show another route, and gets the allowances of one that has just opened. */
  renew(referrer: string): void;
  /** Runs one task, if there is one. */
  step(): number;
  /** `head` is a `ResponseHead`, or nothing for a network error. Scripts and style sheets come as a source. */
  respond(id: number, head: string | undefined, body: Uint8Array | number | undefined): void;
  /** The page as HTML, or nothing if it has not been parsed to its end. */
  snapshot(): string;
  /** JSON: the page's URL, warnings, count of errors and missing APIs, and its navigations since the last report. */
  report(): string;
  /** An order for the explorer's script, and its answer. */
  ask(order: string): string;

  allocate(length: number): Uint8Array;
  createError(name: string, message: string): unknown;
  uncaught(error: unknown, url: string): void;
  unhandledRejection(promise: unknown, reason: unknown): void;
  /** An `import()`. With no `base` it came from an inline script or `eval`. */
  importModule(scope: number, specifier: string, base: string | undefined, ticket: number): void;
  fillImportMeta(scope: number, meta: object, url: string): void;
  evaluated(failed: boolean, error: unknown): void;
}

/** The realm's bundle evaluates to this. */
export type Connect = (host: Host) => Realm;

/** The object behind `document.all` cannot answer calls, so source that calls it is made to call its `item`. */
export const withAllCalls = (source: string): string => source.replace(/\bdocument\.all(?=\s*\()/g, '$&.item');
