import { basename } from 'node:path';
import { isGzipName } from '../../config/export-request.ts';
import { usageError } from '../../core/errors.ts';
import { deliver } from '../destination.ts';
import type { ExportJob } from '../job.ts';
import { chunksOf } from '../warc/record.ts';
import { warcEntries } from '../warc/records.ts';

async function* warcFile(job: ExportJob): AsyncGenerator<Uint8Array> {
  for await (const { bytes } of warcEntries(job, { fileName: job.out && basename(job.out) }))
    yield* chunksOf(bytes, isGzipName(job.out));
}

export function writeWarc(job: ExportJob): Promise<void> {
  if (job.out === undefined && process.stdout.isTTY) {
    throw usageError('a WARC file is not for a terminal; name one with --out crawl.warc.gz');
  }
  return deliver(warcFile(job), job, true);
}
