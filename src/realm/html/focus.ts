// https://html.spec.whatwg.org/multipage/interaction.html#focus
import { plainDisplay } from '../css/cascade/defaults.ts';
import { getAttribute, hasAttribute } from '../dom/tree/attributes.ts';
import { DOCUMENT, type DomElement, type DomNode, isElement } from '../dom/tree/nodes.ts';
import { stateChanged } from '../dom/tree/versions.ts';
import { bodyOf, firstDescendant, lineage, retarget, rootOf } from '../dom/tree/walk.ts';
import { wrap } from '../dom/wrap.ts';
import { fire } from '../events/dispatch.ts';
import { own } from '../idl/binding.ts';
import { isDisabled } from './forms/state.ts';

export function isFocusableByDefault(element: DomElement): boolean {
  const { localName } = element;
  if (localName === 'a' || localName === 'area') return hasAttribute(element, 'href');
  return (
    /^(?:button|input|select|textarea|summary|iframe)$/.test(localName) ||
    (getAttribute(element, 'contenteditable') ?? 'false') !== 'false'
  );
}

const isFocusable = (element: DomElement) =>
  (isFocusableByDefault(element) || hasAttribute(element, 'tabindex')) && !isDisabled(element);

function announce(target: DomElement, other: DomElement | null, type: string, bubblingType: string): void {
  const init = { composed: true, relatedTarget: wrap(other) };
  fire(target, type, init, 'FocusEvent');
  fire(target, bubblingType, { ...init, bubbles: true }, 'FocusEvent');
}

export function blur(element: DomElement, next: DomElement | null = null): void {
  if (element.document.focused !== element) return;
  element.document.focused = null;
  stateChanged();
  announce(element, next, 'blur', 'focusout');
}

export function focus(wanted: DomElement): void {
  const element = wanted.shadow?.options?.delegatesFocus ? firstDescendant(wanted.shadow, isFocusable) : wanted;
  const { document } = wanted;
  const previous = document.focused;
  if (!element?.connected || !isFocusable(element) || previous === element) return;
  if (lineage(element).some((node) => isElement(node) && plainDisplay(node) === 'none')) return;
  if (previous) blur(previous, element);
  document.focused = element;
  stateChanged();
  announce(element, previous, 'focus', 'focusin');
}

export const focusRootMembers = {
  get activeElement() {
    const root = own<DomNode>(this);
    const { focused } = root.document;
    const seen = focused && retarget(focused, root);
    if (seen && rootOf(seen) === root) return wrap(seen);
    return root.type === DOCUMENT ? wrap(bodyOf(root.document)) : null;
  },
};
