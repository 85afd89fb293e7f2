// What HTML adds to Document.

import { fontsOf } from '../css/api/fonts.ts';
import { kept } from '../dom/api/collections.ts';
import { environment } from '../dom/environment.ts';
import { selectionOf } from '../dom/ranges/selection.ts';
import { getAttribute, setAttribute } from '../dom/tree/attributes.ts';
import { liveDescendants } from '../dom/tree/live.ts';
import { lookUp } from '../dom/tree/lookup.ts';
import { insertNode, replaceNode, replaceWithText } from '../dom/tree/mutate.ts';
import { collapseSpace } from '../dom/tree/names.ts';
import { attachment, type DomDocument, HTML_NS, isTag, newElement } from '../dom/tree/nodes.ts';
import { bodyOf, childTag, childText, elementFrom } from '../dom/tree/walk.ts';
import { elementArgument, wrap } from '../dom/wrap.ts';
import { own } from '../idl/binding.ts';
import { List, liveList } from '../idl/list.ts';
import { allOf } from './all.ts';

const self = own<DomDocument>;

const headOf = (document: DomDocument) => childTag(childTag(document, 'html'), 'head');
const titleOf = (document: DomDocument) =>
  lookUp(document, 'title', (element) => isTag(element, 'title'), 1)[0] ?? null;
const assigned = attachment((_: DomDocument): { domain?: string; designMode?: string } => ({}));

function setTitle(document: DomDocument, text: string): void {
  const title = titleOf(document) ?? newElement(document, 'title', HTML_NS);
  const head = headOf(document);
  if (title.parent === null && head) insertNode(head, title);
  replaceWithText(title, text);
}

function lastModified(): string {
  const [, year, month, day, time] = /(\d+)-(\d+)-(\d+)T([\d:]+)/.exec(new Date().toISOString()) ?? [];
  return `${month}/${day}/${year} ${time}`;
}

export const htmlDocumentMembers = {
  __proto__: null,
  get defaultView() {
    return self(this).window;
  },
  get location() {
    return self(this).window && environment.location(self(this));
  },
  set location(url: unknown) {
    if (self(this).window) Reflect.set(environment.location(self(this)), 'href', url);
  },
  get domain() {
    return (
      assigned(self(this)).domain ??
      environment.parseUrl('', self(this).inheritedBase ?? self(this).url)?.hostname ??
      ''
    );
  },
  set domain(value: unknown) {
    assigned(self(this)).domain = `${value}`;
  },
  get designMode() {
    return assigned(self(this)).designMode ?? 'off';
  },
  set designMode(value: unknown) {
    assigned(self(this)).designMode = `${value}`.toLowerCase();
  },
  get referrer() {
    return self(this).referrer;
  },
  get cookie() {
    return environment.readCookie(self(this));
  },
  set cookie(line: unknown) {
    environment.writeCookie(self(this), `${line}`);
  },
  get lastModified() {
    return lastModified();
  },
  get readyState() {
    return self(this).readyState;
  },
  get currentScript() {
    return wrap(self(this).currentScript);
  },
  get title() {
    const title = titleOf(self(this));
    return title ? collapseSpace(childText(title)) : '';
  },
  set title(text: unknown) {
    setTitle(self(this), `${text}`);
  },
  get dir() {
    const root = elementFrom(self(this).first);
    return (root && getAttribute(root, 'dir')) ?? '';
  },
  set dir(value: unknown) {
    const root = elementFrom(self(this).first);
    if (root) setAttribute(root, 'dir', `${value}`);
  },
  get head() {
    return wrap(headOf(self(this)));
  },
  get body() {
    return wrap(bodyOf(self(this)));
  },
  set body(value: unknown) {
    const [old, root] = [bodyOf(self(this)), elementFrom(self(this).first)];
    if (root && old) replaceNode(root, old, elementArgument(value));
    else if (root) insertNode(root, elementArgument(value));
  },
  get scrollingElement() {
    return wrap(self(this).quirks ? bodyOf(self(this)) : elementFrom(self(this).first));
  },
  get hidden() {
    return self(this).window === null;
  },
  get visibilityState() {
    return self(this).window ? 'visible' : 'hidden';
  },
  get fullscreenElement() {
    return null;
  },
  get fullscreenEnabled() {
    return false;
  },
  get all() {
    return allOf(self(this));
  },
  get timeline() {
    return { currentTime: environment.now() };
  },
  get fonts() {
    return fontsOf(self(this));
  },
  getElementsByName(value: unknown) {
    const [document, name] = [self(this), `${value}`];
    const follow = () => liveDescendants(document, 'matching', (element) => getAttribute(element, 'name') === name);
    return kept(document, `name ${name}`, () => liveList('NodeList', new List(follow(), wrap)));
  },
  getSelection() {
    return selectionOf(self(this));
  },
  open() {
    environment.open(self(this));
    return this;
  },
  close() {
    environment.close(self(this));
  },
  write(...parts: unknown[]) {
    environment.write(self(this), parts.map(String).join(''));
  },
  writeln(...parts: unknown[]) {
    environment.write(self(this), `${parts.map(String).join('')}\n`);
  },
  caretRangeFromPoint: () => null,
  exitFullscreen: () => Promise.reject(new TypeError('Document not active')),
  hasFocus: () => true,
  execCommand: () => false,
  queryCommandSupported: () => false,
  queryCommandEnabled: () => false,
  queryCommandState: () => false,
  queryCommandValue: () => '',
  clear() {},
  captureEvents() {},
  releaseEvents() {},
};
