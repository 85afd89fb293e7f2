import { DOMException, EventTarget, fire } from '../dom/index.ts';
import { host } from '../runtime/bridge.ts';
import { published } from '../runtime/globals.ts';
import { queueTask } from '../runtime/loop.ts';
import { type Blob, bytesOfBlob } from './blob.ts';
import { toBinary } from './bytes.ts';

const STATES = { EMPTY: 0, LOADING: 1, DONE: 2 };
const EVENTS = ['loadstart', 'progress', 'load', 'abort', 'error', 'loadend'];

class FileReader extends EventTarget {
  #state = STATES.EMPTY;
  #result: unknown = null;
  #reads = 0;

  #read(blob: Blob, convert: (bytes: Uint8Array) => unknown): void {
    if (this.#state === STATES.LOADING) throw new DOMException('The reader is busy.', 'InvalidStateError');
    const bytes = bytesOfBlob(blob);
    const read = ++this.#reads;
    const progress = { lengthComputable: true, loaded: bytes.length, total: bytes.length };
    const tell = (type: string) => read === this.#reads && fire(this, type, progress, 'ProgressEvent');
    this.#state = STATES.LOADING;
    this.#result = null;
    queueTask(() => {
      tell('loadstart');
      tell('progress');
      if (read !== this.#reads) return;
      this.#state = STATES.DONE;
      this.#result = convert(bytes);
      tell('load');
      tell('loadend');
    });
  }

  get readyState() {
    return this.#state;
  }
  get result() {
    return this.#result;
  }
  get error() {
    return null;
  }
  readAsText(blob: Blob, encoding?: unknown): void {
    this.#read(blob, (bytes) =>
      host.decodeBody(bytes, encoding ? `text/plain;charset=${encoding}` : blob.type, 'utf-8'),
    );
  }
  readAsArrayBuffer(blob: Blob): void {
    this.#read(blob, (bytes) => bytes.slice().buffer);
  }
  readAsBinaryString(blob: Blob): void {
    this.#read(blob, toBinary);
  }
  readAsDataURL(blob: Blob): void {
    this.#read(
      blob,
      (bytes) => `data:${blob.type || 'application/octet-stream'};base64,${host.toBase64(toBinary(bytes))}`,
    );
  }
  abort(): void {
    this.#result = null;
    if (this.#state !== STATES.LOADING) return;
    this.#state = STATES.DONE;
    this.#reads++;
    for (const type of ['abort', 'loadend']) fire(this, type, {}, 'ProgressEvent');
  }
}

export const fileReaderInterface = published('FileReader', () => FileReader, EVENTS, STATES);
