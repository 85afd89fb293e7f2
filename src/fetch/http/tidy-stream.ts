// A connection whose one response is tidied on its way to Node's parser.
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { MAX_HEAD_BYTES, repairHead } from './head-repair.ts';

const MAX_JUNK_BEFORE_STATUS = 16;
const MAX_CHUNK_LINE = 4096;

const parseError = (code = 'HPE_INVALID_CONSTANT') => Object.assign(new Error('Not valid HTTP'), { code });

/** Returns a function from each piece of a response to its tidy form, both a byte to a character. It may throw. */
export function createTidier(): (piece: string) => string {
  let state: 'head' | 'chunk-size' | 'chunk' | 'body' | 'done' = 'head';
  let pending = '';
  let chunkLeft = 0;

  function take(length: number): string {
    const taken = pending.slice(0, length);
    pending = pending.slice(length);
    return taken;
  }

  function head(): string | undefined {
    const start = pending.slice(0, MAX_JUNK_BEFORE_STATUS + 4).search(/http/i);
    // HTTP/0.9 has no head. Only markup is taken for it, so that no other protocol's greeting becomes a page.
    if (/^\s*</.test(pending.slice(0, MAX_JUNK_BEFORE_STATUS))) {
      state = 'body';
      return 'HTTP/1.0 200 OK\r\n\r\n';
    }
    if (start < 0 && pending.length >= MAX_JUNK_BEFORE_STATUS + 4) throw parseError();
    const end = start < 0 ? null : /\n\r{0,2}\n/.exec(pending.slice(start));
    if ((end?.index ?? pending.length) > MAX_HEAD_BYTES) throw parseError('HPE_HEADER_OVERFLOW');
    if (!end) return undefined;
    const repaired = repairHead(take(start + end.index + end[0].length).slice(start));
    if (!repaired) throw parseError();
    if (repaired.status >= 200) state = repaired.chunked ? 'chunk-size' : 'body';
    return repaired.head;
  }

  function chunkSize(): string | undefined {
    const end = pending.indexOf('\n');
    if ((end < 0 ? pending.length : end) > MAX_CHUNK_LINE) throw parseError();
    if (end < 0) return undefined;
    const line = take(end + 1).trim();
    if (!line) return '';
    const size = /^([\da-f]{1,12})\s*(?:;|$)/i.exec(line)?.[1];
    if (!size) throw parseError();
    chunkLeft = Number.parseInt(size, 16);
    state = chunkLeft > 0 ? 'chunk' : 'done';
    return chunkLeft > 0 ? `${size}\r\n` : '0\r\n\r\n';
  }

  function chunk(): string {
    const data = take(chunkLeft);
    chunkLeft -= data.length;
    if (chunkLeft > 0) return data;
    state = 'chunk-size';
    return `${data}\r\n`;
  }

  const steps = { head, 'chunk-size': chunkSize, chunk, body: () => take(Infinity), done: () => void take(Infinity) };

  return (piece) => {
    pending += piece;
    let tidy = '';
    while (pending) {
      const next = steps[state]();
      if (next === undefined) break;
      tidy += next;
    }
    return tidy;
  };
}

export function tidyStream(socket: Socket): Duplex {
  const tidy = createTidier();
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, () => done()),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on('data', (piece: Buffer) => {
    try {
      const tidied = tidy(piece.toString('latin1'));
      if (tidied && !stream.push(tidied, 'latin1')) socket.pause();
    } catch (error) {
      stream.destroy(error as Error);
    }
  });
  socket.on('end', () => stream.push(null));
  socket.on('error', (error) => stream.destroy(error));
  return stream;
}
