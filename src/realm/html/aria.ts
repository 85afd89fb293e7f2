// https://w3c.github.io/aria/#ARIAMixin
import { reflect } from './reflect.ts';

const STATES =
  'role ariaAtomic ariaAutoComplete ariaBusy ariaChecked ariaColCount ariaColIndex ariaColSpan ariaCurrent ' +
  'ariaDescription ariaDisabled ariaExpanded ariaHasPopup ariaHidden ariaInvalid ariaKeyShortcuts ariaLabel ariaLevel ' +
  'ariaLive ariaModal ariaMultiLine ariaMultiSelectable ariaOrientation ariaPlaceholder ariaPosInSet ariaPressed ' +
  'ariaReadOnly ariaRequired ariaRoleDescription ariaRowCount ariaRowIndex ariaRowSpan ariaSelected ariaSetSize ' +
  'ariaSort ariaValueMax ariaValueMin ariaValueNow ariaValueText';

export const reflectAria = (prototype: object): void => reflect(prototype, { nullables: STATES });
