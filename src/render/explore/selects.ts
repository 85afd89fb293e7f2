// How the selects of a list's records are known to be alike, and known again.
import type { Choice } from './choices.ts';

export const mayBeSelect = ({ widget, isInRecord }: Choice) =>
  isInRecord && (widget === 'opener' || widget === 'expander');

export const looksOf = ({ group, label }: Choice): string => `${group}\n${label}`;

/** The selects that read the same as some other, in sets. */
export function byLooks<Item>(items: Item[], choiceOf: (item: Item) => Choice): Item[][] {
  const alike = new Map<string, Item[]>();
  for (const item of items.filter((each) => mayBeSelect(choiceOf(each)))) {
    const looks = looksOf(choiceOf(item));
    if (!alike.get(looks)?.push(item)) alike.set(looks, [item]);
  }
  return [...alike.values()].filter((each) => each.length > 1);
}

/** Selects that share one state all take another label at once. Gives the control that each such choice was before. */
export function relabelled<Control extends { choice: Choice }>(
  before: Map<string, Control>,
  choices: Choice[],
): Map<Choice, Control> {
  const keys = new Set(choices.map(({ key }) => key));
  const gone = [...before.values()].filter(({ choice }) => !keys.has(choice.key));
  const placesOf = (all: Choice[]) => all.map(({ group, record }) => `${group}\n${record}`).join('\n');
  const byPlaces = new Map(
    byLooks(gone, ({ choice }) => choice).map((old) => [placesOf(old.map(({ choice }) => choice)), old]),
  );
  const same = new Map<Choice, Control>();
  const fresh = choices.filter(({ key }) => !before.has(key));
  for (const alike of byLooks(fresh, (choice) => choice))
    byPlaces.get(placesOf(alike))?.forEach((control, at) => void same.set(alike[at] as Choice, control));
  return same;
}
