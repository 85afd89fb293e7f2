import type { HeaderMap } from './fetch.ts';

const LINK = /<([^<>]*)>((?:"[^"]*"|[^<"])*)/g;
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]*))/g;

/** The URL, perhaps a relative one, that a `Link` header (RFC 8288) gives with `rel="next"`. Many APIs page by it alone. */
export function nextPageIn({ link = '' }: HeaderMap): string | undefined {
  for (const [, target, parameters = ''] of link.matchAll(LINK)) {
    const [, , quoted, bare] = [...parameters.matchAll(PARAMETER)].find(([, name]) => /^rel$/i.test(name ?? '')) ?? [];
    if (/(?:^|\s)next(?:\s|$)/i.test(quoted ?? bare ?? '')) return target;
  }
  return undefined;
}
