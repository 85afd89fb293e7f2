// The option and datalist elements.
import { collection } from '../../dom/api/collections.ts';
import { getAttribute, hasAttribute, setAttribute, setFlag } from '../../dom/tree/attributes.ts';
import { replaceWithText } from '../../dom/tree/mutate.ts';
import type { DomElement } from '../../dom/tree/nodes.ts';
import { wrap } from '../../dom/wrap.ts';
import { own } from '../../idl/binding.ts';
import { defineElement, defineFactory } from '../define.ts';
import { formOwner } from './owner.ts';
import { optionList } from './select.ts';
import {
  chooseOption,
  controlState,
  isSelected,
  liveOptions,
  markOption,
  optionText,
  optionValue,
  selectOf,
} from './state.ts';

const self = own<DomElement>;

function setSelected(option: DomElement, selected: boolean): void {
  const select = selectOf(option);
  if (selected && select && !hasAttribute(select, 'multiple')) chooseOption(select, option);
  markOption(option, selected);
}

defineElement('Option', 'option', () => ({
  flags: 'disabled defaultSelected=selected',
  members: {
    get selected() {
      return isSelected(self(this));
    },
    set selected(value: unknown) {
      setSelected(self(this), !!value);
    },
    get value() {
      return optionValue(self(this));
    },
    set value(value: unknown) {
      setAttribute(self(this), 'value', `${value}`);
    },
    get text() {
      return optionText(self(this));
    },
    set text(text: unknown) {
      replaceWithText(self(this), `${text}`);
    },
    get label() {
      return getAttribute(self(this), 'label') ?? optionText(self(this));
    },
    set label(value: unknown) {
      setAttribute(self(this), 'label', `${value}`);
    },
    get index() {
      const select = selectOf(self(this));
      return select ? optionList(select).read().indexOf(self(this)) : 0;
    },
    get form() {
      const select = selectOf(self(this));
      return wrap(select && formOwner(select));
    },
  },
}));

defineElement('DataList', 'datalist', () => ({
  members: {
    get options() {
      return collection(self(this), 'options', liveOptions);
    },
  },
}));

defineFactory('Option', 'option', (option, [text = '', value, byDefault, selected]) => {
  replaceWithText(option, `${text}`);
  if (value !== undefined) setAttribute(option, 'value', `${value}`);
  setFlag(option, 'selected', byDefault);
  if (byDefault || selected) controlState(option).checked = !!selected;
});
