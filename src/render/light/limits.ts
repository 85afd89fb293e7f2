// The limits on sandbox processes. Those on a page's own behaviour are in realm/runtime/limits.ts.
const MB = 1024 * 1024;

export const HEAP_LIMIT_MB = 512;
export const YOUNG_GENERATION_MB = 56;
/** When a process collects all its garbage between two turns, ahead of V8's minor collection. */
export const SWEEP = { youngAbove: (YOUNG_GENERATION_MB - 4) * MB, oldBelow: 64 * MB };
/** The heap limit ignores buffers, so the parent also watches resident memory. */
export const RESIDENT_LIMIT = 1024 * MB;
/** A process that has grown this large, or has served this many pages, takes no more: V8 never frees some of a page. */
export const RETIRE_AT_RESIDENT = 400 * MB;
export const RETIRE_AFTER_PAGES = 2000;
export const RETIRE_WHEN_IDLE_MS = 30_000;

/** Where so many recent pages have this mean length, they go to a process that optimises, and so do the next so many. */
export const LARGE_PAGES = { recent: 8, length: 300_000, next: 50 };

export const PAGES_PER_PROCESS = 16;
/** Pages that may want a process's core at once. Others wait, or get another process. */
export const RUNNABLE_PAGES = 3;
/** A process that has grown this large has heavy pages, and takes another only while all of those wait. */
export const HEAVY_AT_RESIDENT = 260 * MB;
/** Once a page has cost `cpuMs`, a process takes a second page only while it is idle, until so many cheaper ones have ended. */
export const COSTLY_PAGES = { cpuMs: 1500, cheaper: 8 };
/** A page over its time stops itself between tasks. This much later, its process is killed. */
export const KILL_GRACE_MS = 300;

export const MAX_MESSAGE_BYTES = 64 * MB;
export const MAX_REQUESTS_IN_FLIGHT = 2000;
export const MAX_URL_LENGTH = 32_768;
export const MAX_COOKIE_LENGTH = 8192;
/** For each list in a rendering: warnings, navigations and missing APIs. */
export const MAX_LIST_LENGTH = 100;
export const MAX_DETAIL_LENGTH = 300;

/** What each process keeps compiled, in characters of source and in scripts. */
export const FILE_CACHE = { maxSize: 32 * MB, max: 2000 };
export const INLINE_CACHE = { maxSize: 2 * MB, max: 500 };
/** Characters of modules that one page's time may go to compiling whole, for the pages after it. */
export const MAX_COMPILED_AHEAD = 4 * MB;
/** What it keeps of short pieces of markup that it has parsed. */
export const SNIPPET_CACHE = { maxSize: 2 * MB, max: 2000 };
export const MAX_SNIPPET_LENGTH = 4096;
/** What it keeps of longer ones that scripts have inserted, such as a site's menu. */
export const FRAGMENT_CACHE = { maxSize: 4 * MB, max: 20 };

/** Deeper elements become siblings, as in Chromium. */
export const MAX_TREE_DEPTH = 512;
