// Style sheets and their rules. Nothing is fetched or parsed until a page asks about it.
import { environment } from '../../dom/environment.ts';
import { getAttribute } from '../../dom/tree/attributes.ts';
import { attachment, type DomElement, type DomNode } from '../../dom/tree/nodes.ts';
import { stateChanged, versions } from '../../dom/tree/versions.ts';
import { rootOf, treeOrder } from '../../dom/tree/walk.ts';
import { create, setPrototypeOf } from '../../idl/binding.ts';
import { type Declarations, parseDeclarations } from '../syntax/declarations.ts';
import { type Statement, splitStatements } from '../syntax/scan.ts';

export class Rule {
  prelude: string;
  readonly body: string | null;
  readonly sheet: Sheet;
  readonly parent: Rule | null;
  /** The at-keyword without its vendor prefix, or empty for a style rule. */
  readonly keyword: string;
  object: object | null = null;
  /** A script has added it, or changed its declarations. */
  isInserted = false;
  isRestyled = false;
  #children: Rule[] | undefined;
  #declarations: Declarations | undefined;
  #imported: Sheet | undefined;

  constructor({ prelude, body }: Statement, sheet: Sheet, parent: Rule | null) {
    this.prelude = prelude;
    this.body = body;
    this.sheet = sheet;
    this.parent = parent;
    this.keyword = prelude[0] === '@' ? (/^@(?:-\w+-)?([\w-]*)/.exec(prelude)?.[1]?.toLowerCase() ?? '') : '';
  }

  /** What follows the at-keyword. */
  get condition(): string {
    return this.prelude.replace(/^@[\w-]*\s*/, '');
  }

  get rules(): Rule[] {
    this.#children ??= parseRules(this.body ?? '', this.sheet, this);
    return this.#children;
  }

  get declarations(): Declarations {
    this.#declarations ??= parseDeclarations(this.body ?? '', this.sheet.owner?.document.quirks);
    return this.#declarations;
  }

  /** The URL and the media of an `@import`. */
  get target(): [input: string, media: string] {
    const [, input = '', media = ''] = /^(?:url\(\s*)?["']?([^"')]*)["']?\s*\)?(.*)/s.exec(this.condition) ?? [];
    return [input, media.replace(/layer(?:\([^)]*\))?/, '').trim()];
  }

  get imported(): Sheet {
    const url = environment.parseUrl(
      this.target[0],
      this.sheet.href ?? this.sheet.owner?.document.url ?? 'about:blank',
    )?.href;
    this.#imported ??= new Sheet(() => (url ? environment.readStyleSheet(url) : ''), url);
    return this.#imported;
  }
}

export const parseRules = (text: string, sheet: Sheet, parent: Rule | null): Rule[] =>
  splitStatements(text.replace(/^\s*<!--|-->\s*$/g, ''))
    .filter(({ prelude, body }) => body !== null || /^@(?!charset)/.test(prelude))
    .map((statement) => new Rule(statement, sheet, parent));

export class Sheet {
  readonly href: string | null;
  owner: DomElement | null = null;
  disabled = false;
  object: object | null = null;
  /** Moves when its rules change. */
  version = 0;
  /** The same, but not when a plain rule is added at its end. */
  rewrites = 0;
  #read: () => string;
  #rules: Rule[] | undefined;

  constructor(read: () => string, href: string | null = null) {
    this.#read = read;
    this.href = href;
  }

  get rules(): Rule[] {
    this.#rules ??= parseRules(this.#read(), this, null);
    return this.#rules;
  }

  get media(): string {
    return (this.owner && getAttribute(this.owner, 'media')) ?? '';
  }

  replace(text: string): void {
    this.#read = () => text;
    this.#rules = undefined;
    this.changed();
  }

  disable(disabled: boolean): void {
    this.disabled = disabled;
    sheetsChanged();
  }

  changed({ hasOnlyGrown = false } = {}): void {
    if (!hasOnlyGrown) this.rewrites++;
    this.version++;
    versions.sheets++;
    stateChanged();
  }
}

const owned = new Map<DomElement, Sheet>();
let byRoot: Map<DomNode, Sheet[]> | undefined;

export function sheetsChanged(): void {
  byRoot = undefined;
  versions.sheets++;
  stateChanged();
}

export const sheetOwnedBy = (element: DomElement): Sheet | undefined => owned.get(element);

export function setOwnedSheet(owner: DomElement, sheet: Sheet): void {
  sheet.owner = owner;
  owned.set(owner, sheet);
  sheetsChanged();
}

export function removeOwnedSheet(owner: DomElement): void {
  if (owned.delete(owner)) sheetsChanged();
}

/** The sheets that elements bring to a document or a shadow root, in tree order. */
export function sheetsIn(root: DomNode): Sheet[] {
  if (byRoot === undefined) {
    byRoot = new Map();
    for (const [owner, sheet] of owned) if (!byRoot.get(rootOf(owner))?.push(sheet)) byRoot.set(rootOf(owner), [sheet]);
    for (const sheets of byRoot.values())
      sheets.sort((a, b) => treeOrder(a.owner as DomElement, b.owner as DomElement));
  }
  return byRoot.get(root) ?? [];
}

/** The array of `adoptedStyleSheets`, which a page may change in place. Its methods all define a property. */
export const adopted = attachment((_: DomNode) => {
  // Without prototypes, what a page adds to Object.prototype becomes neither a trap nor part of a descriptor.
  const traps: ProxyHandler<unknown[]> = create(null);
  traps.defineProperty = (sheets, key, descriptor) => {
    sheetsChanged();
    return Reflect.defineProperty(sheets, key, setPrototypeOf(descriptor, null));
  };
  return new Proxy([], traps);
});
