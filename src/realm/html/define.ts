import { constructElement } from '../dom/custom/registry.ts';
import { htmlInterfaces } from '../dom/wrap.ts';
import { type Definition, define } from '../idl/interface.ts';
import { type Reflection, reflect } from './reflect.ts';

/** Defines the interface of the HTML elements that have these tags: `Anchor` makes HTMLAnchorElement. */
export function defineElement(kind: string, tags: string, describe: () => Definition & Reflection = () => ({})): void {
  const name = `HTML${kind}Element`;
  if (tags !== '') for (const tag of tags.split(' ')) htmlInterfaces.set(tag, name);
  define(name, () => {
    const definition = describe();
    return {
      parent: 'HTMLElement',
      construct: constructElement,
      ...definition,
      finish(prototype) {
        reflect(prototype, definition);
        definition.finish?.(prototype);
      },
    };
  });
}
