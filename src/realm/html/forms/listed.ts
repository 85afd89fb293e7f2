// A form's controls, as lists that follow the tree.
import { type Condition, type LiveElements, liveDescendants } from '../../dom/tree/live.ts';
import { attachment, type DomElement, type DomNode } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { rootOf } from '../../dom/tree/walk.ts';
import { claimsOf, formOwner, isListed } from './owner.ts';

/** Those that pass `test`. `counter` must move with whatever that reads. */
export function liveControls(form: DomElement, counter: 'controls' | 'matching', test: Condition): LiveElements {
  let root: DomNode | undefined;
  let claims: string | undefined;
  let list: LiveElements;
  let seen = -1;
  const isOwn = (element: DomElement) => isListed(element) && formOwner(element) === form && test(element);
  return () => {
    if (seen !== versions[counter] && (root !== rootOf(form) || claims !== claimsOf(form))) {
      [root, claims] = [rootOf(form), claimsOf(form)];
      list = liveDescendants(root, counter, isOwn);
    }
    seen = versions[counter];
    return list();
  };
}

const controlFinder = attachment((form) => liveControls(form, 'controls', () => true));

/** The array is changed in place by the next call. */
export const controlsOf = (form: DomElement): readonly DomElement[] => controlFinder(form)();
