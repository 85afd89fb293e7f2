// Selects that are repeated in each record, for a code sample's language. They only reword what is there.
import type { Choice } from './choices.ts';
import type { Control } from './controls.ts';
import { VARIANTS } from './limits.ts';
import { byLooks, mayBeSelect } from './selects.ts';

/** What stands for the select that a control is or belongs to: its opener, or the option itself in a `<select>`. */
function selectOf(control: Control): Control | undefined {
  if (control.choice.kind === 'choose') return control;
  const select = control.choice.widget === 'option' ? control.opener : control;
  return select && mayBeSelect(select.choice) ? select : undefined;
}

/** The selects of other records that read the same as a control's own. */
export function twinsOf(control: Control, shown: Set<Control>): Control[] {
  const select = selectOf(control);
  if (!select) return [];
  const { group, label } = select.choice;
  return [...shown].filter((each) => each !== select && each.choice.label === label && each.choice.group === group);
}

export interface Verdict {
  /** The selects that changed along with the option's own. */
  followers: Control[];
  /** What is not worth using, here or on the site's other pages. */
  variants: Choice[];
}

/** To be called before a control is used. What it gives is called afterwards, with whether that only reworded a sample. */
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
