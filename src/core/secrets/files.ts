// A binary file that is kept although something was taken out of its text. Reading its bytes again would bring that back.
import type { Warning } from '../outcome.ts';

export const KEPT_UNCLEARED: Warning = {
  code: 'limit',
  detail: "Words that match one of the crawl's secrets were taken out of the file's text, but not out of the file.",
};

export const mayReadAgain = ({ warnings }: { warnings: Warning[] }): boolean =>
  !warnings.some(({ detail }) => detail === KEPT_UNCLEARED.detail);
