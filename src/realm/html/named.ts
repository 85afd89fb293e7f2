// Elements that a page reaches by name, as in `document.login` or a bare `sidebar`.
import { elementList } from '../dom/api/collections.ts';
import { environment } from '../dom/environment.ts';
import { getAttribute } from '../dom/tree/attributes.ts';
import { attachment, DOCUMENT, type DomDocument, type DomElement } from '../dom/tree/nodes.ts';
import { rootOf, treeOrder } from '../dom/tree/walk.ts';
import { wrap } from '../dom/wrap.ts';
import { defineProperty } from '../idl/binding.ts';
import { liveList } from '../idl/list.ts';

/** Every form, image and frame that has had the name while connected. */
const bearers = attachment((_: DomDocument) => new Map<string, Set<DomElement>>());

export const isFrame = ({ localName }: DomElement): boolean => localName === 'iframe' || localName === 'frame';

const isInPage = (element: DomElement) => element.connected && rootOf(element).type === DOCUMENT;

const elementsNamed = (document: DomDocument, name: string): DomElement[] =>
  [...(bearers(document).get(name) ?? [])].filter(
    (each) => each.document === document && isInPage(each) && getAttribute(each, 'name') === name,
  );

function expose(elements: DomElement[], name: string): unknown {
  const frame = elements.find((each) => isFrame(each) && getAttribute(each, 'name') === name);
  if (frame) return environment.frameWindow(frame);
  elements.sort(treeOrder);
  return elements.length > 1
    ? liveList(
        'HTMLCollection',
        elementList(() => elements),
      )
    : (wrap(elements[0] ?? null) ?? undefined);
}

/** `window[name]`, where nothing else has that name. */
export function namedInWindow(document: DomDocument, name: string): unknown {
  const holders = document.ids.get(name);
  if (holders === undefined && !bearers(document).has(name)) return undefined;
  return expose([...new Set([...[...(holders ?? [])].filter(isInPage), ...elementsNamed(document, name)])], name);
}

/** To be called when a form, image or frame is connected or renamed. */
export function noteName(element: DomElement): void {
  const name = element.connected && getAttribute(element, 'name');
  if (!name) return;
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
