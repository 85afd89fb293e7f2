import { attribute, type Element, find, type Parent } from './tree.ts';

const RUNNABLE_TYPE = /^\s*(|module|(text|application)\/(x-)?(java|ecma|j|live)script[\d.]*)\s*$/i;

export const isRunnable = (script: Element): boolean => RUNNABLE_TYPE.test(attribute(script, 'type') ?? '');

const isScript = (element: Element) =>
  element.tagName === 'script'
    ? isRunnable(element)
    : element.attrs.some(
        ({ name, value }) => name.startsWith('on') || (name === 'href' && /^\s*javascript:/i.test(value)),
      );

/** Handler attributes and `javascript:` links count; data blocks such as JSON-LD do not. */
export const hasScripts = (document: Parent): boolean => find(document, isScript) !== undefined;
