// https://dom.spec.whatwg.org/#mutation-observers
import { apply, bind, create, own } from '../../idl/binding.ts';
import { define, defineGlobal, instantiate, interfaceOf } from '../../idl/interface.ts';
import { callbackArgument, dictionary, exposeFields } from '../../idl/plain.ts';
import { environment } from '../environment.ts';
import { attributeLocalName } from '../tree/names.ts';
import { type Attribute, attachment, type DomNode, peek } from '../tree/nodes.ts';
import { nodeArgument, staticNodeList, wrap } from '../wrap.ts';

interface Change {
  type: 'childList' | 'attributes' | 'characterData';
  target: DomNode;
  added: readonly DomNode[];
  removed: readonly DomNode[];
  previous: DomNode | null;
  next: DomNode | null;
  attributeName: string | null;
  attributeNamespace: string | null;
  oldValue: string | null;
  addedList?: object;
  removedList?: object;
}

interface Observer {
  object: object;
  order: number;
  callback(...values: unknown[]): unknown;
  changes: Change[];
  nodes: Set<DomNode>;
  /** Removed nodes that stay observed until the next delivery. */
  transient: DomNode[];
}

type Options = Record<Change['type'] | 'subtree' | 'attributeOldValue' | 'characterDataOldValue', boolean> & {
  filter: string[] | undefined;
};

const registrations = attachment((_: DomNode) => new Map<Observer, Options>());

/** False until a page first observes something, so that other pages pay nothing. */
export let isObserving = false;
let observersMade = 0;
let due: Set<Observer> | null = null;

function schedule(observer: Observer): void {
  if (due === null) environment.queueMicrotask(deliver);
  due ??= new Set();
  due.add(observer);
}

function takeRecords(observer: Observer): object[] {
  return observer.changes.splice(0).map((change) => instantiate('MutationRecord', change));
}

function deliver(): void {
  const observers = [...(due ?? [])].sort((a, b) => a.order - b.order);
  due = null;
  for (const observer of observers) {
    for (const node of observer.transient.splice(0))
      if (!observer.nodes.has(node)) registrations(node).delete(observer);
    if (observer.changes.length === 0) continue;
    try {
      apply(observer.callback, observer.object, [takeRecords(observer), observer.object]);
    } catch (error) {
      environment.reportError(error);
    }
  }
}

function record(type: Change['type'], target: DomNode, details: Partial<Change>): void {
  let wantsOld: Map<Observer, boolean> | undefined;
  for (let node: DomNode | null = target; node !== null; node = node.parent) {
    const watching = node.attached === null ? undefined : peek(node, registrations);
    if (watching === undefined) continue;
    for (const [observer, options] of watching) {
      if (!options[type] || (node !== target && !options.subtree)) continue;
      const { filter } = options;
      if (
        type === 'attributes' &&
        filter &&
        (details.attributeNamespace || !filter.includes(details.attributeName ?? ''))
      )
        continue;
      wantsOld ??= new Map();
      const old = type === 'attributes' ? options.attributeOldValue : options.characterDataOldValue;
      wantsOld.set(observer, old || wantsOld.get(observer) === true);
    }
  }
  wantsOld?.forEach((old, observer) => {
    const {
      added = [],
      removed = [],
      previous = null,
      next = null,
      attributeName = null,
      attributeNamespace = null,
    } = details;
    const oldValue = old ? (details.oldValue ?? null) : null;
    observer.changes.push({
      type,
      target,
      added,
      removed,
      previous,
      next,
      attributeName,
      attributeNamespace,
      oldValue,
    });
    schedule(observer);
  });
}

export function recordChildren(
  parent: DomNode,
  added: readonly DomNode[],
  removed: readonly DomNode[],
  previous: DomNode | null,
  next: DomNode | null,
): void {
  record('childList', parent, { added, removed, previous, next });
}

export function recordAttribute(element: DomNode, attribute: Attribute, oldValue: string | null): void {
  if (!isObserving) return;
  record('attributes', element, {
    attributeName: attributeLocalName(attribute),
    attributeNamespace: attribute.namespace || null,
    oldValue,
  });
}

export const recordText = (node: DomNode, oldValue: string): void => record('characterData', node, { oldValue });

export function keepObserving(removed: DomNode, parent: DomNode): void {
  for (let node: DomNode | null = parent; node !== null; node = node.parent) {
    if (node.attached === null) continue;
    peek(node, registrations)?.forEach((options, observer) => {
      if (!options.subtree || registrations(removed).has(observer)) return;
      registrations(removed).set(observer, options);
      observer.transient.push(removed);
      schedule(observer);
    });
  }
}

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
      const node = nodeArgument(target);
      registrations(node).set(own(this), readOptions(options));
      own<Observer>(this).nodes.add(node);
      isObserving = true;
    },
    disconnect() {
      const observer = own<Observer>(this);
      for (const node of [...observer.nodes, ...observer.transient]) registrations(node).delete(observer);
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
