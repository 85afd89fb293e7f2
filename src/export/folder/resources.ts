// The style sheets, pictures and fonts of a mirror, each in one file for all the pages that need it.
import { LRUCache } from 'lru-cache';
import { decodeText } from '../../base/encoding/index.ts';
import type { DiskMap } from '../../core/disk-map.ts';
import type { PageRecord } from '../../core/record.ts';
import type { ExportJob } from '../job.ts';
import { dataUrl, finderOf, fragmentOf, isSvg, isVisible, type Look, stillSheet, type Visible } from '../still/look.ts';
import { extensionFor, mayRunScripts } from './extension.ts';
import { relativeLink } from './names.ts';
import type { OwnedFolder } from './owned.ts';

/** A browser takes no mask from a file on a disk, so an SVG this small goes into the style sheet that names it. */
const MAX_EMBEDDED_BYTES = 32_000;
/** A browser drops a custom property of over 2 MiB. */
const MAX_VARIABLE_BYTES = { each: 1_500_000, page: 24_000_000 };
const MAX_REMEMBERED_BYTES = 32_000_000;

interface Svg {
  body: Uint8Array;
  text: string;
  /** Opened as a file, it would run a script. As a picture within a page, it does not. */
  isActive: boolean;
}

function extensionOf(resource: Visible): string {
  if (resource.destination === 'style') return '.css';
  // No other XML has been checked for scripts.
  if (isSvg(resource) || /^image\/(?!svg|.*xml$)/.test(resource.contentType)) return `.${extensionFor(resource)}`;
  return (
    /\.(woff2?|[ot]tf|eot|a?png|jpe?g|gif|webp|avif|ico)$/i.exec(new URL(resource.url).pathname)?.[0].toLowerCase() ??
    '.bin'
  );
}

export class MirrorResources {
  readonly #job: ExportJob;
  readonly #wanted: DiskMap<{ key: string; url: string; extension: string }>;
  readonly #paths: DiskMap<string>;
  /** With the URLs that a style sheet names and lacks. */
  readonly #written: DiskMap<string[]>;
  readonly #svgs = new LRUCache<string, Svg>({
    maxSize: MAX_REMEMBERED_BYTES,
    sizeCalculation: ({ body }) => 100 + 3 * body.length,
  });

  constructor(job: ExportJob) {
    this.#job = job;
    this.#wanted = job.newDiskMap();
    this.#paths = job.newDiskMap();
    this.#written = job.newDiskMap();
  }

  async note(record: PageRecord): Promise<void> {
    for (const resource of (await this.#job.source.resourcesOf(record))?.filter(isVisible) ?? []) {
      const { key, url, status } = resource;
      if (status < 300 && URL.canParse(url)) this.#wanted.add(key, { key, url, extension: extensionOf(resource) });
    }
  }

  /** Gives a path to each resource of the pages that have been noted. */
  name(claim: (url: string, extension: string) => string): void {
    for (const { key, url, extension } of this.#wanted.values()) this.#paths.set(key, claim(url, extension));
  }

  async #svgOf(resource: Visible): Promise<Svg> {
    let svg = this.#svgs.get(resource.key);
    if (!svg) {
      const body = (await this.#job.source.bodyOf(resource)) ?? new Uint8Array();
      const { text } = decodeText(body, { contentType: 'text/xml' });
      svg = { body, text, isActive: mayRunScripts(text) };
      this.#svgs.set(resource.key, svg);
    }
    return svg;
  }

  /**
   * A URL in a custom property is resolved against the sheet that uses it, wherever that lies.
   * So the pictures in a page's own go into the page.
   */
  #withVariables(look: Look, find: (href: string) => Visible | undefined): Look {
    const bodies = new Map<Visible, Uint8Array | undefined>();
    let room = MAX_VARIABLE_BYTES.page;
    return {
      ...look,
      locate(href, how) {
        const resource = how.isInVariable ? find(href) : undefined;
        const body = resource && bodies.get(resource);
        if (resource && !body) bodies.set(resource, undefined);
        if (!resource || !body || body.length > room) return look.locate(href, how);
        room -= body.length;
        return dataUrl(resource.contentType, body) + fragmentOf(href);
      },
      catchUp: async () => {
        let held = 0;
        for (const resource of bodies.keys()) {
          const body = held < MAX_VARIABLE_BYTES.page ? await this.#job.source.bodyOf(resource) : undefined;
          if (!body || body.length > MAX_VARIABLE_BYTES.each) continue;
          bodies.set(resource, body);
          held += body.length;
        }
        return held > 0;
      },
    };
  }

  /** Writes the files that a page needs, and gives its look. A page that was not archived has none. */
  async write(record: PageRecord, path: string, folder: OwnedFolder): Promise<Look | undefined> {
    const resources = (await this.#job.source.resourcesOf(record))?.filter(isVisible);
    if (!resources) return undefined;
    const find = finderOf(resources);
    const svgs = new Map<Visible | undefined, Svg>();
    for (const resource of resources.filter(isSvg)) svgs.set(resource, await this.#svgOf(resource));

    const locateFrom =
      (from: string): Look['locate'] =>
      (href, { isStyle, isInCss }) => {
        const resource = find(href, isStyle);
        const [svg, to] = [svgs.get(resource), resource && this.#paths.get(resource.key)];
        if (svg && (svg.isActive || (isInCss && svg.body.length <= MAX_EMBEDDED_BYTES)))
          return dataUrl('image/svg+xml', svg.body) + fragmentOf(href);
        return to && relativeLink(from, to) + fragmentOf(href);
      };

    for (const resource of resources) {
      const to = this.#paths.get(resource.key);
      const lacked = this.#written.get(resource.key);
      // A sheet may have changed since the page that first had it written was visited.
      if (!to || svgs.get(resource)?.isActive || (lacked && !lacked.some((href) => find(href) ?? find(href, true))))
        continue;
      const lacking: string[] = [];
      const locate: Look['locate'] = (href, how) => {
        const found = locateFrom(to)(href, how);
        if (!found) lacking.push(href);
        return found;
      };
      const { source } = this.#job;
      const sheet = resource.destination === 'style' ? await source.bodyOf(resource) : undefined;
      const content = sheet
        ? stillSheet(resource, sheet, locate)
        : (svgs.get(resource)?.body ?? (await source.streamOf(resource)));
      if (!content || (lacked && lacking.length >= lacked.length)) continue;
      await folder.write(to, content);
      this.#written.set(resource.key, lacking);
    }
    return this.#withVariables({ locate: locateFrom(path), svgAt: (href) => svgs.get(find(href))?.text }, find);
  }
}
