import {
  attachWindow,
  type DomDocument,
  type DomElement,
  getAttribute,
  interfaceNames,
  interfaceOf,
  rootOf,
  VIEWPORT,
  wrap,
} from '../dom/index.ts';
import { host } from '../runtime/bridge.ts';
import { defineFunctions, defineLazily, defineTable, type GlobalTable, singleton } from '../runtime/globals.ts';
import { noteNavigation } from '../runtime/report.ts';
import { currentScope, Frame, topFrame } from '../runtime/scope.ts';
import { pageOrigin, parseUrl, resolve } from '../runtime/url.ts';
import { deliver, messageOf, type Transfer } from '../web/messaging.ts';
import { urlInterface } from '../web/url.ts';
import { navigator, screen, visualViewport } from './device.ts';
import { foreignWindow, frameElements } from './frames.ts';
import { historyInterface } from './history.ts';
import './idle-interfaces.ts';
import { replaceable } from '../idl/interface.ts';
import { assignLocation, locationOf } from './location.ts';
import { scroller } from './scrolling.ts';
import { installSharedGlobals } from './shared-globals.ts';
import { localStorage, sessionStorage, storageInterface } from './storage.ts';
import { frameFunctions } from './timers.ts';
import { workerInterface } from './worker.ts';

const openPopup =
  (frame: Frame) =>
  (url: unknown = '', target?: unknown) => {
    if (/^_(self|top|parent)$/.test(`${target}`)) {
      if (url) assignLocation(frame, url);
      return frame.global;
    }
    const note = (to: unknown) => to && noteNavigation(resolve(`${to}`, frame) ?? '');
    note(url);
    return Object.assign(foreignWindow(note), { document: { open() {}, write() {}, writeln() {}, close() {} } });
  };

const postMessage =
  (frame: Frame) => (data: unknown, target?: string | { targetOrigin?: string }, transfer?: Transfer) => {
    const origin = pageOrigin();
    const hasOptions = typeof target === 'object';
    const wanted = `${(hasOptions ? target?.targetOrigin : target) ?? '/'}`;
    const message = messageOf(data, hasOptions ? (target as Transfer) : transfer);
    if (wanted !== '*' && wanted !== '/' && parseUrl(wanted)?.origin !== origin) return;
    deliver(frame.global, { ...message, origin, source: currentScope().global }, frame);
  };

const nothing = () => () => {};

const FUNCTIONS: GlobalTable<Frame> = {
  webkitRequestAnimationFrame: frameFunctions.requestAnimationFrame,
  webkitCancelAnimationFrame: frameFunctions.cancelAnimationFrame,
  postMessage,
  open: openPopup,
  scroll: scroller(false),
  scrollTo: scroller(false),
  scrollBy: scroller(true),
  // A visitor who agrees to nothing.
  alert: nothing,
  confirm: () => () => false,
  prompt: () => () => null,
  print: nothing,
  focus: nothing,
  blur: nothing,
  close: nothing,
  stop: nothing,
  moveTo: nothing,
  moveBy: nothing,
  resizeTo: nothing,
  resizeBy: nothing,
  captureEvents: nothing,
  releaseEvents: nothing,
};

const OBJECTS: GlobalTable<Frame> = {
  history: (frame) => new (historyInterface())(frame),
  History: historyInterface,
  Location: (frame) => locationOf(frame).constructor,
  localStorage,
  sessionStorage,
  Storage: storageInterface,
  screen,
  Screen: () => screen().constructor,
  visualViewport,
  external: () => singleton('External', { AddSearchProvider() {}, IsSearchProviderInstalled() {} }),
  clientInformation: navigator,
  Worker: workerInterface,
  webkitURL: urlInterface,
};

/** Gives a document a window: the page's own global, or a new one for the document of a frame element. */
export function openWindow(document: DomDocument, owner: DomElement | null): Frame {
  const frame = new Frame(owner ? host.createScope() : globalThis, document, owner);
  const { global } = frame;
  const { width, height } = VIEWPORT;
  installSharedGlobals(frame);
  defineLazily(global, interfaceNames(), interfaceOf);
  for (const table of [frameFunctions, FUNCTIONS]) defineFunctions<Frame>(global, table, frame);
  defineTable(global, OBJECTS, frame);
  let name = (owner && getAttribute(owner, 'name')) ?? '';
  Object.assign(global, {
    __proto__: null,
    self: global,
    frames: global,
    parent: (frame.parent ?? frame).global,
    opener: null,
    closed: false,
    status: '',
    innerWidth: width,
    innerHeight: height,
    outerWidth: width,
    outerHeight: height,
    devicePixelRatio: 1,
    scrollX: 0,
    scrollY: 0,
    pageXOffset: 0,
    pageYOffset: 0,
    screenX: 0,
    screenY: 0,
    screenLeft: 0,
    screenTop: 0,
  });
  Object.defineProperties(global, {
    window: { value: global, enumerable: true },
    top: { value: topFrame().global, enumerable: true },
    location: { get: () => locationOf(frame), set: (url) => assignLocation(frame, url), enumerable: true },
    name: {
      get: () => name,
      set(value) {
        name = `${value}`;
      },
      enumerable: true,
      configurable: true,
    },
  });
  replaceable(global, 'frameElement', () => wrap(owner));
  replaceable(global, 'length', () => frameElements(frame).filter((each) => rootOf(each) === document).length);
  attachWindow(global, document);
  Object.defineProperty(global, 'document', {
    value: wrap(document),
    enumerable: true,
    writable: false,
    configurable: false,
  });
  return frame;
}
