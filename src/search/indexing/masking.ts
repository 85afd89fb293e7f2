// The index holds no secret, so that no snippet, completion or `url:` filter can give one away.

import type { SourcePage } from '../../core/search-index.ts';
import { createMask, maskValue } from '../../core/secrets/mask.ts';
import { masked } from '../../core/secrets/masking.ts';

/** Snippets are cut from the same text as was indexed. Links keep their URLs, by which their targets are found. */
export function maskedPage(page: SourcePage): SourcePage {
  const { url, title, ownTitle, text, asides, places, emphasis, meta, fields, links } = page;
  const mask = createMask();
  return {
    ...page,
    ...maskValue({ url, title, ownTitle, text, asides, places, fields, emphasis, meta }, mask),
    url: masked(url),
    // A page with no places takes its sections' titles from here.
    markdown: places?.length ? page.markdown : mask.text(page.markdown),
    links: () => links().map(({ url, text, inScope }) => ({ url, text: mask.url(text), inScope })),
  };
}
