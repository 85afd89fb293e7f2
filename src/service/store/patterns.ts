// Which of the user's patterns left a URL out. A store keeps only the reason, so the options say the rest.
import { compileUrlGlobs } from '../../base/glob.ts';
import type { PageRecord } from '../../core/record.ts';
import { readChoices, toSettings } from '../../engine/options.ts';
import type { Store } from '../../store/store.ts';

/** Those that a URL matches, or where it had to match one, all that it does not. */
export async function patternFinder(store: Store): Promise<(page: Pick<PageRecord, 'url' | 'reason'>) => string[]> {
  const settings = toSettings(readChoices((await store.readState()).options ?? {}));
  return ({ url: href, reason }) => {
    const url = new URL(href);
    const matched = (globs: string[]) => globs.filter((glob) => compileUrlGlobs([glob])(url));
    if (reason === 'excluded') return matched(settings.at(url).exclude);
    if (reason === 'removed') return matched(settings.overall.keepOut);
    if (reason === 'not-included') return settings.at(url).include;
    return reason === 'not-kept' ? settings.at(url).keep : [];
  };
}
