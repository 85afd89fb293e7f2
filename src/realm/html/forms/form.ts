// The form element, whose controls are its properties.

import { isNamed, kept } from '../../dom/api/collections.ts';
import { getAttribute, setAttribute } from '../../dom/tree/attributes.ts';
import { behaviours } from '../../dom/tree/behaviour.ts';
import { type LiveElements, liveDescendants } from '../../dom/tree/live.ts';
import { attributeKey, lookUp } from '../../dom/tree/lookup.ts';
import { attachment, type DomElement, isTag } from '../../dom/tree/nodes.ts';
import { rootOf, treeOrder } from '../../dom/tree/walk.ts';
import { elementArgument, elementProxies, wrap } from '../../dom/wrap.ts';
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { List, liveList, staticList } from '../../idl/list.ts';
import { defineElement } from '../define.ts';
import { noteName } from '../named.ts';
import { urlAttribute } from '../reflect.ts';
import { setChecked } from './input.ts';
import { controlsOf, liveControls } from './listed.ts';
import { formOwner, isListed, noteForm } from './owner.ts';
import { controlType, controlValue, isChecked } from './state.ts';
import { requestSubmit, reset, submit } from './submit.ts';
import { checkValidity } from './validity.ts';

const self = own<DomElement>;

const radiosIn = (list: object) =>
  own<List<DomElement>>(list)
    .read()
    .filter((control) => controlType(control) === 'radio');

define('RadioNodeList', () => ({
  parent: 'NodeList',
  members: {
    get value() {
      return radiosIn(this).filter(isChecked).map(controlValue)[0] ?? '';
    },
    set value(value: unknown) {
      const radio = radiosIn(this).find((each) => controlValue(each) === `${value}`);
      if (radio) setChecked(radio, true);
    },
  },
}));

define('HTMLFormControlsCollection', () => ({ parent: 'HTMLCollection' }));

const listedControls = attachment((form) =>
  liveControls(form, 'controls', (control) => controlType(control) !== 'image'),
);

/** A control hides a member only of these names. Others are spared a search of the page at each use. */
const HIDEABLE = /^(?:action|method|target|name|id|title|submit|reset|length|elements|style|dir|lang)$/;

const listsByName = attachment(() => new Map<string, LiveElements>());

/** With more controls than this, the page's index finds a name sooner. */
const FEW_CONTROLS = 200;

function lookUpControls(form: DomElement, name: string): DomElement[] {
  const isOwn = (each: DomElement) => isListed(each) && isNamed(each, name) && formOwner(each) === form;
  const found = ['name', 'id'].flatMap((key) => lookUp(rootOf(form), attributeKey(key, name), isOwn));
  return [...new Set(found)].sort(treeOrder);
}

/** Pages go through a group by its name, as in `form.choice[i]`. One of more controls than this is followed. */
const SMALL_GROUP = 64;

/** Each use of a member asks, so those names have lists of their own, as those of large groups do. */
function controlsNamed(form: DomElement, name: string): readonly DomElement[] {
  const test = (control: DomElement) => isNamed(control, name);
  if (!HIDEABLE.test(name) && !listsByName(form).has(name)) {
    const found = controlsOf(form).length > FEW_CONTROLS ? lookUpControls(form, name) : controlsOf(form).filter(test);
    if (found.length <= SMALL_GROUP) return found;
  }
  const list = listsByName(form).get(name) ?? liveControls(form, 'matching', test);
  listsByName(form).set(name, list);
  return list();
}

const imagesOf = attachment((form) => liveDescendants(form, 'elements', (each) => isTag(each, 'img')));

function controlList(form: DomElement, withImages = false): List<DomElement> {
  const list = new List(listedControls(form), wrap);
  list.named = (name) => {
    const read = () => controlsNamed(form, name);
    const controls = read();
    if (controls.length > SMALL_GROUP)
      return kept(form, `group ${name}`, () => liveList('RadioNodeList', new List(read, wrap)));
    const found = [...controls];
    if (found.length === 0 && withImages) found.push(...imagesOf(form)().filter((each) => isNamed(each, name)));
    return found.length > 1 ? staticList('RadioNodeList', found, wrap) : (wrap(found[0] ?? null) ?? undefined);
  };
  return list;
}

elementProxies.set('HTMLFormElement', (form) => {
  const list = controlList(form, true);
  list.hidesMember = (name) => HIDEABLE.test(name);
  return list;
});

behaviours.set('form', {
  connected(form) {
    noteName(form);
    noteForm(form);
  },
  disconnected: noteForm,
  attributeChanged(form, name) {
    if (name === 'name') noteName(form);
  },
});

const ENCODINGS = 'application/x-www-form-urlencoded|multipart/form-data|text/plain';

defineElement('Form', 'form', () => ({
  strings: 'name target rel acceptCharset=accept-charset',
  flags: 'noValidate',
  keywords: { method: 'get|post|dialog', autocomplete: 'on|off', enctype: ENCODINGS, 'encoding=enctype': ENCODINGS },
  members: {
    get action() {
      return getAttribute(self(this), 'action') ? urlAttribute(self(this), 'action') : self(this).document.url;
    },
    set action(value: unknown) {
      setAttribute(self(this), 'action', `${value}`);
    },
    get elements() {
      return kept(self(this), 'elements', (form) => liveList('HTMLFormControlsCollection', controlList(form)));
    },
    get length() {
      return listedControls(self(this))().length;
    },
    submit() {
      submit(self(this));
    },
    requestSubmit(submitter?: unknown) {
      requestSubmit(self(this), submitter == null ? undefined : elementArgument(submitter));
    },
    reset() {
      reset(self(this));
    },
    checkValidity() {
      return checkValidity(self(this));
    },
    reportValidity() {
      return checkValidity(self(this));
    },
    [Symbol.iterator]: Array.prototype.values,
  },
}));
