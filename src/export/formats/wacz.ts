// A WARC file with its index and its list of pages, in a zip file: https://specs.webrecorder.net/wacz/1.1.1/
import { createHash, hash } from 'node:crypto';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { getSurt, postToGetUrl } from 'warcio/utils';
import { ZipFile } from 'yazl';
import { VERSION } from '../../base/package.ts';
import { usageError } from '../../core/errors.ts';
import { deliver } from '../destination.ts';
import type { Chunks, ExportJob } from '../job.ts';
import { chunksOf } from '../warc/record.ts';
import { type Entry, warcEntries } from '../warc/records.ts';

const WARC_NAME = 'data.warc.gz';
/** As much of a request's body as players put into the URL that they look up. */
const MAX_QUERY_LENGTH = 4096;

/** A line of CDXJ. A player finds a POST under its URL with the body as a query. */
function indexLine(capture: NonNullable<Entry['capture']>, offset: number, length: number): string {
  const { url, date, status, contentType, digest, isRevisit, method = 'GET', post } = capture;
  const headers = new Map([['content-type', post?.type ?? '']]);
  const request: Parameters<typeof postToGetUrl>[0] = { url, method, headers, postData: post?.body };
  const asked = postToGetUrl(request, MAX_QUERY_LENGTH) ? { method, requestBody: request.requestBody } : {};
  const mime = isRevisit ? 'warc/revisit' : (contentType ?? '');
  const place = { offset: String(offset), length: String(length), filename: WARC_NAME };
  const key = getSurt(request.url).replace(/\s/g, encodeURIComponent);
  const fields = { url, mime, status: String(status), digest, ...place, ...asked };
  return `${key} ${date.replace(/\D/g, '').slice(0, 14)} ${JSON.stringify(fields)}\n`;
}

function packageOf(job: ExportJob): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const [index, pages] = [job.newDiskMap<string>(), job.newDiskMap<NonNullable<Entry['page']>>()];
  const resources: { name: string; path: string; hash: string; bytes: number }[] = [];

  async function* archive() {
    let offset = 0;
    for await (const { bytes, capture, page } of warcEntries(job, { fileName: WARC_NAME, hasDetours: true })) {
      const start = offset;
      for await (const chunk of chunksOf(bytes, true)) {
        offset += chunk.length;
        yield chunk;
      }
      const line = capture && indexLine(capture, start, offset - start);
      if (line) index.add(line, line);
      if (page) pages.add(page.url, page);
    }
  }

  function* pageList() {
    yield `${JSON.stringify({ format: 'json-pages-1.0', id: 'pages', title: 'All Pages' })}\n`;
    for (const { url, date, title } of pages.values())
      yield `${JSON.stringify({ id: hash('sha1', url).slice(0, 16), url, ts: date, title })}\n`;
  }

  async function* listed(path: string, chunks: Chunks) {
    const digest = createHash('sha256');
    let bytes = 0;
    for await (const chunk of chunks) {
      digest.update(chunk);
      bytes += Buffer.byteLength(chunk);
      yield chunk;
    }
    resources.push({ name: basename(path), path, hash: `sha256:${digest.digest('hex')}`, bytes });
  }

  let manifest = '';
  function* dataPackage() {
    const [first] = pages.values();
    const start = first && { title: first.title || first.url, mainPageUrl: first.url, mainPageDate: first.date };
    const about = { created: new Date().toISOString(), software: `nephila ${VERSION}`, ...start };
    manifest = JSON.stringify({ profile: 'data-package', wacz_version: '1.1.1', ...about, resources }, null, 2);
    yield manifest;
  }

  function* dataPackageDigest() {
    yield JSON.stringify({ path: 'datapackage.json', hash: `sha256:${hash('sha256', manifest)}` });
  }

  /** The files are read in turn, so each may tell of those before it. */
  function add(path: string, chunks: Chunks): void {
    const stream = Readable.from(chunks, { objectMode: false }).on('error', (error) => output.destroy(error));
    output.on('close', () => stream.destroy());
    // A player reads single records out of the WARC file, so that is not compressed again.
    zip.addReadStream(stream, path, { compress: !path.endsWith('.gz') });
  }

  const contents = {
    [`archive/${WARC_NAME}`]: archive(),
    'indexes/index.cdx': index.sorted(),
    'pages/pages.jsonl': pageList(),
  };
  for (const [path, chunks] of Object.entries(contents)) add(path, listed(path, chunks));
  add('datapackage.json', dataPackage());
  add('datapackage-digest.json', dataPackageDigest());
  zip.on('error', (error) => output.destroy(error)).end();
  return output;
}

export function writeWacz(job: ExportJob): Promise<void> {
  if (job.out === undefined && process.stdout.isTTY) {
    throw usageError('a WACZ file is not for a terminal; name one with --out crawl.wacz');
  }
  // Nothing is read until there is a file to write to.
  async function* chunks() {
    yield* packageOf(job);
  }
  return deliver(chunks(), job);
}
