import { quoted, usageError } from '../core/errors.ts';
import { CRAWL_NAME } from '../core/store-location.ts';

export function readCrawlName(input: unknown): string {
  const name = typeof input === 'number' ? String(input) : input;
  if (typeof name === 'string' && CRAWL_NAME.test(name)) return name;
  throw usageError(`a crawl's name has 1 to 48 of the letters a to z, digits, - and _, unlike ${quoted(input)}`, {
    code: 'not-a-name',
    field: 'name',
  });
}
