// Regular expressions from a remote caller. RE2 matches in linear time, whatever the pattern.
import { RE2JS } from 're2js';
import { messageOf, quoted, usageError, within } from '../core/errors.ts';
import type { LinkRules } from '../core/link-rules.ts';

const MOST = { patterns: 100, characters: 500, instructions: 5000, textLength: 2048 };

function compile(patterns: string[]): (text: string) => boolean {
  if (patterns.length > MOST.patterns) throw usageError(`there are over ${MOST.patterns} patterns`);
  let size = 0;
  const compiled = patterns.map((pattern) => {
    try {
      if (pattern.length > MOST.characters) throw new Error(`it has over ${MOST.characters} characters`);
      const own = RE2JS.compile(pattern);
      size += own.programSize();
      if (size > MOST.instructions) throw new Error('the patterns are too complex');
      return own;
    } catch (error) {
      throw usageError(`${quoted(pattern)} is refused as an RE2 pattern: ${messageOf(error).slice(0, 120)}`);
    }
  });
  return (text) => compiled.some((own) => own.test(text.slice(0, MOST.textLength)));
}

/** Gives the test that says why a URL is left out, if it is. */
export function compilePathPatterns({ includePaths = [], excludePaths = [], matchesWholeUrl }: LinkRules) {
  const isIncluded = within('includePaths', () => compile(includePaths));
  const isExcluded = within('excludePaths', () => compile(excludePaths));
  return (url: URL): 'excluded' | 'not-included' | undefined => {
    const text = matchesWholeUrl ? url.href : url.pathname;
    if (isExcluded(text)) return 'excluded';
    return includePaths.length > 0 && !isIncluded(text) ? 'not-included' : undefined;
  };
}
