// Frames of the page's own origin get a window and a document. Those of other origins are not loaded.
import { DomDocument, type DomElement, fire, getAttribute } from '../dom/index.ts';
import { fetchLater } from '../net/transport.ts';
import { loadDocument } from '../parsing/document-parser.ts';
import { parseDocument } from '../parsing/inert-parsers.ts';
import { runText } from '../parsing/scripts.ts';
import { host } from '../runtime/bridge.ts';
import { MAX_FRAME_DEPTH, MAX_FRAMES } from '../runtime/limits.ts';
import { queueTask } from '../runtime/loop.ts';
import { warn } from '../runtime/report.ts';
import { delayLoad, Frame, frameOf, scopes } from '../runtime/scope.ts';
import { isSameOrigin, resolve, withoutFragment } from '../runtime/url.ts';
import { codeOf } from './navigation.ts';
import { openWindow } from './window.ts';

/** What a frame element holds. Its window is made only when something needs it. */
interface Slot {
  frame?: Frame | undefined;
  /** Whether the window has held a document other than its first, blank one. */
  used?: boolean;
  /** The window of another origin. */
  foreign?: object | undefined;
  /** Ends the load that is under way, and the parent's wait for it. */
  stop?: (() => void) | undefined;
}

/** Of the frame elements that are in a window's document. */
const slots = new Map<DomElement, Slot>();

/** All that a page can do with another origin's window. */
export function foreignWindow(assign: (href: unknown) => void = () => {}): object {
  const location = { replace: assign, assign };
  Object.defineProperty(location, 'href', { set: assign });
  const window = { closed: false, length: 0, postMessage() {}, focus() {}, blur() {}, close() {} };
  Object.defineProperty(window, 'location', { get: () => location, set: assign });
  return Object.assign(window, { window, self: window, frames: window });
}

function ancestry(element: DomElement): Frame[] {
  const frames: Frame[] = [];
  for (let frame = frameOf(element.document); frame; frame = frame.parent) frames.push(frame);
  return frames;
}

function hasRoom(element: DomElement): boolean {
  const count = scopes.filter((scope) => scope instanceof Frame).length;
  if (count <= MAX_FRAMES && ancestry(element).length <= MAX_FRAME_DEPTH) return true;
  warn('limit', `Only ${MAX_FRAMES} frames, nested ${MAX_FRAME_DEPTH} deep, were loaded.`);
  return false;
}

function frameIn(element: DomElement): Frame | undefined {
  const slot = slots.get(element);
  if (!slot || slot.foreign) return undefined;
  if (slot.frame || !hasRoom(element)) return slot.frame;
  const document = new DomDocument();
  document.inheritedBase = frameOf(element.document)?.base ?? null;
  document.referrer = element.document.url;
  parseDocument('', document);
  slot.frame = openWindow(document, element);
  slot.frame.afterLoad = () => fire(element, 'load');
  return slot.frame;
}

function closeFrame(slot: Slot): void {
  const { frame } = slot;
  slot.frame = slot.foreign = undefined;
  slot.used = false;
  if (!frame) return;
  frame.closed = true;
  for (const inner of frameElements(frame)) frameRemoved(inner);
}

export function loadFrame(element: DomElement, url: string, srcdoc?: string): void {
  const slot = slots.get(element);
  const parent = frameOf(element.document);
  if (!slot || !parent) return;
  slot.stop?.();
  const release = delayLoad(parent);
  const stop = () => {
    slot.stop = undefined;
    release();
  };
  slot.stop = stop;
  const finish = () => {
    if (slot.stop === stop) stop();
    fire(element, 'load');
  };
  const later = (run: () => void) => queueTask(() => slot.stop === stop && run(), parent);
  const show = (href: string, html: string, type: string) => {
    // The first document takes over the blank one's window, which the parent may already be holding.
    if (slot.used || slot.foreign) closeFrame(slot);
    const frame = frameIn(element);
    if (!frame) return finish();
    slot.used = true;
    frame.document.url = href;
    if (!href.startsWith('about:')) frame.document.inheritedBase = null;
    frame.afterLoad = finish;
    queueTask(() => loadDocument(frame, html, type), frame);
  };
  const leave = () => {
    closeFrame(slot);
    slot.foreign = foreignWindow();
    later(finish);
  };

  if (srcdoc !== undefined) later(() => show('about:srcdoc', srcdoc, 'text/html'));
  else if (url.startsWith('javascript:')) {
    later(() => {
      // Such URLs are mostly placeholders, which are not worth a window.
      const frame = /^[\s;]*(false|0|void\W*0\W*|''|"")?[\s;]*$/.test(codeOf(url)) ? undefined : frameIn(element);
      if (frame) runText(frame, codeOf(url));
      finish();
    });
  } else if (url.startsWith('about:')) {
    if (slot.used || slot.foreign) closeFrame(slot);
    later(finish);
  } else if (!isSameOrigin(url)) leave();
  else if (
    !hasRoom(element) ||
    ancestry(element).some(({ document }) => withoutFragment(document.url) === withoutFragment(url))
  ) {
    later(finish);
  } else {
    fetchLater(
      { url, destination: 'document', mode: 'same-origin', credentials: 'include' },
      (fetched) => {
        if (slot.stop !== stop) return;
        if (!fetched) return leave();
        const type = fetched.head.headers['content-type'] ?? 'text/html';
        show(
          fetched.head.redirected ? fetched.head.url : url,
          /html/i.test(type) ? host.decodeBody(fetched.bytes, type) : '',
          type,
        );
      },
      parent,
    );
  }
}

export function frameReady(element: DomElement): void {
  const parent = frameOf(element.document);
  if (!parent || parent.closed) return;
  if (!slots.has(element)) slots.set(element, {});
  const src = getAttribute(element, 'src')?.trim();
  loadFrame(element, (src && resolve(src, parent)) || 'about:blank', getAttribute(element, 'srcdoc') ?? undefined);
}

export function frameRemoved(element: DomElement): void {
  const slot = slots.get(element);
  slots.delete(element);
  slot?.stop?.();
  if (slot) closeFrame(slot);
}

export const frameWindow = (element: DomElement): object | null =>
  frameIn(element)?.global ?? slots.get(element)?.foreign ?? null;

export const frameDocument = (element: DomElement): DomDocument | null => frameIn(element)?.document ?? null;

/** No search of the tree, since libraries read `window.length` whenever they ask whether the window is a list. */
export const frameElements = (frame: Frame): DomElement[] =>
  [...slots.keys()].filter(({ document }) => document === frame.document);
