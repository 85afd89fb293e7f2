import { usageError } from '../../core/errors.ts';
import type { ValueKind } from './values.ts';

/** OpenSearch takes no capitals in a name. The rest of an index's 255 bytes is for the crawl's. */
const PREFIX = /\/[a-z\d][a-z\d_.-]{0,99}$/;

export const indexAddress: ValueKind<string, string> = {
  placeholder: 'URL',
  read(input) {
    if (input === 'none') return input;
    const url = URL.parse(String(input).trim().replace(/\/$/, ''));
    // The address is not repeated, as it may hold a password.
    if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash)
      throw usageError(
        'expected an address such as http://host:9200/PREFIX; in a password, write / ? # as %2F %3F %23',
      );
    if (!PREFIX.test(url.pathname))
      throw usageError(
        "expected the address to end with a prefix for the indexes' names, in lower case, such as /docs",
      );
    return url.href;
  },
};
