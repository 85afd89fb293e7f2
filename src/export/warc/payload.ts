// A record's head has the length and the digests of its body. So a large body goes through a file, and not through memory.
import { createHash, randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OWNER_ONLY, writeFailure } from '../destination.ts';
import type { Body } from '../job.ts';
import { digestOf, labelOf } from './record.ts';

const IN_MEMORY_BYTES = 4_000_000;
const READ_BYTES = 256 * 1024;

export interface Payload {
  digest: string;
  length: number;
  /** The bytes, or a function that reads them from the start. */
  content: Uint8Array | (() => AsyncIterable<Uint8Array>);
}

export const payloadOf = (content: Uint8Array): Payload => ({
  digest: digestOf(content),
  length: content.length,
  content,
});

/** It holds one body at a time. */
export class Spool {
  #file: FileHandle | undefined;

  async take(body: Body): Promise<Payload> {
    if (body instanceof Uint8Array) return payloadOf(body);
    const [sum, held] = [createHash('sha1'), [] as Uint8Array[]];
    let [length, written] = [0, 0];
    const flush = async () => {
      const bytes = Buffer.concat(held.splice(0));
      await this.#write(bytes, written).catch((error) => Promise.reject(writeFailure(tmpdir(), error)));
      written += bytes.length;
    };
    for await (const chunk of body) {
      sum.update(chunk);
      held.push(chunk);
      length += chunk.length;
      if (length - written > IN_MEMORY_BYTES) await flush();
    }
    if (written > 0) await flush();
    return { digest: labelOf(sum), length, content: written > 0 ? () => this.#read(length) : Buffer.concat(held) };
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }

  async #write(bytes: Uint8Array, position: number): Promise<void> {
    if (!this.#file) {
      const path = join(tmpdir(), `nephila-${randomUUID()}`);
      this.#file = await open(path, 'wx+', OWNER_ONLY.file);
      // With no name, it goes with the process, however that ends.
      await rm(path);
    }
    for (let at = 0; at < bytes.length; )
      at += (await this.#file.write(bytes, at, bytes.length - at, position + at)).bytesWritten;
  }

  async *#read(length: number): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < length; at += READ_BYTES) {
      const chunk = Buffer.alloc(Math.min(READ_BYTES, length - at));
      await this.#file?.read(chunk, 0, chunk.length, at);
      yield chunk;
    }
  }
}
