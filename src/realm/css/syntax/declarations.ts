import { propertyInCss } from './properties.ts';
import { splitStatements } from './scan.ts';
import { extractLonghand, isShorthandOf, joinParts, partsOf, sourcesOf } from './shorthands.ts';
import { tidyValue } from './values.ts';

export interface Declaration {
  name: string;
  value: string;
  important: boolean;
}

export type Declarations = Map<string, Declaration>;

const IMPORTANT = /!\s*important$/i;

export function parseDeclarations(text: string, quirks = false): Declarations {
  const declarations: Declarations = new Map();
  for (const { prelude, body } of splitStatements(text)) {
    const colon = prelude.indexOf(':');
    const name = colon > 0 && body === null ? propertyInCss(prelude.slice(0, colon).trim()) : null;
    if (name === null) continue;
    const important = IMPORTANT.test(prelude);
    const value = tidyValue(
      name,
      prelude
        .slice(colon + 1)
        .replace(IMPORTANT, '')
        .trim(),
      quirks,
    );
    if (value === null || (!important && declarations.get(name)?.important)) continue;
    declarations.delete(name);
    declarations.set(name, { name, value, important });
  }
  return declarations;
}

export function serializeDeclarations(declarations: Declarations): string {
  let text = '';
  declarations.forEach(({ name, value, important }) => {
    text += `${text && ' '}${name}: ${value}${important ? ' !important' : ''};`;
  });
  return text;
}

/** The declaration that decides a property: its own or a shorthand's. */
export function deciding(declarations: Declarations, name: string): Declaration | undefined {
  if (!sourcesOf(name).some((source) => declarations.has(source[0]))) return declarations.get(name);
  let winner: Declaration | undefined;
  declarations.forEach((each) => {
    if ((each.name === name || isShorthandOf(each.name, name)) && (each.important || !winner?.important)) winner = each;
  });
  return winner;
}

export function declaredValue(declarations: Declarations, name: string): string {
  if (declarations.size === 0) return '';
  const parts = partsOf(name);
  if (parts?.some((part) => declarations.has(part)))
    return joinParts(parts.map((part) => declaredValue(declarations, part)));
  const declaration = deciding(declarations, name);
  if (!declaration) return '';
  return declaration.name === name ? declaration.value : extractLonghand(name, declaration.name, declaration.value);
}

/** Replaces the shorthand that gives one side with its longhands, so that this one can be removed. */
function takeApart(declarations: Declarations, longhand: string): void {
  const shorthand = deciding(declarations, longhand);
  const parts = shorthand && shorthand.name !== longhand && partsOf(shorthand.name);
  if (!parts) return;
  for (const name of parts) declarations.set(name, { ...shorthand, name, value: declaredValue(declarations, name) });
  declarations.delete(shorthand.name);
}

/** Sets a property, or removes it if the value is empty. Returns whether anything changed. */
export function declare(
  declarations: Declarations,
  name: string,
  text: string,
  important: boolean,
  quirks = false,
): boolean {
  const value = text === '' ? '' : tidyValue(name, text, quirks);
  if (value === null) return false;
  if (value === '') takeApart(declarations, name);
  const { size } = declarations;
  for (const other of declarations.keys()) if (isShorthandOf(name, other)) declarations.delete(other);
  const old = declarations.get(name);
  if (value === '') return declarations.delete(name) || declarations.size < size;
  // It must come after a shorthand that it overrides.
  if (old && deciding(declarations, name) !== old) declarations.delete(name);
  declarations.set(name, { name, value, important });
  return old?.value !== value || old.important !== important || declarations.size !== size;
}
