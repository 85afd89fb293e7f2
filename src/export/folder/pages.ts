// Writes a file for each stored page. All are named first, so that each can link to any other.
import type { PageRecord } from '../../core/record.ts';
import { writeFailure } from '../destination.ts';
import type { Body, ExportJob } from '../job.ts';
import type { Look } from '../still/look.ts';
import { newUrlResolver } from '../url-resolver.ts';
import { claimPath, folded, relativeLink } from './names.ts';
import { openFolder } from './owned.ts';
import type { MirrorResources } from './resources.ts';

/** The relative link to the file where a URL ends, if it has one. */
export type Relink = (href: string) => string | undefined;

export interface Listed {
  path: string;
  url: string;
  title: string;
}

export interface Layout {
  extensionOf(record: PageRecord): Promise<string>;
  contentOf(record: PageRecord, relink: Relink, path: string, look?: Look): Promise<string | Body | undefined>;
  /** Files that the pages need beside them. */
  resources?: MirrorResources;
  /** A file at the top that lists the others. */
  index?: { path: string; of(pages: Iterable<Listed>): Iterable<string> };
}

async function write(root: string, layout: Layout, job: ExportJob): Promise<void> {
  const { index, resources } = layout;
  const folder = await openFolder(root, job);
  const resolver = newUrlResolver<string>(job);
  const [taken, listed] = [job.newDiskMap<string>(), job.newDiskMap<Listed>()];
  if (index) {
    folder.check(index.path);
    taken.add(folded(index.path), index.path);
  }
  for await (const record of job.source.records(true)) {
    const isStored = record.outcome === 'stored';
    const path = isStored ? claimPath(record.url, await layout.extensionOf(record), taken) : undefined;
    if (path) folder.check(path);
    if (path) await resources?.note(record);
    await resolver.add(record, path);
  }
  resources?.name((url, extension) => {
    const path = claimPath(url, extension, taken);
    folder.check(path);
    return path;
  });

  for await (const record of job.source.records()) {
    const { url, title } = record;
    const path = resolver.find(url)?.place;
    if (path === undefined) continue;
    if (record.restricted) folder.restrict();
    const look = await resources?.write(record, path, folder);
    const relink: Relink = (href) => {
      const target = resolver.follow(href);
      if (!target) return undefined;
      return target.place === path && target.fragment
        ? target.fragment
        : relativeLink(path, target.place) + target.fragment;
    };
    if (job.since !== undefined && Date.parse(record.changedAt ?? '') < job.since) {
      if (folder.keep(path) && index) listed.set(path, { path, url, title });
      continue;
    }
    const content = await layout.contentOf(record, relink, path, look);
    if (content === undefined) continue;
    await folder.write(path, content);
    if (index) listed.set(path, { path, url, title });
    job.wrote(record);
  }
  if (index) await folder.write(index.path, index.of(listed.values()));
  await folder.finish();
}

export function writePages(layout: Layout, job: ExportJob): Promise<void> {
  const root = job.out ?? '.';
  return write(root, layout, job).catch((error) => Promise.reject(writeFailure(root, error)));
}
