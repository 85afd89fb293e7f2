// Selects that are repeated in each record, as a code sample's language is, or a price's currency. They only reword what is there.
import type { Choice } from './choices.ts';
import type { Control } from './controls.ts';
import { VARIANTS } from './limits.ts';

const mayBeSelect = ({ widget, isInRecord }: Choice) => isInRecord && (widget === 'opener' || widget === 'expander');

/** What stands for the select that a control is or belongs to: its opener, or the option itself in a `<select>`. */
function selectOf(control: Control): Control | undefined {
  if (control.choice.kind === 'choose') return control;
  const select = control.choice.widget === 'option' ? control.opener : control;
  return select && mayBeSelect(select.choice) ? select : undefined;
}

export const looksOf = ({ group, label }: Choice): string => `${group}\n${label}`;

/** The selects of other records that read the same as a control's own. */
export function twinsOf(control: Control, shown: Set<Control>): Control[] {
  const select = selectOf(control);
  if (!select) return [];
  const { group, label } = select.choice;
  return [...shown].filter((each) => each !== select && each.choice.label === label && each.choice.group === group);
}

function byLooks<Item>(items: Item[], choiceOf: (item: Item) => Choice): Item[][] {
  const alike = new Map<string, Item[]>();
  for (const item of items.filter((each) => mayBeSelect(choiceOf(each)))) {
    const looks = looksOf(choiceOf(item));
    if (!alike.get(looks)?.push(item)) alike.set(looks, [item]);
  }
  return [...alike.values()].filter((each) => each.length > 1);
}

/** Selects that share one state all take another label at once. Gives the control that each such choice was before. */
export function relabelled(before: Map<string, Control>, choices: Choice[]): Map<Choice, Control> {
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

export interface Verdict {
  /** The selects that changed along with the option's own. */
  followers: Control[];
  /** What is not worth using, here or on the site's other pages. */
  variants: Choice[];
}

/** To be called before a control is used. What it gives is called afterwards, with whether that only changed some words. */
export function watchOption(option: Control, shown: Set<Control>): (onlyRewords: boolean) => Verdict {
  const { widget, kind, set } = option.choice;
  if (widget !== 'option' || (kind !== 'choose' && !option.cause)) return () => ({ followers: [], variants: [] });
  const isNative = kind === 'choose';
  const twins = twinsOf(option, shown);
  const options = [...shown]
    .filter(({ choice, cause }) => choice.widget === widget && (isNative ? choice.set === set : cause === option.cause))
    .map(({ choice }) => choice);
  const selects = byLooks([...shown], ({ choice }) => choice).map((alike) => ({ alike, was: alike[0]?.choice.label }));
  const wereOff = twins.every(({ choice }) => !choice.isOn);
  function findFollowers(): Control[] {
    if (isNative) return wereOff && twins.every(({ choice }) => choice.isOn) ? twins : [];
    const changed = selects.filter(({ alike, was }) => alike.every(({ choice }) => choice.label !== was));
    return changed.flatMap(({ alike }) => alike);
  }
  return (onlyRewords) => {
    const followers = findFollowers();
    const isRepeated = followers.length > 0 || twins.length + 1 >= VARIANTS.records;
    if (!onlyRewords || !isRepeated || options.length <= VARIANTS.options)
      return { followers: followers.filter((each) => each !== option.cause), variants: [] };
    const openers = followers.length > 0 && !isNative ? [option.cause ?? [], followers].flat() : [];
    return { followers: [...followers, ...openers], variants: [...options, ...openers.map(({ first }) => first)] };
  };
}
