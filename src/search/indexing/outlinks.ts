import { keyOfLine } from '../../core/lines.ts';
import { type IndexSource, type Label, LINK_HASH_BITS, type SourcePage } from '../../core/search-index.ts';
import { canonicalize } from '../../core/url.ts';

const MAX_LINKS = 5000;
const MAX_LABEL = 200;
const HASHES = 2 ** LINK_HASH_BITS;

/** One number for a target and a text. */
export const labelKey = (target: number, hash: number): number => target * HASHES + hash;

/** Each page's links as the index keeps them, and the texts that their hashes stand for. */
export async function outlinksOf(pages: SourcePage[], source: IndexSource) {
  const followed = pages.map(({ links }) => links.filter((link) => link.inScope).slice(0, MAX_LINKS));
  const keys = new Map<string, string>();
  for (const links of followed)
    for (const { url } of links) if (!keys.has(url)) keys.set(url, canonicalize(new URL(url)).key);
  const ids = await source.idsOf([...new Set(keys.values())]);

  const labels = new Map<number, Label>();
  const lists = followed.map((links, at) => {
    const own = new Set<number>();
    for (const { url, text } of links) {
      const target = ids.get(keys.get(url) ?? '');
      if (target === undefined || target === pages[at]?.id) continue;
      const hash = keyOfLine(text) % HASHES;
      const key = labelKey(target, hash);
      own.add(key);
      if (text && !labels.has(key)) labels.set(key, [target, hash, text.slice(0, MAX_LABEL)]);
    }
    const list = new Uint32Array(2 * own.size);
    new Float64Array(own).sort().forEach((key, place) => {
      list[2 * place] = key / HASHES;
      list[2 * place + 1] = key % HASHES;
    });
    return list;
  });
  return { lists, labels: [...labels.values()] };
}
