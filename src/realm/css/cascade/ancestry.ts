// Most selectors look only at an element and its ancestors. While none of those changes, what they matched still holds.
import { getAttribute } from '../../dom/tree/attributes.ts';
import { attachment, type DomElement, type DomNode, hostOf, isElement } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { parentElement } from '../../dom/tree/walk.ts';
import type { Candidates, Matching } from './matching.ts';

/** An element drops its own when an attribute changes. Its descendants' are then found to be out of date. */
export interface Ancestry {
  parent: DomNode | null;
  above: Ancestry | null;
  /** Its own and its ancestors', in lower case. A name that is not even a part of this is none of them. */
  classes: string;
  checkedAt: number;
  /** By pseudo-element. */
  matchings: Map<string | null, Matching>;
  kin: Kin;
}

/** Elements that agree in their name and attributes, as do all their ancestors. Such selectors cannot tell them apart. */
export interface Kin {
  id: number;
  /** By pseudo-element. */
  candidates: Map<string | null, Candidates>;
}

const MAX_KIN = 10_000;
const MAX_KEY_LENGTH = 1000;

const allKin = new Map<string, Kin>();
let lastId = 0;
const idOfRoot = attachment((_: DomNode) => ++lastId);

function kinOf(element: DomElement, above: Ancestry | null): Kin {
  const { parent, shadow } = element;
  // Each tree has style sheets of its own, and those of a shadow tree reach its host.
  const root = parent !== null && isElement(parent) ? '' : idOfRoot(parent ?? element);
  let key = `${above?.kin.id} ${root} ${shadow ? idOfRoot(shadow) : ''} ${element.namespace} ${element.localName}`;
  for (const { name, value } of element.attributes) if (name !== 'style') key += `\0${name}=${value}`;
  if (key.length > MAX_KEY_LENGTH) return { id: ++lastId, candidates: new Map() };
  let kin = allKin.get(key);
  if (kin === undefined) {
    if (allKin.size === MAX_KIN) allKin.clear();
    kin = { id: ++lastId, candidates: new Map() };
    allKin.set(key, kin);
  }
  return kin;
}

export const styleParent = (element: DomElement): DomElement | null =>
  parentElement(element) ?? (element.parent && hostOf(element.parent));

export function ancestryOf(element: DomElement): Ancestry {
  const { matching } = versions;
  if (element.ancestry?.checkedAt === matching) return element.ancestry;
  const unchecked: DomElement[] = [];
  let at: DomElement | null = element;
  for (; at !== null && at.ancestry?.checkedAt !== matching; at = styleParent(at)) unchecked.push(at);
  let above = at?.ancestry ?? null;
  for (let each = unchecked.pop(); each; each = unchecked.pop()) {
    const { ancestry, parent } = each;
    if (ancestry !== null && ancestry.above === above && ancestry.parent === parent) ancestry.checkedAt = matching;
    else {
      const classes = `${above?.classes ?? ''} ${getAttribute(each, 'class')?.toLowerCase() ?? ''}`;
      each.ancestry = { parent, above, classes, checkedAt: matching, matchings: new Map(), kin: kinOf(each, above) };
    }
    above = each.ancestry;
  }
  return above as Ancestry;
}
