// The select and option elements.
import { collection, elementList, isNamed, kept } from '../../dom/api/collections.ts';
import { getAttribute, hasAttribute, setAttribute, setFlag } from '../../dom/tree/attributes.ts';
import { behaviours } from '../../dom/tree/behaviour.ts';
import { insertNode, removeNode, replaceNode, replaceWithText } from '../../dom/tree/mutate.ts';
import { attachment, DomElement, type DomNode, HTML_NS, peek } from '../../dom/tree/nodes.ts';
import { checkInsertion } from '../../dom/tree/validity.ts';
import { cachedBy, stateChanged } from '../../dom/tree/versions.ts';
import { elementArgument, elementProxies, nodeOf, wrap } from '../../dom/wrap.ts';
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { List, liveList } from '../../idl/list.ts';
import { defineElement } from '../define.ts';
import { defineFactory } from '../media.ts';
import { formOwner } from './owner.ts';
import {
  chooseOption,
  controlState,
  isSelected,
  optionsOf,
  optionText,
  optionValue,
  selectedOptions,
  selectOf,
} from './state.ts';
import { controlMembers } from './validity.ts';

/** The standard's own bound on growing a list by its length. */
const MAX_OPTIONS = 100_000;

const self = own<DomElement>;

function resize(select: DomElement, length: number): void {
  const options = optionsOf(select);
  options.slice(length).forEach(removeNode);
  if (length > MAX_OPTIONS) return;
  for (let count = options.length; count < length; count++)
    insertNode(select, new DomElement(select.document, 'option', HTML_NS));
}

class OptionList extends List<DomElement> {
  readonly select: DomElement;

  constructor(select: DomElement) {
    super(
      cachedBy('elements', () => optionsOf(select)),
      wrap,
    );
    this.select = select;
    this.assign = (index, value) => {
      const old = this.read()[index];
      if (value == null) old && removeNode(old);
      else if (old) replaceNode(old.parent as DomNode, old, elementArgument(value));
      else {
        resize(select, index);
        insertNode(select, elementArgument(value));
      }
    };
  }
}

const optionList = attachment((select) => new OptionList(select));

elementProxies.set('HTMLSelectElement', optionList);

behaviours.set('select', {
  childrenChanged(select) {
    const state = peek(select, controlState);
    if (state) state.cleared = false;
  },
});

/** The members that a select shares with its `options`. */
const listMembers = (listOf: (object: object) => OptionList) => ({
  get length() {
    return listOf(this).read().length;
  },
  set length(length: number) {
    resize(listOf(this).select, length >>> 0);
  },
  get selectedIndex() {
    return listOf(this)
      .read()
      .indexOf(selectedOptions(listOf(this).select)[0] as DomElement);
  },
  set selectedIndex(index: number) {
    chooseOption(listOf(this).select, listOf(this).read()[index]);
  },
  item(index: number) {
    return listOf(this).at(index >>> 0) ?? null;
  },
  namedItem(name: unknown) {
    return wrap(
      listOf(this)
        .read()
        .find((option) => isNamed(option, `${name}`)) ?? null,
    );
  },
  add(option: unknown, place?: unknown) {
    const list = listOf(this);
    const before = nodeOf(place) ?? list.read()[place as number] ?? null;
    const parent = before?.parent ?? list.select;
    checkInsertion(parent, elementArgument(option), before);
    insertNode(parent, elementArgument(option), before);
  },
  remove(...values: number[]) {
    const node = values.length === 0 ? listOf(this).select : listOf(this).read()[values[0] as number];
    if (node) removeNode(node);
  },
  [Symbol.iterator]: Array.prototype.values,
});

define('HTMLOptionsCollection', () => ({ parent: 'HTMLCollection', members: listMembers(own) }));

defineElement('Select', 'select', () => ({
  strings: 'name autocomplete',
  flags: 'disabled multiple required',
  numbers: { size: 0 },
  mixins: [controlMembers, listMembers((select) => optionList(self(select)))],
  members: {
    get type() {
      return hasAttribute(self(this), 'multiple') ? 'select-multiple' : 'select-one';
    },
    get options() {
      return kept(self(this), 'options', (select) => liveList('HTMLOptionsCollection', optionList(select)));
    },
    get selectedOptions() {
      return kept(self(this), 'selected', (select) =>
        liveList(
          'HTMLCollection',
          elementList(() => selectedOptions(select)),
        ),
      );
    },
    get value() {
      return selectedOptions(self(this)).map(optionValue)[0] ?? '';
    },
    set value(value: unknown) {
      chooseOption(
        self(this),
        optionsOf(self(this)).find((option) => optionValue(option) === `${value}`),
      );
    },
  },
}));

function setSelected(option: DomElement, selected: boolean): void {
  const select = selectOf(option);
  if (selected && select && !hasAttribute(select, 'multiple')) chooseOption(select, option);
  controlState(option).checked = selected;
  stateChanged();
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
      return collection(self(this), 'options', 'elements', () => optionsOf(self(this)));
    },
  },
}));

defineFactory('Option', 'option', (option, [text = '', value, byDefault, selected]) => {
  replaceWithText(option, `${text}`);
  if (value !== undefined) setAttribute(option, 'value', `${value}`);
  setFlag(option, 'selected', byDefault);
  if (byDefault || selected) controlState(option).checked = !!selected;
});
