// https://drafts.csswg.org/cssom/#css-style-sheets
import { kept } from '../../dom/api/collections.ts';
import { getAttribute } from '../../dom/tree/attributes.ts';
import type { DomNode } from '../../dom/tree/nodes.ts';
import { bodyOf } from '../../dom/tree/walk.ts';
import { wrap } from '../../dom/wrap.ts';
import { bind, create, own } from '../../idl/binding.ts';
import { define, instantiate } from '../../idl/interface.ts';
import { List, listMembers, liveList } from '../../idl/list.ts';
import { adopted, Sheet, sheetsIn } from '../cascade/sheets.ts';
import { holderMembers, insertRule, mediaList } from './rules.ts';

const self = own<Sheet>;

export function exposeSheet(sheet: Sheet | undefined): object | null {
  if (sheet) sheet.object ??= instantiate('CSSStyleSheet', sheet);
  return sheet?.object ?? null;
}

define('StyleSheet', () => ({
  members: {
    get type() {
      return 'text/css';
    },
    get href() {
      return self(this).href;
    },
    get ownerNode() {
      return wrap(self(this).owner);
    },
    get parentStyleSheet() {
      return null;
    },
    get title() {
      const { owner } = self(this);
      return owner && getAttribute(owner, 'title');
    },
    get media() {
      return mediaList(self(this).media);
    },
    get disabled() {
      return self(this).disabled;
    },
    set disabled(value: unknown) {
      self(this).disable(!!value);
    },
  },
}));

define('CSSStyleSheet', () => ({
  parent: 'StyleSheet',
  construct(_, prototype) {
    const sheet = new Sheet(() => '');
    sheet.object = bind(create(prototype), sheet);
    return sheet.object;
  },
  mixins: [holderMembers],
  members: {
    get rules() {
      return Reflect.get(holderMembers, 'cssRules', this);
    },
    removeRule: holderMembers.deleteRule,
    addRule(selector: unknown, body: unknown, index?: number) {
      insertRule(self(this), `${selector} {${body}}`, index ?? self(this).rules.length);
      return -1;
    },
    replaceSync(text: unknown) {
      self(this).replace(`${text}`);
    },
    replace(text: unknown) {
      self(this).replace(`${text}`);
      return Promise.resolve(this);
    },
  },
}));

define('StyleSheetList', () => ({ members: listMembers() }));

/** For documents and shadow roots. */
export const styleRootMembers = {
  get styleSheets() {
    return kept(own<DomNode>(this), 'sheets', (root) =>
      liveList('StyleSheetList', new List(() => sheetsIn(root), exposeSheet)),
    );
  },
  get adoptedStyleSheets() {
    return adopted(own(this));
  },
  set adoptedStyleSheets(sheets: unknown[]) {
    adopted(own(this)).splice(0, Number.POSITIVE_INFINITY, ...sheets);
  },
  elementFromPoint() {
    return wrap(bodyOf(own<DomNode>(this).document));
  },
  elementsFromPoint: () => [],
  getAnimations: () => [],
};
