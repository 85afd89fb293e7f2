import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../base/encoding/index.ts';
import { messageOf, usageError, within } from '../core/errors.ts';

const MAX_FILE_BYTES = 200e6;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

function readBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    return readFileSync(path);
  } catch (error) {
    throw usageError(`cannot read ${path}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)}`);
  }
}

export async function readStandardInput(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw usageError(`standard input is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A file that a user wrote, in whatever encoding and line ends their editor chose. */
export function readTextFile(path: string, bytes = readBytes(path)): string {
  const { text } = decodeText(bytes);
  if (text.includes('\0')) throw usageError(`cannot read ${path}: it is not a text file; save it as plain text`);
  return text.replace(/\r\n?/g, '\n');
}

/** Reads a file, and names it in any complaint about its text. */
export function parseFile<T>(path: string, parse: (text: string) => T, bytes?: Uint8Array): T {
  const text = readTextFile(path, bytes);
  // What was pasted from Markdown keeps its fence. Its lines stay, so that messages count right.
  return within(path, () => parse(/^\s*```/.test(text) ? text.replace(/^```\w*[ \t]*$/gm, '') : text));
}
