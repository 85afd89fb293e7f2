import { isScriptUrl, TRAIT, walkTo } from './traits.ts';
import { attribute, type Element, ownText, type Parent } from './tree.ts';

const RUNNABLE_TYPE = /^\s*(|module|(text|application)\/(x-)?(java|ecma|j|live)script[\d.]*)\s*$/i;

export const isRunnable = (script: Element): boolean => RUNNABLE_TYPE.test(attribute(script, 'type') ?? '');

const isScript = (element: Element) =>
  element.tagName === 'script'
    ? isRunnable(element)
    : element.attrs.some(({ name, value }) => name.startsWith('on') || (name === 'href' && isScriptUrl(value)));

const NEXT = /^\P{L}*(?:next(?: page)?|下一?[页頁])\P{L}*$/iu;

/** A form's button that turns the page needs no script, but has to be pressed. */
const isPagerButton = (element: Element) =>
  (element.tagName === 'button' || (element.tagName === 'input' && attribute(element, 'type') === 'submit')) &&
  (/page/i.test(attribute(element, 'name') ?? '') ||
    NEXT.test(ownText(element) || (attribute(element, 'value') ?? '')));

/** Handler attributes, `javascript:` links and a pager's buttons count; data blocks such as JSON-LD do not. */
export function hasScripts(document: Parent): boolean {
  let isFound = false;
  walkTo(TRAIT.script, document, (element) => {
    isFound ||= isScript(element) || isPagerButton(element);
    return !isFound;
  });
  return isFound;
}
