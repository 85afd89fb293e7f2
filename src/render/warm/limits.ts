import { availableParallelism } from 'node:os';

/**
 * A route type's first routes are all compared with fresh loads, and then these, and then every so many. So are the next
 * few once a part that every route had has gone, in case the app never puts it back.
 */
export const SAMPLES = { first: 3, later: [12, 40], every: 100, ofDropped: 2 };
/** A route type is given up once it has had this many doubts, and they are this share of its routes. Each is drawn twice. */
export const MAX_DOUBTS = { count: 4, share: 0.3 };
/** After this many pages in a row have left no session, others stop waiting for one, and then stop keeping any. */
export const MAX_LOSSES = { waiting: 2, keeping: 20 };
/** An app that actions have changed is kept from this page of its type on, and after up to so many. Otherwise its samples would not pay. */
export const USED_APPS = { fromPage: 6, maxActions: 25 };
/** No more of them are kept once this many in a row have gone on showing what an action brought, away from its route. */
export const MAX_UNCLEAN = 4;

/** A route type gets one more session for each `waitMs` that its routes wait for the network. */
export const SESSIONS = { least: Math.min(Math.ceil(availableParallelism() / 2), 4), most: 6, waitMs: 40 };
/** Exploration is mostly the sandbox's work, so each core can have an app that is explored. */
export const USED_SESSIONS = Math.min(availableParallelism(), 4);
/** Once this many routes of a type have been taken from running apps, its apps are taken to live long. */
export const LONG_LIFE = 7;
/** A page that has held its session for this long is no longer waited for. */
export const MAX_HOLD_MS = 2000;
/** For a whole crawl. */
export const MAX_IDLE_SESSIONS = 8;
export const MAX_IDLE_MS = 20_000;
export const ROUTES_PER_SESSION = 300;

/** A page with more characters of markup, or more bytes of data, than this is not checked, and so is loaded afresh. */
export const MAX_CHECKED_SIZE = 2_000_000;
/** Of the words, and of the parts of pages and of their data, that are remembered for one route type. */
export const MAX_REMEMBERED = 10_000;
export const MAX_ROUTE_TYPES = 50;
/** Of those that have been met once. */
export const MAX_SHELLS = 2000;
/** In characters and bytes, for all the routes that exploration has drawn and the crawl has not come to. */
export const MAX_DRAWN_SIZE = 16_000_000;
