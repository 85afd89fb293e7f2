// https://drafts.csswg.org/cssom-view/#extension-to-the-element-interface
import { environment } from '../../dom/environment.ts';
import { attachment, DOCUMENT, type DomElement, isTag } from '../../dom/tree/nodes.ts';
import { wrap } from '../../dom/wrap.ts';
import { fire } from '../../events/dispatch.ts';
import { own } from '../../idl/binding.ts';
import { dictionary } from '../../idl/plain.ts';
import { computedValue, styleParent } from '../cascade/computed.ts';
import { quantity, VIEWPORT } from '../syntax/conditions.ts';
import { contentHeight, edges, isShown, outerSize } from './box.ts';
import { makeRect, makeRectList } from './rect.ts';

const self = own<DomElement>;

/** Whether the element's scrolling and client area are the window's. */
const isViewport = (element: DomElement) =>
  element.connected && (element.document.quirks ? isTag(element, 'body') : element.parent?.type === DOCUMENT);

const positions = attachment(() => ({ left: 0, top: 0 }));

function positionOf(element: DomElement): { left: unknown; top: unknown } {
  const { scrollX = 0, scrollY = 0 } = dictionary(element.document.window);
  return isViewport(element) ? { left: scrollX, top: scrollY } : positions(element);
}

function scroll(element: DomElement, [x, y]: unknown[], relative = false): void {
  const { left, top } = typeof x === 'object' ? dictionary(x) : { left: x, top: y };
  const before = positionOf(element);
  const move = (from: unknown, to: unknown) =>
    to === undefined ? Number(from) : Math.max((relative ? Number(from) : 0) + (Number(to) || 0), 0);
  const after = { left: move(before.left, left), top: move(before.top, top) };
  if (after.left === before.left && after.top === before.top) return;
  if (isViewport(element)) environment.scrollWindow(element.document, after.left, after.top);
  else {
    Object.assign(positions(element), after);
    environment.schedule(() => fire(element, 'scroll'));
  }
}

export const boundsOf = (element: DomElement): object =>
  makeRect(outerSize(element, 'width'), outerSize(element, 'height'));

const clientSize = (element: DomElement, side: 'width' | 'height') =>
  isViewport(element)
    ? VIEWPORT[side]
    : Math.max(Math.round(outerSize(element, side) - edges(element, side, 'border-*-width')), 0);

const border = (element: DomElement, end: string) =>
  Math.round(quantity(computedValue(element, `border-${end}-width`)) || 0);

export const geometryMembers = {
  __proto__: null,
  getBoundingClientRect() {
    return boundsOf(self(this));
  },
  getClientRects() {
    return makeRectList(isShown(self(this)) ? [boundsOf(self(this))] : []);
  },
  checkVisibility() {
    return isShown(self(this));
  },
  get clientTop() {
    return border(self(this), 'top');
  },
  get clientLeft() {
    return border(self(this), 'left');
  },
  get clientWidth() {
    return clientSize(self(this), 'width');
  },
  get clientHeight() {
    return clientSize(self(this), 'height');
  },
  get scrollWidth() {
    return clientSize(self(this), 'width');
  },
  get scrollHeight() {
    return Math.max(clientSize(self(this), 'height'), Math.round(contentHeight(self(this))));
  },
  get scrollTop() {
    return positionOf(self(this)).top;
  },
  set scrollTop(top: unknown) {
    scroll(self(this), [undefined, top]);
  },
  get scrollLeft() {
    return positionOf(self(this)).left;
  },
  set scrollLeft(left: unknown) {
    scroll(self(this), [Number(left)]);
  },
  scroll(...values: unknown[]) {
    scroll(self(this), values);
  },
  scrollTo(...values: unknown[]) {
    scroll(self(this), values);
  },
  scrollBy(...values: unknown[]) {
    scroll(self(this), values, true);
  },
  scrollIntoView() {},
  scrollIntoViewIfNeeded() {},
};

function offsetParent(element: DomElement): DomElement | null {
  if (!isShown(element) || isTag(element, 'body') || computedValue(element, 'position') === 'fixed') return null;
  let at = styleParent(element);
  while (at !== null && !/^(?:body|td|th|table)$/.test(at.localName) && computedValue(at, 'position') === 'static')
    at = styleParent(at);
  return at;
}

export const offsetMembers = {
  get offsetParent() {
    return wrap(offsetParent(self(this)));
  },
  get offsetTop() {
    return 0;
  },
  get offsetLeft() {
    return 0;
  },
  get offsetWidth() {
    return Math.round(outerSize(self(this), 'width'));
  },
  get offsetHeight() {
    return Math.round(outerSize(self(this), 'height'));
  },
};
