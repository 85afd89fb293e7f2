// Elements that a page reaches by name, as in `document.login` or a bare `sidebar`.

import { oneOrMany } from '../dom/api/collections.ts';
import { environment } from '../dom/environment.ts';
import { getAttribute } from '../dom/tree/attributes.ts';
import { behaviours } from '../dom/tree/behaviour.ts';
import { attachment, DOCUMENT, type DomDocument, type DomElement } from '../dom/tree/nodes.ts';
import { rootOf, treeOrder } from '../dom/tree/walk.ts';
import { wrap } from '../dom/wrap.ts';
import { defineProperty } from '../idl/binding.ts';

/** Every form, image, frame and plug-in that has had the name while connected. */
const bearers = attachment((_: DomDocument) => new Map<string, Set<DomElement>>());

export const isFrame = ({ localName }: DomElement): boolean => localName === 'iframe' || localName === 'frame';

const isInPage = (element: DomElement) => element.connected && rootOf(element).type === DOCUMENT;

/** An object also goes by its id, and so does an image that has a name. */
function namesOf(element: DomElement): string[] {
  const name = getAttribute(element, 'name');
  const usesId = element.localName === 'object' || (element.localName === 'img' && name);
  return [name, usesId && getAttribute(element, 'id')].filter((each): each is string => !!each);
}

const elementsNamed = (document: DomDocument, name: string): DomElement[] =>
  [...(bearers(document).get(name) ?? [])].filter(
    (each) => each.document === document && isInPage(each) && namesOf(each).includes(name),
  );

function expose(elements: DomElement[], name: string): unknown {
  const frame = elements.find((each) => isFrame(each) && getAttribute(each, 'name') === name);
  if (frame) return environment.frameWindow(frame);
  return oneOrMany(elements.sort(treeOrder));
}

/** `window[name]`, where nothing else has that name. */
export function namedInWindow(document: DomDocument, name: string): unknown {
  const holders = document.ids.get(name);
  if (holders === undefined && !bearers(document).has(name)) return undefined;
  return expose([...new Set([...[...(holders ?? [])].filter(isInPage), ...elementsNamed(document, name)])], name);
}

function addName(element: DomElement, name: string): void {
  const { document } = element;
  bearers(document).set(name, (bearers(document).get(name) ?? new Set<DomElement>()).add(element));
  const object = wrap(document) as object;
  if (name in object) return;
  defineProperty(object, name, {
    get: () => expose(elementsNamed(document, name), name),
    set: (value) => defineProperty(object, name, { value, writable: true }),
    enumerable: true,
    configurable: true,
  });
}

/** To be called when such an element is connected or renamed. */
export function noteName(element: DomElement): void {
  if (element.connected) for (const name of namesOf(element)) addName(element, name);
}

for (const tag of ['embed', 'object']) behaviours.set(tag, { connected: noteName, attributeChanged: noteName });
