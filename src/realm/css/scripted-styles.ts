// The rules that scripts have put into style sheets and that no markup shows, as attributes for a snapshot.
// `core/resource.ts` has their form, and `render/browser/scripted-styles.ts` writes the same for a browser.
import { type DomElement, type DomNode, peek } from '../dom/tree/nodes.ts';
import { own } from '../idl/binding.ts';
import { adopted, type Rule, Sheet, sheetOwnedBy } from './cascade/sheets.ts';
import { serializeDeclarations } from './syntax/declarations.ts';

const GROUPING = /^(?:media|supports|layer|container|keyframes|scope)$/;

/** As it was written where it can be, since the cascade drops what it does not know. */
function sourceOf(rule: Rule): string {
  if (rule.body === null) return `${rule.prelude};`;
  if (GROUPING.test(rule.keyword)) return `${rule.prelude}{${textOf(rule.rules)}}`;
  return `${rule.prelude}{${rule.isRestyled ? serializeDeclarations(rule.declarations) : rule.body}}`;
}

const textOf = (rules: Rule[]) => rules.map(sourceOf).join('');

const written = (name: string, value: string) =>
  ` data-nephila-${name}="${value.replace(/&/g, '&amp;').replace(/"/g, '&quot;').replace(/</g, '&lt;').replace(/>/g, '&gt;')}"`;

function ownRules(element: DomElement): string {
  const sheet = sheetOwnedBy(element);
  const isLink = element.localName === 'link';
  if (sheet?.disabled) return isLink ? ' disabled' : written('rules', '');
  if (!sheet?.version) return '';
  return written('rules', textOf(isLink ? sheet.rules.filter((rule) => rule.isInserted) : sheet.rules));
}

function sheetBehind(object: unknown): Sheet | undefined {
  try {
    const sheet = own<unknown>(object as object);
    return sheet instanceof Sheet && !sheet.disabled ? sheet : undefined;
  } catch {
    // A page may put anything into the list.
    return undefined;
  }
}

/** For one snapshot, whose elements come in the order of the markup. */
export function scriptedStyles(): (element: DomElement) => string {
  const ids = new Map<Sheet, number>();
  function entryOf(sheet: Sheet): string {
    if (ids.has(sheet)) return `[${ids.get(sheet)}]`;
    ids.set(sheet, ids.size);
    return `[${ids.get(sheet)},${JSON.stringify(textOf(sheet.rules))}]`;
  }
  return (element) => {
    const root: DomNode | null = element.parent === element.document ? element.parent : element.shadow;
    const sheets = ((root && peek<unknown[]>(root, adopted)) ?? []).flatMap((object) => sheetBehind(object) ?? []);
    return ownRules(element) + (sheets.length > 0 ? written('adopted', `[${sheets.map(entryOf).join()}]`) : '');
  };
}
