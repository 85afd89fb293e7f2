import { animationMembers } from '../../css/api/animation.ts';
import { geometryMembers } from '../../css/geometry/members.ts';
import { closest, matches } from '../../css/selectors/query.ts';
import { reflectAria } from '../../html/aria.ts';
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define } from '../../idl/interface.ts';
import { dictionary, stringOrEmpty } from '../../idl/plain.ts';
import { readInnerHtml, writeInnerHtml } from '../markup/appending.ts';
import { toHtml } from '../markup/html.ts';
import { contextIn, parseFragment, setMarkupWithShadows, setOuterMarkup } from '../markup/parse.ts';
import { serialize } from '../markup/xml.ts';
import { getAttribute, setAttribute } from '../tree/attributes.ts';
import { insertNode } from '../tree/mutate.ts';
import { DOCUMENT, type DomElement, type DomNode, newText } from '../tree/nodes.ts';
import { attachShadow } from '../tree/shadow.ts';
import { insertChecked } from '../tree/validity.ts';
import { elementArgument, wrap } from '../wrap.ts';
import { attributeMembers } from './attributes.ts';
import { searchMembers } from './collections.ts';
import { childMembers, hideFromHandlers, parentMembers, siblingMembers } from './family.ts';
import { tagName } from './node.ts';
import { tokenList } from './tokens.ts';

const self = own<DomElement>;

function placeBeside(element: DomElement, where: unknown): [parent: DomNode | null, before: DomNode | null] {
  switch (`${where}`.toLowerCase()) {
    case 'beforebegin':
      return [element.parent, element];
    case 'afterbegin':
      return [element, element.first];
    case 'beforeend':
      return [element, null];
    case 'afterend':
      return [element.parent, element.next];
    default:
      return fail('SyntaxError', `'${where}' is not one of 'beforebegin', 'afterbegin', 'beforeend' and 'afterend'.`);
  }
}

function insertAdjacent(element: DomElement, where: unknown, node: DomNode): DomNode | null {
  const [parent, before] = placeBeside(element, where);
  if (parent) insertChecked(parent, node, before);
  return parent && node;
}

export const markupMembers = {
  get innerHTML() {
    return readInnerHtml(self(this));
  },
  set innerHTML(markup: unknown) {
    writeInnerHtml(self(this), stringOrEmpty(markup));
  },
  setHTMLUnsafe(markup: unknown) {
    setMarkupWithShadows(self(this), `${markup}`);
  },
  getHTML(options?: unknown) {
    const { serializableShadowRoots, shadowRoots = [] } = dictionary(options);
    return toHtml(
      self(this),
      false,
      (shadow) =>
        !!(serializableShadowRoots && shadow.options?.serializable) ||
        [...(shadowRoots as unknown[])].includes(wrap(shadow)),
    );
  },
};

define('Element', () => ({
  parent: 'Node',
  mixins: [
    attributeMembers,
    parentMembers,
    childMembers,
    siblingMembers,
    searchMembers,
    markupMembers,
    geometryMembers,
    animationMembers,
  ],
  finish(prototype) {
    reflectAria(prototype);
    hideFromHandlers(prototype);
  },
  members: {
    get namespaceURI() {
      return self(this).namespace;
    },
    get prefix() {
      return self(this).prefix;
    },
    get localName() {
      return self(this).localName;
    },
    get tagName() {
      return tagName(self(this));
    },
    get id() {
      return getAttribute(self(this), 'id') ?? '';
    },
    set id(value: unknown) {
      setAttribute(self(this), 'id', `${value}`);
    },
    get className() {
      return getAttribute(self(this), 'class') ?? '';
    },
    set className(value: unknown) {
      setAttribute(self(this), 'class', `${value}`);
    },
    get classList() {
      return tokenList(self(this), 'class');
    },
    set classList(value: unknown) {
      setAttribute(self(this), 'class', `${value}`);
    },
    get slot() {
      return getAttribute(self(this), 'slot') ?? '';
    },
    set slot(value: unknown) {
      setAttribute(self(this), 'slot', `${value}`);
    },
    get part() {
      return tokenList(self(this), 'part');
    },
    set part(value: unknown) {
      setAttribute(self(this), 'part', `${value}`);
    },
    get outerHTML() {
      return serialize(self(this));
    },
    set outerHTML(markup: unknown) {
      setOuterMarkup(self(this), stringOrEmpty(markup));
    },
    get shadowRoot() {
      const { shadow } = self(this);
      return shadow?.options?.mode === 'open' ? wrap(shadow) : null;
    },
    attachShadow(init: unknown) {
      const { mode, delegatesFocus, clonable, serializable, slotAssignment = 'named' } = dictionary(init);
      if (mode !== 'open' && mode !== 'closed') throw new TypeError("A shadow root's mode must be 'open' or 'closed'.");
      return wrap(
        attachShadow(self(this), {
          mode,
          delegatesFocus: !!delegatesFocus,
          clonable: !!clonable,
          serializable: !!serializable,
          slotAssignment: `${slotAssignment}`,
        }),
      );
    },
    matches(selector: unknown) {
      return matches(self(this), `${selector}`);
    },
    webkitMatchesSelector(selector: unknown) {
      return matches(self(this), `${selector}`);
    },
    closest(selector: unknown) {
      return wrap(closest(self(this), `${selector}`));
    },
    insertAdjacentElement(where: unknown, element: unknown) {
      return wrap(insertAdjacent(self(this), where, elementArgument(element)));
    },
    insertAdjacentText(where: unknown, data: unknown) {
      insertAdjacent(self(this), where, newText(self(this).document, `${data}`));
    },
    insertAdjacentHTML(where: unknown, markup: unknown) {
      const [parent, before] = placeBeside(self(this), where);
      if (!parent || parent.type === DOCUMENT) fail('NoModificationAllowedError', 'The element has no parent.');
      insertNode(parent, parseFragment(`${markup}`, contextIn(parent)), before);
    },
    setPointerCapture() {},
    releasePointerCapture() {},
    hasPointerCapture: () => false,
    requestFullscreen: () => Promise.reject(new TypeError('Permissions check failed')),
  },
}));
