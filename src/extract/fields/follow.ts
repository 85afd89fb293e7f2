// `--follow`: the URLs that stand in the regions that the user names.
import { parseSource, type Source } from '../../core/source.ts';
import { linksOf, MAX_LINKS } from '../links.ts';
import { selectAll } from '../select.ts';
import type { Parent } from '../tree.ts';
import type { View } from '../view.ts';
import { stretchesBetween } from './between.ts';
import type { FieldSources } from './index.ts';
import { valuesAt } from './json-path.ts';
import { type MarkupSource, matchesIn } from './matches.ts';

function urlsIn(view: View, source: MarkupSource): string[] {
  const linksIn = (region: Parent) => linksOf(region, view.resolve, view.isUnshown).map(({ url }) => url);
  if (source.kind === 'between') return [...stretchesBetween(view.markup(), source)].flatMap(linksIn);
  if (source.attribute && source.attribute !== 'html') return [...matchesIn(view, source)];
  return linksIn({
    nodeName: '#document-fragment',
    childNodes: selectAll(view.root, source.selector, { nested: false }),
  });
}

export function followedUrls({ states, served, data }: FieldSources, sources: string[]): string[] {
  const read = (source: Source): unknown[] => {
    if (source.kind === 'json') return data().flatMap((json) => valuesAt(json, source.path).flat());
    const found = states.flatMap((state) => urlsIn(state, source));
    const original = found.length === 0 && source.kind === 'between' ? served() : undefined;
    return original ? urlsIn(original, source) : found;
  };
  const resolve = (href: unknown) => (typeof href === 'string' && href && states[0]?.resolve(href)?.href) || [];
  return [...new Set(sources.map(parseSource).flatMap(read).flatMap(resolve))].slice(0, MAX_LINKS);
}
