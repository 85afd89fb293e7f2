import { constructElement } from '../dom/custom/registry.ts';
import { firstDocument } from '../dom/tree/first-document.ts';
import { type DomElement, HTML_NS, newElement } from '../dom/tree/nodes.ts';
import { htmlInterfaces, wrap } from '../dom/wrap.ts';
import { setPrototypeOf } from '../idl/binding.ts';
import { type Definition, define, defineGlobal, prototypeOf } from '../idl/interface.ts';
import { markNative } from '../idl/native.ts';
import { type Reflection, reflect } from './reflect.ts';

/**
 * Defines the interface of the HTML elements that have these tags: `Anchor` makes HTMLAnchorElement. `describe` gives a
 * new object each time.
 */
export function defineElement(kind: string, tags: string, describe: () => Definition & Reflection = () => ({})): void {
  const name = `HTML${kind}Element`;
  if (tags !== '') for (const tag of tags.split(' ')) htmlInterfaces.set(tag, name);
  define(name, () => {
    const definition: Definition & Reflection = setPrototypeOf(describe(), null);
    const { finish } = definition;
    definition.parent ??= 'HTMLElement';
    definition.construct ??= constructElement;
    definition.finish = (prototype) => {
      reflect(prototype, definition);
      finish?.(prototype);
    };
    return definition;
  });
}

/** `new Image(…)` and its like. `fill` gives the new element its arguments. */
export function defineFactory(name: string, tag: string, fill: (element: DomElement, values: unknown[]) => void): void {
  defineGlobal(name, () => {
    function factory(...values: unknown[]) {
      const element = newElement(firstDocument, tag, HTML_NS);
      fill(element, values);
      return wrap(element);
    }
    factory.prototype = prototypeOf(`HTML${name}Element`);
    return markNative(Object.defineProperty(factory, 'name', { value: name }));
  });
}
