// The select element.
import { collection, firstByName, kept } from '../../dom/api/collections.ts';
import { hasAttribute } from '../../dom/tree/attributes.ts';
import { behaviours } from '../../dom/tree/behaviour.ts';
import { insertNode, removeNode, replaceNode } from '../../dom/tree/mutate.ts';
import { attachment, type DomElement, type DomNode, HTML_NS, newElement, peek } from '../../dom/tree/nodes.ts';
import { checkInsertion } from '../../dom/tree/validity.ts';
import { stateChanged } from '../../dom/tree/versions.ts';
import { elementArgument, elementProxies, nodeOf, wrap } from '../../dom/wrap.ts';
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { List, liveList } from '../../idl/list.ts';
import { defineElement } from '../define.ts';
import {
  chooseOption,
  controlState,
  liveOptions,
  liveSelection,
  optionsOf,
  optionValue,
  selectedOptions,
} from './state.ts';
import { controlMembers } from './validity.ts';

/** The standard's own bound on growing a list by its length. */
const MAX_OPTIONS = 100_000;

const self = own<DomElement>;

function resize(select: DomElement, length: number): void {
  const options = optionsOf(select);
  const missing = length > MAX_OPTIONS ? 0 : length - options.length;
  options.slice(length).forEach(removeNode);
  for (let count = 0; count < missing; count++) insertNode(select, newElement(select.document, 'option', HTML_NS));
}

class OptionList extends List<DomElement> {
  readonly select: DomElement;

  constructor(select: DomElement) {
    super(liveOptions(select), wrap);
    this.select = select;
    this.named = firstByName(this.read);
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

export const optionList = attachment((select) => new OptionList(select));

elementProxies.set('HTMLSelectElement', (select) => Object.assign(new OptionList(select), { named: null }));

behaviours.set('select', {
  childrenChanged(select) {
    const state = peek(select, controlState);
    if (!state?.cleared) return;
    state.cleared = false;
    stateChanged();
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
    return listOf(this).named?.(`${name}`) ?? null;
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
      return collection(self(this), 'selected', liveSelection);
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
