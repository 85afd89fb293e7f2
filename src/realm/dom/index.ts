// What the runtime calls. `Dom…` records are the engine's own; a page may only ever be given `wrap(record)`.
import type { FormEntry } from './environment.ts';
import type { DomDocument, DomElement, DomFragment, DomNode } from './tree/nodes.ts';

export { type Environment, type FormEntry, type FormSubmission, setEnvironment, type UrlParts } from './environment.ts';
// Nodes are made with `new`: new DomElement(document, localName, namespace, attributes), new DomText(document, data, COMMENT)…
export * from './tree/nodes.ts';

// The tree

/** The page's object for a node. */
export declare function wrap(node: DomNode | null): object | null;
/** The node behind a page's value, if it is one. */
export declare function nodeOf(value: unknown): DomNode | undefined;
/** Inserts with no validity check, moving the node if it has a parent. Observers and custom elements are told. */
export declare function insertParsed(parent: DomNode, node: DomNode, before?: DomNode | null): void;
/** Inserts text, joining it to the text node that precedes the place, if there is one. */
export declare function insertParsedText(parent: DomNode, data: string, before?: DomNode | null): void;
/**
 * Use in place of `insertParsed` for a `<template>` in a page's own markup. Returns where its children go: its content,
 * or the parent's new shadow root if it declares one.
 */
export declare function insertParsedTemplate(parent: DomNode, template: DomElement): DomFragment;
export declare function templateContent(template: DomElement): DomFragment;
export declare function removeNode(node: DomNode): void;
export declare function getAttribute(element: DomElement, name: string): string | null;
export declare function setAttribute(element: DomElement, name: string, value: string): void;
export declare function textContent(node: DomNode): string;
export declare function elementById(root: DomNode, id: string): DomElement | null;
/** Throws a SyntaxError DOMException for an invalid selector. */
export declare function selectAll(root: DomNode, selector: string): DomElement[];
/** The document's address, or its `<base>`. */
export declare function baseUrl(document: DomDocument): string;
/** `script.async`: true for a script made by a script, until that is set to false. */
export declare function isAsyncScript(script: DomElement): boolean;
/** What `new FormData(form, submitter)` starts with. */
export declare function formEntries(form: DomElement, submitter?: DomElement): FormEntry[];
/** Outer HTML, or XML in an XML document. */
export declare function serialize(node: DomNode): string;
/** The document as HTML, with shadow roots as `<template shadowrootmode>`. */
export declare function snapshot(document: DomDocument): string;
/** Moves whenever connected nodes, text or an `href` change; not for other attributes. */
export declare function contentVersion(): number;

// Interfaces and events. These are the page's own classes, to be extended: `class XMLHttpRequest extends EventTarget`.

export declare class DOMException extends Error {
  constructor(message?: string, name?: string);
  readonly code: number;
}
export declare class EventTarget {}
export declare class Event {
  constructor(type: string, init?: object);
}
/** Gives a class the looks of a built-in interface: enumerable members, a string tag, constants and `[native code]`. */
export declare function exposeClass<Class extends object>(
  name: string,
  type: Class,
  constants?: Record<string, number>,
): Class;
/** Makes a lone function print as `[native code]`. */
export declare function markNative<Callable extends object>(callable: Callable): Callable;
/** Adds `on…` properties for these event types to a prototype. */
export declare function defineHandlers(prototype: object, types: readonly string[]): void;
/**
 * Fires a trusted event at a node or at a page's object, and returns false if it was cancelled. `kind` names any event
 * interface (ProgressEvent, MessageEvent, ErrorEvent, PopStateEvent, HashChangeEvent, StorageEvent, CloseEvent,
 * PageTransitionEvent, PromiseRejectionEvent…). `load` at a window has the document as its target.
 */
export declare function fire(target: object, type: string, init?: object, kind?: string): boolean;
/** Dispatches an event of the runtime's own class, as trusted. */
export declare function dispatchTrusted(target: object, event: object): boolean;
/** Listens without going through methods that a page can replace. */
export declare function listen(target: object, type: string, callback: (event: object) => void): void;
export declare function hasListeners(target: object, type: string): boolean;
/** Makes an existing object, such as a worker's scope, an event target. */
export declare function makeEventTarget(object: object): void;

// The window

/**
 * Every DOM, HTML, SVG, CSS and event global, built on first call and the same thereafter: Node, HTMLDivElement, Image,
 * Option, CSS, NodeFilter, DOMParser, MutationObserver, EventTarget, DOMException, Window… Not AbortController.
 */
export declare const interfaces: Record<string, () => object>;
/**
 * Makes `window` (the global, or a frame's stand-in) the window of `document`. It becomes an event target with every
 * `on…` property; its prototype becomes Window.prototype, behind which elements are found by id and name; and it gets
 * getComputedStyle, matchMedia, getSelection, customElements and event. Call it before parsing.
 */
export declare function attachWindow(window: object, document: DomDocument): void;
export declare const VIEWPORT: { width: 1280; height: 800 };
