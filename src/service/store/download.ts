// An export is written to a folder of its own, and then sent, so that one which fails sends nothing.
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type ExportRequest, type Format, readExportRequest } from '../../config/export-request.ts';
import { temporaryFolder } from '../../engine/temporary-store.ts';
import { exportStore } from './export.ts';

const NAMES: Record<Format, string> = {
  jsonl: 'pages.jsonl',
  csv: 'pages.csv',
  markdown: 'markdown',
  chunks: 'chunks.jsonl',
  llms: 'llms',
  files: 'mirror',
  warc: 'pages.warc.gz',
  wacz: 'site.wacz',
  graph: 'links.graphml',
  sitemap: 'sitemap.xml',
  sites: 'sites.csv',
};

async function zipped(folder: string): Promise<Readable> {
  const zip = new (await import('yazl')).ZipFile();
  const stream = zip.outputStream as Readable;
  zip.on('error', (error) => stream.destroy(error));
  for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const isHidden = /(^|[/\\])\.nephila/.test(path);
    if (!isHidden && statSync(join(folder, path)).isFile()) zip.addFile(join(folder, path), path);
  }
  zip.end();
  return stream;
}

/** A folder, or a sitemap in parts, comes as a zip file. */
export async function exportDownload(location: string, given: ExportRequest, signal: AbortSignal) {
  const { path: folder, remove } = temporaryFolder();
  try {
    const name = NAMES[given.format];
    const out = join(folder, name);
    const { records } = await exportStore(location, readExportRequest({ ...given, out }), signal);
    signal.throwIfAborted();
    const isOneFile = statSync(out).isFile() && readdirSync(folder).length === 1;
    const stream = (isOneFile ? createReadStream(out) : await zipped(folder)).on('close', remove);
    signal.addEventListener('abort', () => stream.destroy());
    return { stream, records, fileName: isOneFile ? name : `${name.replace(/\..*/, '')}.zip` };
  } catch (error) {
    remove();
    throw error;
  }
}
