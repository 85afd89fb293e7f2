// What passes between a renderer and the crawl.
import type { FormBody, HeaderMap } from './fetch.ts';
import type { Warning } from './outcome.ts';
import type { Capture } from './page-actions.ts';
import type { RefusedRequest, Trigger } from './safety/risk.ts';

/** A request that a page makes, in the Fetch standard's terms. It comes from the sandbox, so none of it is trusted. */
export interface PageRequest {
  url: string;
  method: string;
  headers: HeaderMap;
  body?: Uint8Array;
  /** `data` is XHR and fetch; `document` is a frame's page. The body of `socket` is a `SocketOrder`. */
  destination: 'script' | 'style' | 'data' | 'document' | 'worker' | 'socket';
  mode: 'cors' | 'no-cors' | 'same-origin';
  credentials: 'omit' | 'same-origin' | 'include';
  redirect: 'follow' | 'error' | 'manual';
}

export interface PageResponse {
  /** An opaque response has no status, headers or body, unless it is a script or a style sheet for the engine to run. */
  type: 'basic' | 'cors' | 'opaque' | 'opaqueredirect';
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
  /** Only those that the page may read. */
  headers: HeaderMap;
  body: Uint8Array;
  /** Set for scripts and style sheets: the same for the same bytes, so that they are sent and compiled once. */
  digest?: string;
}

export interface Exchange {
  request: PageRequest;
  response?: PageResponse;
}

/** The network as one page may use it, bound to that page's origin. */
export interface PageNetwork {
  /** Resolves to `undefined` where a browser would report a network error. Never rejects. */
  fetch(request: PageRequest, signal?: AbortSignal): Promise<PageResponse | undefined>;
  /** `document.cookie` as the page may read it now. */
  readCookies(): string;
  writeCookie(line: string): void;
  /** Ends the page's load. From now on its requests count as set off by this, and its cookies stay with the page. */
  act(trigger: Trigger): void;
  /** A network for another load within the same exploration. */
  branch(): PageNetwork;
  /** What exploration has set off on this network and its branches, and the fetcher did not send. */
  refused(): RefusedRequest[];
  /** Abandons requests in flight, and says which requests' loss may have left the page incomplete. */
  close(): Warning[];
}

/** A page that has loaded and is still open. Its methods reject once it is lost or out of time. */
export interface LivePage {
  /** Passes JSON to the explorer's script inside the page. The answer is untrusted. */
  ask(order: string): Promise<string>;
  /** Lets the page run until it is done again. Gives where its scripts have tried to take the visitor meanwhile. */
  settle(): Promise<string[]>;
  snapshot(): Promise<string>;
  /** Only in a browser. Gives a `data:` URL. */
  capture?(order: Capture): Promise<string>;
  /** Whether a script has thrown since the page loaded. */
  hasFailed(): boolean;
}

/** A page that has been rendered and kept running, so that its app can show another route. */
export interface PageSession {
  /**
   * Takes the app to the job's URL, and goes on as `render` does. Gives nothing if the page is lost or will not go.
   * Call it once: the rendering has the session again, if that can go on.
   */
  navigate(job: RenderJob): Promise<Rendering | undefined>;
  close(): void;
}

export interface RenderJob {
  /** With its fragment, when that is a route. */
  url: string;
  html: string;
  /** The bytes that `html` was decoded from. A browser needs them to take on the page's encoding. */
  body?: Uint8Array;
  /** The WHATWG name of the page's encoding, which its scripts and query strings inherit. */
  encoding: string;
  contentType: string;
  referrer: string;
  userAgent: string;
  locale: string;
  /** The time that the page's scripts may run for. Waiting for the network, or for other pages, is free. */
  scriptTimeoutMs: number;
  /** A CSS selector that the page is not done without. If nothing ever matches, a `wait-for` warning says so. */
  waitFor?: string;
  /** Pages with different keys never share a process. */
  isolation: string;
  /** Differs for each login and each caller. Nothing that one's pages have loaded may serve another's. */
  identity?: number;
  /** What the page finds in its local storage. */
  localStorage?: [key: string, value: string][];
  /** Its snapshots are to note the rules that scripts put into style sheets, in the attributes `SCRIPTED_STYLES`. */
  keepsStyles?: boolean;
  /** Called once for each attempt at the page. The renderer closes what it opens. */
  openNetwork(): PageNetwork;
  /** For a page that is to be captured. Without it, a browser loads no picture and no font. */
  loadAsset?(url: string): Promise<{ type: string; body: Uint8Array } | undefined>;
  /** Gets the page once it has loaded. The rendering is of the page before that, whatever happens then. */
  visitor?(page: LivePage, loaded: Rendering): Promise<void>;
  /** Asked when the visitor is done: whether to keep the page as a `session`. The engine may end that at any time. */
  keepsOpen?(): boolean;
  /** The page is likely to be kept for many routes. */
  isLongLived?: boolean;
  /** Aborting rejects the render with the signal's reason. */
  signal?: AbortSignal;
}

export interface Rendering {
  /**
   * The page after its scripts, with shadow trees as `<template shadowrootmode>`.
   * Absent when the scripts had to be stopped, and the static page stands.
   */
  html?: string;
  /** `location.href` at the end, which `pushState` may have moved. */
  url: string;
  /** Where scripts tried to take the visitor: `location`, `window.open`. */
  navigations: string[];
  warnings: Warning[];
  /** Web APIs that the page reached for and the engine lacks. */
  missingApis: string[];
  /** Its scripts took out content after reading sizes, which this engine only estimates. */
  hasFolded?: boolean;
  /** The engine knows that nothing in it would answer a visitor. */
  isInert?: boolean;
  session?: PageSession;
  /** For a route of a running app: the data that it was given ahead of this job, and whether a secret was sent for any. */
  earlier?: { exchanges: Exchange[]; isRestricted: boolean };
}

export interface Renderer {
  /** Rejects only when the job's signal aborts: whatever the page does ends in a `Rendering`. */
  render(job: RenderJob): Promise<Rendering>;
  close(): Promise<void>;
}

/** Said when a page is lost, or runs out of time, under its visitor. */
export const VISIT_CUT_SHORT: Warning = {
  code: 'explore-limit',
  detail:
    "Exploration ended early, since the page's scripts ran out of time or were stopped; --script-timeout allows more time.",
};

/** `--form`: the values to try in each field. `*` stands for all that the field offers. */
export interface FormPlan {
  /** The pages that hold the form. With none, the seeds. */
  urls: string[];
  selector?: string;
  fields: [name: string, values: string[]][];
}

/** A result page that only a POST brings. */
export interface PostedForm {
  url: string;
  text: string;
  post: FormBody;
}

export interface Exploration {
  /** The page's HTML in each state that showed something new, less those that a later one holds whole. */
  states: string[];
  /** The first state holds all that the page showed when it had loaded. */
  coversLoad: boolean;
  /** They add nothing but the links of the site's navigation, which is opened on only some of its pages. */
  onlyNavigation: boolean;
  /** That state with its `<style>` elements, which `states` lack, if it has any and the job keeps styles. */
  styledState?: string;
  /** Where actions led. */
  links: { url: string; text: string }[];
  /** Those of them whose bare fragment, such as `#tea/5`, is a route. */
  routes: string[];
  /** The links that a view setting has been written into, each with what it is without that. */
  plainLinks: [link: string, plain: string][];
  posts: PostedForm[];
  refused: RefusedRequest[];
  actions: number;
  /** How many controls went before their turn, and could not be brought back. */
  lost: number;
  /** A control in the content asked the site for something. What it showed may have been little here, and much on other pages. */
  hadEmptyWidget: boolean;
}

/** What scripts put into a page's text. */
export interface Addition {
  /** The first few that the page as served did not have. */
  words: string[];
  /** In characters. */
  growth: number;
  /** That is only white space, such as between items that a style sheet sets apart. */
  isBlank: boolean;
  /** It has no number, and the served markup has all its words, as it may have the labels of a search box. */
  wasInMarkup: boolean;
}

/** Digests of a page's scripts, and of the markup that they have to work with. */
export interface Signature {
  scripts: string;
  markup: string;
}

/** Those whose values a warm page is checked by. */
export const COMPARED_ATTRIBUTE =
  /^(?:href|src|srcset|data-src|poster|action|alt|title|datetime|value|aria-label|content)$/;
