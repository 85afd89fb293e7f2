import type { Change } from '../../core/change.ts';
import type { Reason } from '../../core/outcome.ts';

/** Why a page is gone, or where it has moved from. `url` is the other page, if there is one. */
export interface ChangeCause {
  reason: Reason | 'moved';
  status: number | null;
  url: string | null;
}

/** The log keeps a sentence and no code, and released stores are full of them. */
const SENTENCES: [RegExp, ChangeCause['reason']][] = [
  [/^It was at (?<url>\S+)$/, 'moved'],
  [/^It redirects to (?<url>\S+)$/, 'redirected'],
  [/^It is a copy of (?<url>\S+)$/, 'duplicate'],
  [/^The server answered (?<status>\d{3})/, 'http-status'],
  [/^The site says that there is no such page/, 'soft-404'],
  [/^The page asks not to be indexed/, 'noindex'],
];

export function causeOf({ detail }: Change): ChangeCause | null {
  for (const [sentence, reason] of SENTENCES) {
    const found = sentence.exec(detail ?? '');
    if (found) return { reason, status: Number(found.groups?.status) || null, url: found.groups?.url ?? null };
  }
  return null;
}
