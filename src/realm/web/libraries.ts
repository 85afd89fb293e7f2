// Streams and IndexedDB come from libraries. They and XPath are in bundles of their own.

import { DOMException, type XPathLibrary } from '../dom/index.ts';
import type { LIBRARIES } from '../host.ts';
import { once } from '../idl/once.ts';
import { host } from '../runtime/bridge.ts';
import { loadLibrary } from '../runtime/library.ts';
import { queueMicrotask, queueTask } from '../runtime/loop.ts';
import { abortInterfaces } from './abort.ts';
import { bytesOf, concatBytes } from './bytes.ts';
import { structuredClone } from './clone.ts';
import { TextDecoder, TextEncoder } from './text-coding.ts';

export interface Stream {
  locked: boolean;
  getReader(): { read(): Promise<{ done: boolean; value: unknown }> };
  tee(): [Stream, Stream];
}

interface Controller {
  enqueue(chunk: unknown): void;
  close(): void;
}

interface Streams extends Record<string, unknown> {
  ReadableStream: new (source: { type: 'bytes'; start(controller: Controller): void }) => Stream;
  TransformStream: new (
    transformer: {
      transform(chunk: unknown, controller: Controller): void;
      flush?(controller: Controller): void;
    },
    ...strategies: object[]
  ) => { readable: Stream; writable: unknown };
}

function load<Exports>(name: (typeof LIBRARIES)[number]): Exports {
  const AbortController = abortInterfaces.AbortController();
  return loadLibrary(name, {
    queueRealmTask: (task: () => void) => queueTask(task),
    queueMicrotask,
    structuredClone,
    DOMException,
    AbortController,
  });
}

let loadedStreams: Streams | undefined;

function streams(): Streams {
  loadedStreams ??= load<Streams>('streams');
  return loadedStreams;
}

const indexedDb = once(() => load<Record<string, unknown>>('indexeddb'));

export const xpath = once(() => load<XPathLibrary>('xpath'));

export const isStream = (value: unknown): value is Stream =>
  !!loadedStreams && value instanceof loadedStreams.ReadableStream;

export const streamOf = (bytes: Uint8Array): Stream =>
  new (streams().ReadableStream)({
    type: 'bytes',
    start(controller) {
      if (bytes.length > 0) controller.enqueue(bytes);
      controller.close();
    },
  });

const decoderStream = () =>
  class TextDecoderStream extends streams().TransformStream {
    readonly encoding: string;

    constructor(...options: ConstructorParameters<typeof TextDecoder>) {
      const decoder = new TextDecoder(...options);
      const pass = (text: string, controller: Controller) => text && controller.enqueue(text);
      super({
        transform: (chunk, controller) => pass(decoder.decode(chunk, { stream: true }), controller),
        flush: (controller) => pass(decoder.decode(), controller),
      });
      this.encoding = decoder.encoding;
    }
  };

const encoderStream = () =>
  class TextEncoderStream extends streams().TransformStream {
    readonly encoding = 'utf-8';

    constructor() {
      super({ transform: (chunk, controller) => controller.enqueue(new TextEncoder().encode(chunk)) });
    }
  };

/** Gives its output in one piece, once the input has ended. */
const compressionStream = (unpack: boolean) => () =>
  class extends streams().TransformStream {
    constructor(format: string) {
      if (!/^(?:gzip|deflate(?:-raw)?)$/.test(format)) throw new TypeError(`Unsupported compression format: ${format}`);
      const chunks: Uint8Array[] = [];
      super(
        {
          transform: (chunk) => void chunks.push(bytesOf(chunk).slice()),
          flush(controller) {
            const bytes = host.compress(`${format}`, concatBytes(chunks), unpack);
            if (!bytes) throw new TypeError('The compressed data is corrupt or too large.');
            controller.enqueue(bytes);
          },
        },
        { highWaterMark: 1 },
        { highWaterMark: 1 },
      );
    }
  };

const STREAM_NAMES =
  `ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamDefaultController
  ReadableByteStreamController WritableStream WritableStreamDefaultWriter WritableStreamDefaultController TransformStream
  TransformStreamDefaultController ByteLengthQueuingStrategy CountQueuingStrategy`.split(/\s+/);
const DATABASE_NAMES =
  `indexedDB IDBCursor IDBCursorWithValue IDBDatabase IDBFactory IDBIndex IDBKeyRange IDBObjectStore
  IDBOpenDBRequest IDBRequest IDBTransaction IDBVersionChangeEvent`.split(/\s+/);

export const libraryGlobals: Record<string, () => unknown> = {
  TextDecoderStream: once(decoderStream),
  TextEncoderStream: once(encoderStream),
  CompressionStream: once(compressionStream(false)),
  DecompressionStream: once(compressionStream(true)),
};
for (const name of STREAM_NAMES) libraryGlobals[name] = () => streams()[name];
for (const name of DATABASE_NAMES) libraryGlobals[name] = () => indexedDb()[name];
