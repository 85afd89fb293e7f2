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
  /** The tree that its owner is in, for as long as it is that one's sheet. */
  root: DomNode | null = null;
  onRemoved: (() => void) | null = null;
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
    sheetsChanged(this);
  }

  changed({ hasOnlyGrown = false } = {}): void {
    if (!hasOnlyGrown) this.rewrites++;
    this.version++;
    sheetsChanged(this);
  }
}

const owned = new Map<DomElement, Sheet>();

/** `ordered` is made when it is first asked for. `unfiled` have come or changed since their rules were last looked up. */
const treeOf = attachment((_: DomNode) => ({
  all: new Set<Sheet>(),
  ordered: null as Sheet[] | null,
  unfiled: new Set<Sheet>(),
}));

export function sheetsChanged(sheet?: Sheet): void {
  if (sheet?.root) treeOf(sheet.root).unfiled.add(sheet);
  versions.sheets++;
  stateChanged();
}

export function takeUnfiled(root: DomNode): Sheet[] {
  const { unfiled } = treeOf(root);
  const sheets = [...unfiled];
  if (sheets.length > 0) unfiled.clear();
  return sheets;
}

export const sheetOwnedBy = (element: DomElement): Sheet | undefined => owned.get(element);

const byOwner = (a: Sheet, b: Sheet) => treeOrder(a.owner as DomElement, b.owner as DomElement);

function insertInOrder(sheets: Sheet[], sheet: Sheet): void {
  let [low, high] = [0, sheets.length];
  // Most are added at the end, so that is tried first.
  for (let middle = high - 1; low < high; middle = (low + high) >>> 1) {
    if (byOwner(sheets[middle] as Sheet, sheet) < 0) low = middle + 1;
    else high = middle;
  }
  sheets.splice(low, 0, sheet);
}

export function setOwnedSheet(owner: DomElement, sheet: Sheet): void {
  removeOwnedSheet(owner);
  sheet.owner = owner;
  sheet.root = rootOf(owner);
  owned.set(owner, sheet);
  const { all, ordered } = treeOf(sheet.root);
  all.add(sheet);
  if (ordered) insertInOrder(ordered, sheet);
  sheetsChanged(sheet);
}

export function removeOwnedSheet(owner: DomElement): void {
  const sheet = owned.get(owner);
  if (!sheet?.root) return;
  const { all, ordered, unfiled } = treeOf(sheet.root);
  all.delete(sheet);
  ordered?.splice(ordered.lastIndexOf(sheet), 1);
  unfiled.delete(sheet);
  sheet.onRemoved?.();
  sheet.root = null;
  owned.delete(owner);
  sheetsChanged();
}

/** The sheets that elements bring to a document or a shadow root, in tree order. The array is changed in place. */
export function sheetsIn(root: DomNode): Sheet[] {
  const tree = treeOf(root);
  tree.ordered ??= [...tree.all].sort(byOwner);
  return tree.ordered;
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
