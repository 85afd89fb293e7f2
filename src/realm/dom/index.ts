// What the runtime calls. `Dom…` records are the engine's own; a page may only ever be given `wrap(record)`.
// Loading a module defines its interfaces, each of which is built only when a page first needs it.
import '../html/index.ts';
import '../svg/index.ts';
import './api/document.ts';
import './api/leaves.ts';

export { hasFolded } from '../css/geometry/folding.ts';
export { revisitObserved, updateObservers, watchesIntersections } from '../css/geometry/observers.ts';
export { selectAll } from '../css/selectors/query.ts';
export { VIEWPORT } from '../css/syntax/conditions.ts';
export { fire } from '../events/dispatch.ts';
export { EventTarget } from '../events/event.ts';
export {
  defineHandlers,
  forgetListeners,
  hasListeners,
  listen,
  listenedTypes,
  makeEventTarget,
  watchListeners,
} from '../events/listeners.ts';
export { formEntries } from '../html/forms/submit.ts';
export { isAsyncScript } from '../html/script.ts';
export { attachWindow } from '../html/window.ts';
export { DOMException } from '../idl/exception.ts';
export { exposeClass, interfaceNames, interfaceOf } from '../idl/interface.ts';
export { markNative } from '../idl/native.ts';
export { type Environment, type FormEntry, type FormSubmission, setEnvironment, type UrlParts } from './environment.ts';
export { VOID } from './markup/html.ts';
export { isPlainText } from './markup/parse.ts';
export { snapshot } from './markup/snapshot.ts';
export { serialize } from './markup/xml.ts';
export { getAttribute, setAttribute } from './tree/attributes.ts';
export { baseUrl } from './tree/base-url.ts';
export { elementById } from './tree/ids.ts';
export { insertNode as insertParsed, insertText as insertParsedText, removeNode } from './tree/mutate.ts';
export * from './tree/nodes.ts';
export { insertParsedTemplate, templateContent } from './tree/shadow.ts';
export { contentVersion, countShadows } from './tree/versions.ts';
export { rootOf, textContent } from './tree/walk.ts';
export { nodeOf, wrap } from './wrap.ts';
export type { XPathLibrary } from './xpath/api.ts';
