// https://html.spec.whatwg.org/multipage/custom-elements.html#custom-element-reactions
import { apply } from '../../idl/binding.ts';
import { environment } from '../environment.ts';
import { getAttribute } from '../tree/attributes.ts';
import { noteElement } from '../tree/journal.ts';
import { attributeLocalName } from '../tree/names.ts';
import {
  type Attribute,
  attachment,
  type DomDocument,
  type DomElement,
  type DomNode,
  HTML_NS,
  isElement,
} from '../tree/nodes.ts';
import { stateChanged, versions } from '../tree/versions.ts';
import { followingDeep } from '../tree/walk.ts';
import { wrap } from '../wrap.ts';

type Callback = (...values: unknown[]) => unknown;

export interface CustomDefinition {
  name: string;
  localName: string;
  type: new () => object;
  document: DomDocument;
  observed: Set<string>;
  callbacks: Record<string, Callback | undefined>;
  formAssociated: boolean;
  /** Elements being upgraded. An entry turns to null once `super()` has claimed it. */
  constructing: (DomElement | null)[];
}

export interface CustomState {
  definition: CustomDefinition;
  status: 'waiting' | 'constructing' | 'custom' | 'failed';
  reactions: (() => void)[];
}

export const definitionsByType = new Map<object, CustomDefinition>();
export const definitionsIn = attachment((_: DomDocument) => new Map<string, CustomDefinition>());

const RESERVED = /^(?:annotation-xml|color-profile|font-face(?:-src|-uri|-format|-name)?|missing-glyph)$/;

export const isCustomName = (name: string): boolean =>
  name.includes('-') && /^[a-z][^\0\t\n\f\r />A-Z]*$/.test(name) && !RESERVED.test(name);

function definitionFor(element: DomElement, is?: string): CustomDefinition | undefined {
  if (definitionsByType.size === 0 || element.namespace !== HTML_NS) return undefined;
  const definitions = definitionsIn(element.document);
  const definition = definitions.get(element.localName) ?? definitions.get(is ?? getAttribute(element, 'is') ?? '');
  return definition?.localName === element.localName ? definition : undefined;
}

let queue: DomElement[] = [];

function enqueue(element: DomElement, state: CustomState, reaction: () => void): void {
  state.reactions.push(reaction);
  queue.push(element);
}

function enqueueCall(element: DomElement, state: CustomState, name: string, values: unknown[]): void {
  const callback = state.definition.callbacks[name];
  if (callback) enqueue(element, state, () => apply(callback, wrap(element), values));
}

export function enqueueCallback(element: DomElement, name: string, nodes: DomNode[] = []): void {
  if (element.custom?.status === 'custom') enqueueCall(element, element.custom, name, nodes.map(wrap));
}

function enqueueAttribute(
  element: DomElement,
  state: CustomState,
  attribute: Attribute,
  old: string | null,
  value: string | null,
): void {
  const name = attributeLocalName(attribute);
  if (!state.definition.observed.has(name)) return;
  enqueueCall(element, state, 'attributeChangedCallback', [name, old, value, attribute.namespace || null]);
}

export function enqueueAttributeChange(
  element: DomElement,
  attribute: Attribute,
  old: string | null,
  value: string | null,
): void {
  if (element.custom?.status === 'custom') enqueueAttribute(element, element.custom, attribute, old, value);
}

export function tryUpgrade(element: DomElement, is?: string): void {
  const definition = definitionFor(element, is);
  if (definition === undefined || element.custom !== null) return;
  const state: CustomState = { definition, status: 'waiting', reactions: [] };
  element.custom = state;
  if (definition.formAssociated) {
    versions.controls++;
    stateChanged();
    noteElement(element);
  }
  enqueue(element, state, () => upgrade(element, state));
}

/** With `localName`, only those elements are tried. */
export function tryUpgradeTree(root: DomNode, localName?: string): void {
  if (definitionsByType.size === 0) return;
  for (let node: DomNode | null = root; node !== null; node = followingDeep(node, root))
    if (localName ? (node as DomElement).localName === localName : isElement(node)) tryUpgrade(node as DomElement);
}

function upgrade(element: DomElement, state: CustomState): void {
  const { definition } = state;
  state.status = 'constructing';
  // The callbacks wait in the element's own queue, which is being emptied already.
  const outer = queue;
  queue = [];
  for (const attribute of element.attributes) enqueueAttribute(element, state, attribute, null, attribute.value);
  if (element.connected) enqueueCall(element, state, 'connectedCallback', []);
  queue = outer;
  definition.constructing.push(element);
  try {
    if (new definition.type() !== element.object)
      throw new TypeError('A custom element constructor returned another object.');
    state.status = 'custom';
  } catch (error) {
    state.status = 'failed';
    state.reactions.length = 0;
    throw error;
  } finally {
    definition.constructing.pop();
    stateChanged();
  }
}

/** Ends each operation that may have queued reactions. */
export function runReactions(): void {
  if (queue.length === 0) return;
  const elements = queue;
  queue = [];
  for (const element of elements) {
    const { reactions } = element.custom as CustomState;
    while (reactions.length > 0) {
      try {
        reactions.shift()?.();
      } catch (error) {
        environment.reportError(error);
      }
    }
  }
}

/** What `:state()` matches. */
export const customStates = attachment(() => new Set<string>());
