import { attribute, type Element, find, type Parent } from './tree.ts';

const RUNNABLE_TYPE = /^\s*(|module|(text|application)\/(x-)?(java|ecma|j|live)script[\d.]*)\s*$/i;

const isScript = (element: Element) =>
  element.tagName === 'script'
    ? RUNNABLE_TYPE.test(attribute(element, 'type') ?? '')
    : element.attrs.some(
        ({ name, value }) => name.startsWith('on') || (name === 'href' && /^\s*javascript:/i.test(value)),
      );

/** Handler attributes and `javascript:` links count; data blocks such as JSON-LD do not. */
export const hasScripts = (document: Parent): boolean => find(document, isScript) !== undefined;
