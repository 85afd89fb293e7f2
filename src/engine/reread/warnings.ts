// The warnings that last only until a page is read again.

import type { Warning } from '../../core/outcome.ts';

const FAILED = 'It keeps its earlier text, as it failed under new rules';

export const noteOfFailure = (cause: string): Warning => ({ code: 'unread', detail: `${FAILED}: ${cause}` });

export const isFailureNote = ({ detail }: Warning): boolean => detail.startsWith(FAILED);

/** The others tell of the page's scripts and their requests, which are not run again. */
export const isOfTheRules = (warning: Warning): boolean =>
  warning.code === 'field' ||
  (warning.code === 'limit' && /^Fields and rows/.test(warning.detail)) ||
  isFailureNote(warning);
