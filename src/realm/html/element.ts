// HTMLElement, and what it shares with SVG and MathML elements.

import { inlineStyle } from '../css/api/style.ts';
import { offsetMembers } from '../css/geometry/members.ts';
import { kept } from '../dom/api/collections.ts';
import { makeDataset } from '../dom/api/tokens.ts';
import { constructElement } from '../dom/custom/registry.ts';
import {
  getAttribute,
  hasAttribute,
  inheritedAttribute,
  removeAttribute,
  setAttribute,
  setFlag,
} from '../dom/tree/attributes.ts';
import { replaceChildren, replaceNode } from '../dom/tree/mutate.ts';
import { type DomElement, isTag } from '../dom/tree/nodes.ts';
import { normalize } from '../dom/tree/text.ts';
import { htmlInterfaces } from '../dom/wrap.ts';
import { GLOBAL_HANDLERS } from '../events/handler-types.ts';
import { defineHandlerProperties } from '../events/listeners.ts';
import { own } from '../idl/binding.ts';
import { fail } from '../idl/exception.ts';
import { type Definition, define } from '../idl/interface.ts';
import { stringOrEmpty } from '../idl/plain.ts';
import { click } from './click.ts';
import { blur, focus, isFocusableByDefault } from './focus.ts';
import { attachInternals } from './forms/internals.ts';
import { innerText, textFragment } from './inner-text.ts';
import { popoverMembers } from './interactive.ts';
import { numberAttribute, reflect } from './reflect.ts';

const self = own<DomElement>;

const styledMembers = {
  get style() {
    return inlineStyle(self(this));
  },
  set style(text: unknown) {
    setAttribute(self(this), 'style', stringOrEmpty(text));
  },
  get dataset() {
    return kept(self(this), 'dataset', makeDataset);
  },
  get tabIndex() {
    return numberAttribute(self(this), 'tabindex', isFocusableByDefault(self(this)) ? 0 : -1);
  },
  set tabIndex(value: number) {
    setAttribute(self(this), 'tabindex', `${value | 0}`);
  },
  focus() {
    focus(self(this));
  },
  blur() {
    blur(self(this));
  },
};

function finishStyled(prototype: object): void {
  reflect(prototype, { strings: 'nonce', flags: 'autofocus' });
  defineHandlerProperties(prototype, GLOBAL_HANDLERS);
}

export const styledElement = (...mixins: object[]): Definition => ({
  parent: 'Element',
  mixins: [styledMembers, ...mixins],
  finish: finishStyled,
});

define('MathMLElement', () => styledElement());

const PLAIN_TAGS =
  'abbr acronym address article aside b basefont bdi bdo big center cite code dd dfn dt em figcaption figure footer ' +
  'header hgroup i kbd main mark nav nobr noembed noframes noscript plaintext rb rp rt rtc ruby s samp search section ' +
  'small strike strong sub summary sup tt u var wbr';
for (const tag of PLAIN_TAGS.split(' ')) htmlInterfaces.set(tag, 'HTMLElement');

define('HTMLElement', () => ({
  parent: 'Element',
  construct: constructElement,
  mixins: [styledMembers, offsetMembers, popoverMembers],
  finish(prototype) {
    reflect(prototype, {
      strings: 'title lang accessKey autocapitalize enterKeyHint inputMode',
      flags: 'inert',
      keywords: { dir: '|ltr|rtl|auto' },
    });
    finishStyled(prototype);
  },
  members: {
    get innerText() {
      return innerText(self(this));
    },
    set innerText(text: unknown) {
      replaceChildren(self(this), textFragment(self(this), stringOrEmpty(text)));
    },
    get outerText() {
      return innerText(self(this));
    },
    set outerText(text: unknown) {
      const element = self(this);
      const parent = element.parent ?? fail('NoModificationAllowedError', 'The element has no parent.');
      replaceNode(parent, element, textFragment(element, stringOrEmpty(text)));
      normalize(parent);
    },
    get contentEditable() {
      const value = getAttribute(self(this), 'contenteditable');
      return value === null ? 'inherit' : value.toLowerCase() || 'true';
    },
    set contentEditable(value: unknown) {
      if (value === 'inherit') removeAttribute(self(this), 'contenteditable');
      else setAttribute(self(this), 'contenteditable', `${value}`);
    },
    get isContentEditable() {
      return (inheritedAttribute(self(this), 'contenteditable') ?? 'false') !== 'false';
    },
    get draggable() {
      const element = self(this);
      const byDefault = isTag(element, 'img') || (isTag(element, 'a') && hasAttribute(element, 'href'));
      return (getAttribute(element, 'draggable') ?? `${byDefault}`) === 'true';
    },
    set draggable(value: unknown) {
      setAttribute(self(this), 'draggable', `${!!value}`);
    },
    get hidden() {
      const value = getAttribute(self(this), 'hidden');
      return value === 'until-found' ? value : value !== null;
    },
    set hidden(value: unknown) {
      if (value === 'until-found') setAttribute(self(this), 'hidden', value);
      else setFlag(self(this), 'hidden', value);
    },
    get spellcheck() {
      return inheritedAttribute(self(this), 'spellcheck') !== 'false';
    },
    set spellcheck(value: unknown) {
      setAttribute(self(this), 'spellcheck', `${!!value}`);
    },
    get translate() {
      return inheritedAttribute(self(this), 'translate') !== 'no';
    },
    set translate(value: unknown) {
      setAttribute(self(this), 'translate', value ? 'yes' : 'no');
    },
    click() {
      click(self(this));
    },
    attachInternals() {
      return attachInternals(self(this));
    },
  },
}));
