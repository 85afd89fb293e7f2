// The style attribute, parsed.
import { getAttribute, setAttribute } from '../../dom/tree/attributes.ts';
import { attachment, type DomElement } from '../../dom/tree/nodes.ts';
import { type Declarations, parseDeclarations, serializeDeclarations } from '../syntax/declarations.ts';

const NONE: Declarations = new Map();

const parsed = attachment(() => ({ text: '', declarations: new Map() as Declarations }));

/** To be changed, and then passed on with `saveInlineStyle`. */
export function editableDeclarations(element: DomElement): Declarations {
  const state = parsed(element);
  const text = getAttribute(element, 'style') ?? '';
  if (text !== state.text)
    Object.assign(state, { text, declarations: parseDeclarations(text, element.document.quirks) });
  return state.declarations;
}

export const inlineDeclarations = (element: DomElement): Declarations =>
  getAttribute(element, 'style') ? editableDeclarations(element) : NONE;

export function saveInlineStyle(element: DomElement): void {
  const state = parsed(element);
  state.text = serializeDeclarations(state.declarations);
  setAttribute(element, 'style', state.text);
}
