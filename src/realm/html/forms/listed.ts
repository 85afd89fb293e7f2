// A form's controls, as lists that follow the tree.
import { hasAttribute } from '../../dom/tree/attributes.ts';
import { type Condition, type LiveElements, liveDescendants } from '../../dom/tree/live.ts';
import { attachment, type DomElement, type DomNode } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { rootOf } from '../../dom/tree/walk.ts';
import { formOwner, hasFormsInTables, isListed } from './owner.ts';

/** Those that pass `test`. `counter` must move with whatever that reads. */
export function liveControls(form: DomElement, counter: 'controls' | 'matching', test: Condition): LiveElements {
  let root: DomNode | undefined;
  let list: LiveElements;
  let seen = -1;
  /** A control's form is not its ancestor, and so may change when some other element does. */
  let isFragile = false;
  function isOwn(element: DomElement): boolean {
    if (!isListed(element)) return false;
    isFragile ||= hasAttribute(element, 'form');
    return formOwner(element) === form && test(element);
  }
  return () => {
    if (seen !== versions[counter] && (isFragile || root !== rootOf(form) || hasFormsInTables(form.document))) {
      root = rootOf(form);
      list = liveDescendants(root, counter, isOwn);
    }
    seen = versions[counter];
    return list();
  };
}

const controlFinder = attachment((form) => liveControls(form, 'controls', () => true));

/** The array is changed in place by the next call. */
export const controlsOf = (form: DomElement): readonly DomElement[] => controlFinder(form)();
