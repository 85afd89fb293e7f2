// All that one page needs: what its markup names, what that names in turn, and what its scripts asked for.
import { decodeHtml } from '../../base/encoding/index.ts';
import type { Loaded, Resource } from '../../core/resource.ts';
import type { RawContent } from '../../core/visit.ts';
import type { Needs } from '../../store/sql/resources.ts';
import { type Reference, referencesInPage } from './references.ts';
import type { Found, Page, PageResources } from './resources.ts';

/** As many as a page's scripts may ask for. */
const MAX_RESOURCES = 2000;

export interface ArchivedPage extends Page {
  headers: Record<string, string>;
  encoding: string | null;
  raw: RawContent;
}

function* referencesOf({ url, headers, encoding, raw: { body, rendered, artefacts } }: ArchivedPage) {
  const served = decodeHtml(body, { contentType: headers['content-type'], url }).text;
  const how = { encoding: encoding ?? 'utf-8', scripted: rendered !== undefined };
  yield* referencesInPage(served, url, how);
  const { states = [], styledState } = artefacts ?? {};
  for (const state of [rendered, styledState, ...states.slice(styledState ? 1 : 0)])
    if (state !== undefined) yield* referencesInPage(state, artefacts?.url ?? url, how);
}

const nameOf = ({ destination, url }: Reference) => `${destination} ${url.href}`;

/** What a page's markup names, as one text to compare. */
export const namesIn = (page: ArchivedPage): string =>
  [...new Set(Array.from(referencesOf(page), nameOf))].sort().join('\n');

export async function gather(page: ArchivedPage, resources: PageResources): Promise<Needs> {
  const { loaded = [] } = page;
  const [code, data] = [new Map<string, Loaded>(), new Map<string, Loaded>()];
  for (const each of loaded) {
    const name = `${nameOf(each)} ${each.method} ${Buffer.from(each.post?.body ?? []).toString('latin1')}`;
    // Exploration may ask again, and a replay starts from the page as it loads.
    if (each.destination === 'data' && !data.has(name)) data.set(name, each);
    else if (each.destination !== 'data' && each.method === 'GET') code.set(nameOf(each), each);
  }
  const seen = new Set<string>();

  function find(reference: Reference): Found | Promise<Found> {
    if (seen.size > MAX_RESOURCES) return resources.beyondLimit(reference, MAX_RESOURCES);
    return resources.find(reference, reference.destination === 'media' ? undefined : code.get(nameOf(reference)));
  }

  async function follow(references: Iterable<Reference>): Promise<Resource[]> {
    const found: Promise<Resource[]>[] = [];
    for (const reference of references) {
      if (seen.size > MAX_RESOURCES || seen.has(nameOf(reference)) || !resources.wants(reference.url)) continue;
      seen.add(nameOf(reference));
      found.push(
        Promise.resolve(find(reference)).then(async ({ resource, next }) => [resource, ...(await follow(next))]),
      );
    }
    return (await Promise.all(found)).flat();
  }

  // Pictures come last, so that they are what a page with too many loses.
  const isMedia = ({ destination }: Reference) => Number(destination === 'media');
  const named = await follow([...referencesOf(page)].sort((a, b) => isMedia(a) - isMedia(b)));
  if (!page.loaded) return { named };
  const scripted = await follow(code.values());
  return { named, scripted: [...scripted, ...(await Promise.all(Array.from(data.values(), resources.keepData)))] };
}
