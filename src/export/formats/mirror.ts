// A folder that a browser opens from the disk.
import { decodeText } from '../../base/encoding/index.ts';
import type { PageRecord } from '../../core/record.ts';
import { extensionOf } from '../folder/extension.ts';
import { relativeLink } from '../folder/names.ts';
import { type Listed, type Relink, writePages } from '../folder/pages.ts';
import { MirrorResources } from '../folder/resources.ts';
import type { ExportJob } from '../job.ts';
import { isWebPage } from '../kinds.ts';
import type { Look } from '../still/look.ts';
import { stillPage } from '../still/page.ts';
import { xmlText } from '../xml.ts';

const INDEX = 'index.html';

/** It reaches the pages that no link in the mirror leads to, such as those that took a click to find. */
function* indexOf(pages: Iterable<Listed>): Generator<string> {
  yield `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Crawled pages</title>
<style>:root { color-scheme: light dark; font: 1rem/1.6 system-ui } small { color: gray; overflow-wrap: anywhere }</style>
<h1>Crawled pages</h1>
<ol>
`;
  for (const { path, url, title } of pages) {
    const link = `<a href="${xmlText(relativeLink(INDEX, path))}">${xmlText(title || path)}</a>`;
    yield `<li>${link} <small>${xmlText(url)}</small></li>\n`;
  }
  yield '</ol>\n';
}

async function contentOf(
  record: PageRecord,
  relink: Relink,
  path: string,
  look: Look | undefined,
  { source, remark }: ExportJob,
) {
  if (!isWebPage(record) && record.encoding === null) return (await source.copyOf(record))?.body;
  const raw = await source.rawContentOf(record);
  if (!raw) return undefined;
  if (isWebPage(record)) {
    if (!look) remark('not-archived');
    const still = () => stillPage(source.treeOf(record, raw), relink, look);
    const page = still();
    return (await look?.catchUp?.()) ? still() : page;
  }
  if (!path.endsWith('.txt') || record.encoding === null || raw.body.every((byte) => byte < 0x80)) return raw.body;
  // On a disk, only a byte order mark can tell a browser the encoding of plain text.
  return `\ufeff${decodeText(raw.body, { fallback: record.encoding }).text}`;
}

export const writeMirror = (job: ExportJob): Promise<void> =>
  writePages(
    {
      extensionOf: async (record) => (isWebPage(record) ? '.html' : extensionOf(record, job)),
      contentOf: (record, relink, path, look) => contentOf(record, relink, path, look, job),
      resources: new MirrorResources(job),
      index: { path: INDEX, of: indexOf },
    },
    job,
  );
