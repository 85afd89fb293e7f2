import { createWriteStream, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { messageOf, NephilaError, wrongCall } from '../model/errors.ts';

async function stream(chunks: AsyncIterable<string>, path: string, compress: boolean): Promise<void> {
  const file = createWriteStream(path);
  await (compress ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file));
}

/** Writes a file whole or not at all, so that a failed export leaves the last good one. A `.gz` name compresses. */
export async function writeExport(chunks: AsyncIterable<string>, path: string): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  const compress = /\.gz$/i.test(path);
  let drafted = false;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw wrongCall(`cannot write ${path}: it is a folder`);
    if (existing && !existing.isFile()) return await stream(chunks, path, compress);
    mkdirSync(dirname(path), { recursive: true });
    drafted = true;
    await stream(chunks, draft, compress);
    renameSync(draft, path);
  } catch (error) {
    if (drafted) rmSync(draft, { force: true });
    throw error instanceof NephilaError
      ? error
      : new NephilaError('write-failed', `cannot write ${path}: ${messageOf(error)}`);
  }
}
