// https://dom.spec.whatwg.org/#mutation-observers
import { fire } from '../../events/dispatch.ts';
import { apply } from '../../idl/binding.ts';
import { instantiate } from '../../idl/interface.ts';
import { environment } from '../environment.ts';
import { attributeLocalName } from '../tree/names.ts';
import { type Attribute, attachment, type DomNode, peek } from '../tree/nodes.ts';

export interface Change {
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

export interface Observer {
  object: object;
  order: number;
  callback(...values: unknown[]): unknown;
  changes: Change[];
  nodes: Set<DomNode>;
  /** Removed nodes that stay observed until the next delivery. */
  transient: DomNode[];
}

export type Options = Record<Change['type'] | 'subtree' | 'attributeOldValue' | 'characterDataOldValue', boolean> & {
  filter: string[] | undefined;
};

export const registrations = attachment((_: DomNode) => new Map<Observer, Options>());

/** False until a page first observes something, so that other pages pay nothing. */
export let isObserving = false;
let due: { observers: Set<Observer>; slots: Set<DomNode> } | null = null;

function nextDelivery() {
  if (due === null) environment.queueMicrotask(deliver);
  due ??= { observers: new Set(), slots: new Set() };
  return due;
}

const schedule = (observer: Observer) => nextDelivery().observers.add(observer);

/** The slot gets one `slotchange`, after the observers have been called. */
export function signalSlotChange(slot: DomNode | null | undefined): void {
  if (slot) nextDelivery().slots.add(slot);
}

export function takeRecords(observer: Observer): object[] {
  return observer.changes.splice(0).map((change) => instantiate('MutationRecord', change));
}

function deliver(): void {
  const { observers, slots } = nextDelivery();
  due = null;
  for (const observer of [...observers].sort((a, b) => a.order - b.order)) {
    for (const node of observer.transient.splice(0))
      if (!observer.nodes.has(node)) registrations(node).delete(observer);
    if (observer.changes.length === 0) continue;
    try {
      apply(observer.callback, observer.object, [takeRecords(observer), observer.object]);
    } catch (error) {
      environment.reportError(error);
    }
  }
  for (const slot of slots) fire(slot, 'slotchange', { bubbles: true });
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

export function observe(observer: Observer, node: DomNode, options: Options): void {
  registrations(node).set(observer, options);
  observer.nodes.add(node);
  isObserving = true;
}
