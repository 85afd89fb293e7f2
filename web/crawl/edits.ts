// From what is typed in the form to a crawl's options.
import type { OptionField } from '../../src/http/types.ts';

export interface Offered {
  options: OptionField[];
}

/** What the user has changed, as typed. */
export type Edits = Record<string, string>;

export const typedIn = ({ name, remembered }: OptionField, edits: Edits): string => edits[name] ?? remembered ?? '';

export const linesOf = (text: string): string[] =>
  text
    .trim()
    .split(/\s*\n\s*/)
    .filter(Boolean);

/** An empty value takes an option back to its default. An empty list would be a choice of its own. */
export function optionsOf(fields: OptionField[], edits: Edits): Record<string, unknown> {
  const edited = fields.filter((field) => typedIn(field, edits) !== (field.remembered ?? ''));
  return Object.fromEntries(
    edited.map((field) => {
      const typed = typedIn(field, edits);
      if (field.control === 'lines') return [field.name, linesOf(typed.trim() || field.default)];
      return [field.name, field.control === 'password' ? typed : typed.trim()];
    }),
  );
}
