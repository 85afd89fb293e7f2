// MutationObserver and MutationRecord, as a page sees them.
import { bind, create, own } from '../../idl/binding.ts';
import { define, defineGlobal, interfaceOf } from '../../idl/interface.ts';
import { callbackArgument, dictionary, exposeFields } from '../../idl/plain.ts';
import { nodeArgument, staticNodeList, wrap } from '../wrap.ts';
import { type Change, type Observer, type Options, observe, registrations, takeRecords } from './mutations.ts';

let observersMade = 0;

function readOptions(value: unknown): Options {
  const { childList, subtree, attributes, attributeOldValue, attributeFilter, characterData, characterDataOldValue } =
    dictionary(value);
  const options = {
    childList: !!childList,
    subtree: !!subtree,
    attributes: !!(attributes ?? (attributeOldValue !== undefined || attributeFilter !== undefined)),
    characterData: !!(characterData ?? characterDataOldValue !== undefined),
    attributeOldValue: !!attributeOldValue,
    characterDataOldValue: !!characterDataOldValue,
    filter: attributeFilter === undefined ? undefined : [...(attributeFilter as string[])],
  };
  if (!options.childList && !options.attributes && !options.characterData) {
    throw new TypeError("The options must set at least one of 'attributes', 'characterData' or 'childList'.");
  }
  if (
    ((attributeOldValue || attributeFilter) && !options.attributes) ||
    (characterDataOldValue && !options.characterData)
  ) {
    throw new TypeError('The options ask for details of a kind of change that they do not observe.');
  }
  return options;
}

define('MutationObserver', () => ({
  construct([callback], prototype) {
    const object = create(prototype);
    const observer: Observer = {
      object,
      order: observersMade++,
      callback: callbackArgument(callback),
      changes: [],
      nodes: new Set(),
      transient: [],
    };
    return bind(object, observer);
  },
  members: {
    observe(target: unknown, options: unknown) {
      observe(own(this), nodeArgument(target), readOptions(options));
    },
    disconnect() {
      const observer = own<Observer>(this);
      for (const node of [...observer.nodes, ...observer.transient.splice(0)]) registrations(node).delete(observer);
      observer.nodes.clear();
      observer.changes = [];
    },
    takeRecords() {
      return takeRecords(own(this));
    },
  },
}));

defineGlobal('WebKitMutationObserver', () => interfaceOf('MutationObserver'));

define('MutationRecord', () => ({
  members: {
    get target() {
      return wrap(own<Change>(this).target);
    },
    get addedNodes() {
      const change = own<Change>(this);
      change.addedList ??= staticNodeList(change.added);
      return change.addedList;
    },
    get removedNodes() {
      const change = own<Change>(this);
      change.removedList ??= staticNodeList(change.removed);
      return change.removedList;
    },
    get previousSibling() {
      return wrap(own<Change>(this).previous);
    },
    get nextSibling() {
      return wrap(own<Change>(this).next);
    },
  },
  finish: (prototype) => exposeFields(prototype, ['type', 'attributeName', 'attributeNamespace', 'oldValue']),
}));
