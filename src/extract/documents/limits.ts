const MB = 1024 * 1024;

/** Processor time for one file. */
export const CPU_LIMIT_MS = 60_000;
/** For a process that is stuck without working, and for systems that do not tell its processor time. */
export const CLOCK_LIMIT_MS = 180_000;
export const HEAP_LIMIT_MB = 1024;
/** The heap limit ignores buffers, so the parent also watches resident memory. */
export const RESIDENT_LIMIT = 2048 * MB;
export const RETIRE_AT_RESIDENT = 400 * MB;
export const RETIRE_WHEN_IDLE_MS = 10_000;
export const MAX_PROCESSES = 4;

/** For the parts of an archive that are read, together. */
export const MAX_UNZIPPED_BYTES = 256 * MB;
export const MAX_XML_DEPTH = 256;
/** In characters, markup included. The rest of a longer document is left out, with a warning. */
export const MAX_CONTENT_LENGTH = 10_000_000;
export const MAX_MESSAGE_BYTES = 128 * MB;
