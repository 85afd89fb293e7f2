// Masks what leaves a store: exports, feeds, webhook posts and a published search.

import type { PageRecord } from '../record.ts';
import type { Resource } from '../resource.ts';
import { isTextual } from '../resource-type.ts';
import type { RawContent } from '../visit.ts';
import { edited } from './bodies.ts';
import { createMask, type Mask, maskValue, REDACTED, withoutSecretHeaders } from './mask.ts';
import type { UrlKeys } from './url-keys.ts';
import { keyedHash } from './user-key.ts';

/** Pages that differ only by a key stay apart. The hash is keyed, since a plain one would let a password be guessed. */
const keyedMask = (keys?: UrlKeys): Mask =>
  createMask((secret) => `${REDACTED}-${keyedHash('mask', secret).slice(0, 12)}`, keys?.pageNames);

/** For a change, a version or any other JSON value. Without the store's `keys`, all that may be a secret is masked. */
export const masked = <Value>(value: Value, keys?: UrlKeys): Value => maskValue(value, keyedMask(keys));

export function maskedRecord(record: PageRecord, keys?: UrlKeys): PageRecord {
  const mask = keyedMask(keys);
  // The links go first, so that the mask knows their secrets in the text.
  const links = maskValue(record.links, mask);
  const headers = withoutSecretHeaders(record.headers);
  return { ...maskValue({ ...record, headers, links: [] }, mask), links };
}

/** What it posted was masked before it was stored. */
export const maskedResource = ({ post, ...rest }: Resource, keys: UrlKeys): Resource => ({
  ...masked(rest, keys),
  post,
});

export function maskedCopy({ body, ...rest }: RawContent, contentType: string | null, keys: UrlKeys): RawContent {
  const mask = keyedMask(keys);
  return {
    body: isTextual(contentType) ? edited(body, mask.text) : body,
    ...maskValue(rest, mask),
  };
}
