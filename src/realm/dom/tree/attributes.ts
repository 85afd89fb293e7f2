// https://dom.spec.whatwg.org/#concept-element-attributes-change
import { handlerAttributeChanged } from '../../events/listeners.ts';
import { enqueueAttributeChange, runReactions } from '../custom/reactions.ts';
import { recordAttribute } from '../observers/mutations.ts';
import { behaviourOf } from './behaviour.ts';
import { addId, removeId } from './ids.ts';
import { isJournalOpen, noteElement } from './journal.ts';
import { attributeLocalName } from './names.ts';
import { type Attribute, type DomElement, type DomNode, isElement } from './nodes.ts';
import { noteSlotAttribute } from './slot-changes.ts';
import { forgetExtent, versions } from './versions.ts';
import { parentOrHost } from './walk.ts';

export function findAttribute({ attributes }: DomElement, name: string): Attribute | undefined {
  for (let index = 0; index < attributes.length; index++) {
    const attribute = attributes[index] as Attribute;
    if (attribute.name === name) return attribute;
  }
  return undefined;
}

export function getAttribute({ attributes }: DomElement, name: string): string | null {
  for (let index = 0; index < attributes.length; index++) {
    const attribute = attributes[index] as Attribute;
    if (attribute.name === name) return attribute.value;
  }
  return null;
}

export const hasAttribute = (element: DomElement, name: string): boolean => getAttribute(element, name) !== null;

/** An attribute's value, in lower case, on the element or the nearest ancestor that has it. */
export function inheritedAttribute(element: DomElement, name: string): string | null {
  for (let node: DomNode | null = element; node !== null; node = parentOrHost(node)) {
    const value = isElement(node) ? getAttribute(node, name) : null;
    if (value !== null) return value.toLowerCase();
  }
  return null;
}

export const findAttributeNS = (element: DomElement, namespace: string | null, localName: string) =>
  element.attributes.find((each) => (each.namespace || null) === namespace && attributeLocalName(each) === localName);

export function setAttribute(element: DomElement, name: string, value: string): void {
  const attribute = findAttribute(element, name);
  if (attribute) changeAttribute(element, attribute, value);
  else appendAttribute(element, { name, value });
}

export function removeAttribute(element: DomElement, name: string): void {
  dropAttribute(element, findAttribute(element, name));
}

export function setFlag(element: DomElement, name: string, on: unknown): void {
  if (on) setAttribute(element, name, '');
  else removeAttribute(element, name);
}

export function changeAttribute(element: DomElement, attribute: Attribute, value: string): void {
  const old = attribute.value;
  attribute.value = value;
  announce(element, attribute, value, old);
}

export function appendAttribute(element: DomElement, attribute: Attribute): void {
  element.attributes.push(attribute);
  announce(element, attribute, attribute.value, null);
}

export function replaceAttribute(element: DomElement, old: Attribute, attribute: Attribute): void {
  element.attributes[element.attributes.indexOf(old)] = attribute;
  announce(element, attribute, attribute.value, old.value);
}

export function dropAttribute(element: DomElement, attribute: Attribute | undefined): void {
  if (!attribute) return;
  element.attributes.splice(element.attributes.indexOf(attribute), 1);
  announce(element, attribute, null, attribute.value);
}

function announce(element: DomElement, attribute: Attribute, value: string | null, old: string | null): void {
  const { name } = attribute;
  versions.styles++;
  if (name !== 'style') {
    versions.matching++;
    if (value !== old) element.ancestry = null;
    if (isJournalOpen) noteElement(element);
  } else if (element.ancestry !== null && (value?.includes('--') || old?.includes('--'))) versions.variables++;
  if (name === 'id' || name === 'form' || name === 'type') versions.controls++;
  if (element.extent !== null) forgetExtent(element);
  recordAttribute(element, attribute, old);
  if (element.custom !== null) enqueueAttributeChange(element, attribute, old, value);
  if (name === 'id') {
    if (element.connected) {
      removeId(element, old);
      addId(element, value);
    }
  } else if (name === 'href') {
    if (element.connected && value !== old) versions.content++;
  } else if (name === 'slot') noteSlotAttribute(element, value ?? '', old ?? '');
  else if (name[0] === 'o' && name[1] === 'n') handlerAttributeChanged(element, name.slice(2), value);
  behaviourOf(element)?.attributeChanged?.(element, name, value, old);
  runReactions();
}
