// The interfaces of text, comments, doctypes, fragments and shadow roots.
import { styleRootMembers } from '../../css/api/sheet.ts';
import { defineHandlers } from '../../events/listeners.ts';
import { focusRootMembers } from '../../html/focus.ts';
import { own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { exposeFields, stringOrEmpty } from '../../idl/plain.ts';
import { firstDocument } from '../tree/first-document.ts';
import { COMMENT, type DomFragment, type DomText, isText, newFragment, newText, TEXT } from '../tree/nodes.ts';
import { checkOffset, replaceData, setData, splitText } from '../tree/text.ts';
import { makeObject, wrap } from '../wrap.ts';
import { markupMembers } from './element.ts';
import { childMembers, idMembers, parentMembers, siblingMembers } from './family.ts';

const text = own<DomText>;
const shadow = own<DomFragment>;

const textConstructor =
  (type: number) =>
  ([data = '']: unknown[], prototype: object) =>
    makeObject(newText(firstDocument, `${data}`, type), prototype);

define('CharacterData', () => ({
  parent: 'Node',
  mixins: [childMembers, siblingMembers],
  members: {
    get data() {
      return text(this).data;
    },
    set data(value: unknown) {
      setData(text(this), stringOrEmpty(value));
    },
    get length() {
      return text(this).data.length;
    },
    substringData(offset: number, count: number) {
      const { data } = text(this);
      checkOffset(offset >>> 0, data.length);
      return data.slice(offset >>> 0, (offset >>> 0) + (count >>> 0));
    },
    appendData(data: unknown) {
      replaceData(text(this), text(this).data.length, 0, `${data}`);
    },
    insertData(offset: number, data: unknown) {
      replaceData(text(this), offset >>> 0, 0, `${data}`);
    },
    deleteData(offset: number, count: number) {
      replaceData(text(this), offset >>> 0, count >>> 0, '');
    },
    replaceData(offset: number, count: number, data: unknown) {
      replaceData(text(this), offset >>> 0, count >>> 0, `${data}`);
    },
  },
}));

define('Text', () => ({
  parent: 'CharacterData',
  construct: textConstructor(TEXT),
  members: {
    splitText(offset: number) {
      return wrap(splitText(text(this), offset >>> 0));
    },
    get wholeText() {
      let node = text(this);
      while (node.previous && isText(node.previous)) node = node.previous;
      let whole = node.data;
      for (let next = node.next; next && isText(next); next = next.next) whole += next.data;
      return whole;
    },
  },
}));

define('CDATASection', () => ({ parent: 'Text' }));
define('Comment', () => ({ parent: 'CharacterData', construct: textConstructor(COMMENT) }));
define('ProcessingInstruction', () => ({
  parent: 'CharacterData',
  finish: (prototype) => exposeFields(prototype, ['target']),
}));
define('DocumentType', () => ({
  parent: 'Node',
  mixins: [childMembers],
  finish: (prototype) => exposeFields(prototype, ['name', 'publicId', 'systemId']),
}));

define('DocumentFragment', () => ({
  parent: 'Node',
  construct: (_, prototype) => makeObject(newFragment(firstDocument), prototype),
  mixins: [parentMembers, idMembers],
}));

define('ShadowRoot', () => ({
  parent: 'DocumentFragment',
  mixins: [markupMembers, styleRootMembers, focusRootMembers],
  finish: (prototype) => defineHandlers(prototype, ['slotchange']),
  members: {
    get host() {
      return wrap(shadow(this).host ?? null);
    },
    get mode() {
      return shadow(this).options?.mode;
    },
    get delegatesFocus() {
      return !!shadow(this).options?.delegatesFocus;
    },
    get clonable() {
      return !!shadow(this).options?.clonable;
    },
    get serializable() {
      return !!shadow(this).options?.serializable;
    },
    get slotAssignment() {
      return shadow(this).options?.slotAssignment ?? 'named';
    },
  },
}));
