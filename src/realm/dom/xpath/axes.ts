// https://www.w3.org/TR/xpath-10/#axes
import { ATTRIBUTE, type Attribute, type DomElement, type DomNode, ELEMENT, XMLNS_NS } from '../tree/nodes.ts';
import { after, following, preceding } from '../tree/walk.ts';
import { holderOf, type Item, isAttribute } from './model.ts';

/** Visits the items on an axis, the nearest first, for as long as `visit` returns true. */
export type Axis = (origin: Item, visit: (item: Item) => boolean) => void;

/** An attribute has no children and no siblings. */
const chain =
  (start: 'first' | 'next' | 'previous', link: 'next' | 'previous'): Axis =>
  (origin, visit) => {
    let at = isAttribute(origin) ? null : origin[start];
    while (at !== null && visit(at)) at = at[link];
  };

const ancestor: Axis = (origin, visit) => {
  let at: DomNode | null = origin.parent;
  while (at !== null && visit(at)) at = at.parent;
};

const descendant: Axis = (origin, visit) => {
  if (isAttribute(origin)) return;
  let at = origin.first;
  while (at !== null && visit(at)) at = following(at, origin);
};

const orSelf =
  (axis: Axis): Axis =>
  (origin, visit) => {
    if (visit(origin)) axis(origin, visit);
  };

export const AXES = {
  ancestor,
  'ancestor-or-self': orSelf(ancestor),
  attribute(origin, visit) {
    if (origin.type !== ELEMENT) return;
    const parent = origin as DomElement;
    for (let index = 0; index < parent.attributes.length; index++) {
      const attribute = parent.attributes[index] as Attribute;
      if (attribute.namespace !== XMLNS_NS && !visit({ type: ATTRIBUTE, parent, attribute })) return;
    }
  },
  child: chain('first', 'next'),
  descendant,
  'descendant-or-self': orSelf(descendant),
  following(origin, visit) {
    let at = isAttribute(origin) ? origin.parent && following(origin.parent, null) : after(origin, null);
    while (at !== null && visit(at)) at = following(at, null);
  },
  'following-sibling': chain('next', 'next'),
  // The DOM has no namespace nodes, so browsers find none.
  namespace() {},
  parent(origin, visit) {
    if (origin.parent !== null) visit(origin.parent);
  },
  preceding(origin, visit) {
    let above = holderOf(origin);
    for (let at = above; at !== null; at = preceding(at, null)) {
      if (at === above) above = at.parent;
      else if (!visit(at)) return;
    }
  },
  'preceding-sibling': chain('previous', 'previous'),
  self: (origin, visit) => void visit(origin),
} satisfies Record<string, Axis>;

export type AxisName = keyof typeof AXES;

export const isAxisName = (name: string): name is AxisName => Object.hasOwn(AXES, name);
