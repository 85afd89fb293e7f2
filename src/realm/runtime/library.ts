// A library is loaded when it is first needed. By then the page may have replaced any global, so it is handed its own.
import type { LIBRARIES } from '../host.ts';
import { host } from './bridge.ts';

/** The language's globals as they were before any script ran. The build declares this. */
declare const builtIns: object;

export function loadLibrary<Exports>(name: (typeof LIBRARIES)[number], webApis: object): Exports {
  const build = host.library(name) as (given: object) => Exports;
  // The original `Date` is not on the page's clock.
  return build({ ...builtIns, Date: globalThis.Date, ...webApis });
}
