// https://w3c.github.io/aria/#ARIAMixin
import { reflect } from './reflect.ts';

const STATES = `Atomic AutoComplete Busy Checked ColCount ColIndex ColSpan Current Description Disabled Expanded HasPopup
  Hidden Invalid KeyShortcuts Label Level Live Modal MultiLine MultiSelectable Orientation Placeholder PosInSet Pressed
  ReadOnly Required RoleDescription RowCount RowIndex RowSpan Selected SetSize Sort ValueMax ValueMin ValueNow ValueText`;

export function reflectAria(prototype: object): void {
  const entries = STATES.split(/\s+/).map((state) => `aria${state}=aria-${state.toLowerCase()}`);
  reflect(prototype, { nullables: `role ${entries.join(' ')}` });
}
