// A look that lies within the page itself, in `data:` URLs, for a copy that may make no request at all.
import type { KeptResource, Resource } from '../../core/resource.ts';
import { dataUrl, finderOf, fragmentOf, isSvg, isVisible, type Look, stillSheet, type Visible } from './look.ts';

/** Of the bodies that are read, and again of those that are put into the page, where one may come many times. */
const MAX_BYTES = 24_000_000;
const MAX_IMPORT_DEPTH = 8;

/** No browser of today reads these fonts, and they are often most of a site's bytes. */
const isObsolete = ({ url }: Visible) => /\.eot(\?|$)/i.test(url);

export async function embeddedLook(
  all: Resource[],
  bodyOf: (resource: KeptResource) => Promise<Uint8Array | undefined>,
): Promise<Look> {
  const resources = all.filter(isVisible).filter((each) => !isObsolete(each));
  const bodies = new Map<Visible, Uint8Array>();
  const isMedia = ({ destination }: Visible) => Number(destination === 'media');
  let room = MAX_BYTES;
  for (const resource of resources.sort((a, b) => isMedia(a) - isMedia(b))) {
    const body = room > 0 ? await bodyOf(resource) : undefined;
    if (!body || body.length > room) continue;
    bodies.set(resource, body);
    room -= body.length;
  }

  const find = finderOf(resources);
  const importing: Visible[] = [];
  room = MAX_BYTES;
  const locate: Look['locate'] = (href, { isStyle }) => {
    const resource = find(href, isStyle);
    const body = resource && bodies.get(resource);
    if (!body || body.length > room || importing.includes(resource) || importing.length > MAX_IMPORT_DEPTH)
      return undefined;
    room -= body.length;
    if (!isStyle) return dataUrl(resource.contentType, body) + fragmentOf(href);
    importing.push(resource);
    const css = stillSheet(resource, body, locate);
    importing.pop();
    return dataUrl('text/css', css);
  };
  return {
    locate,
    svgAt(href) {
      const resource = find(href);
      return resource && isSvg(resource) ? Buffer.from(bodies.get(resource) ?? []).toString() : undefined;
    },
  };
}
