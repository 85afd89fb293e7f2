// The requests that bodies need, each on an `s3://` URL. Credentials stay inside the client.
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CopyObjectCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { NephilaError } from '../../core/errors.ts';
import type { Notify } from '../../core/messages.ts';

const RETRY_MS = { first: 250, most: 5000 };
const PATIENCE_MS = 15 * 60_000;
/** A body that breaks off is given up after so many answers in a row that bring no byte. */
const MOST_EMPTY_ANSWERS = 3;

/** With this, a bucket that is away is waited for. */
export interface Patience {
  signal: AbortSignal;
  notify: Notify;
}

export interface Streamed {
  size: number;
  stream: Readable;
}

type Sending = { abortSignal?: AbortSignal };
type Failure = NodeJS.ErrnoException & { $metadata?: { httpStatusCode?: number } };

function isOutage({ name, code = '', $metadata: { httpStatusCode: status = 0 } = {} }: Failure): boolean {
  if (status >= 400) return status >= 500 || status === 408 || status === 429 || name === 'RequestTimeout';
  return name === 'TimeoutError' || /^E(CONN|HOST|NET|PIPE|TIMEDOUT|AI_AGAIN|NOTFOUND)/.test(code);
}

/** A server's own message may repeat the key that signed the request, so only the error's name is told. */
function causeOf({ name, code, message, $metadata }: Failure): string {
  if (name === 'CredentialsProviderError') return 'no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY';
  if (message === 'Region is missing') return 'no region; set AWS_REGION';
  const status = $metadata?.httpStatusCode;
  return (status && status >= 300 ? `${status} ${name}` : (code ?? name)).replace(/[^\w ]/g, '').slice(0, 60);
}

const failureOf = (url: string, error: unknown) =>
  new NephilaError('store-failed', `cannot use the bucket ${placeOf(url).Bucket}: ${causeOf(error as Failure)}`);

/** A socket's own error would be taken for one of whatever the bytes are written to. */
async function* naming(url: string, body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw failureOf(url, error);
  }
}

function placeOf(url: string): { Bucket: string; Key: string } {
  const [Bucket = '', Key = ''] = url.slice('s3://'.length).split(/\/(.*)/s);
  return { Bucket, Key };
}

function unlessMissing(error: Failure): undefined {
  if (error.name !== 'NoSuchKey') throw error;
  return undefined;
}

function newClient(): S3Client {
  const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3, AWS_REGION, AWS_DEFAULT_REGION } = process.env;
  const isOwnServer = Boolean(AWS_ENDPOINT_URL || AWS_ENDPOINT_URL_S3);
  // The client would warn, in every command, that its later releases are to need a later Node.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  return new S3Client({
    region: AWS_REGION || AWS_DEFAULT_REGION || (isOwnServer ? 'us-east-1' : undefined),
    forcePathStyle: isOwnServer,
    followRegionRedirects: true,
    // It would print a warning of its own when a streamed request fails.
    logger: { debug() {}, info() {}, warn() {}, error() {} },
    // Not every server takes the newer checksums, and a body is checked against its digest anyway.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 20_000, socketTimeout: 60_000 },
  });
}

export class S3 {
  readonly #client = newClient();
  #isAway = false;

  #report(isAway: boolean, bucket: string, { notify }: Patience): void {
    if (isAway === this.#isAway) return;
    this.#isAway = isAway;
    const values = { bucket };
    if (isAway) notify(`The bucket ${bucket} is out of reach; waiting for it.`, { code: 'bucket-away', values });
    else notify(`The bucket ${bucket} is back.`, { code: 'bucket-back', values });
  }

  async #persist<T>(url: string, patience: Patience | undefined, work: (how: Sending) => Promise<T>) {
    const [bucket, began] = [placeOf(url).Bucket, Date.now()];
    const signal = patience?.signal;
    for (let pause = RETRY_MS.first; ; pause = Math.min(2 * pause, RETRY_MS.most)) {
      try {
        const result = await work({ abortSignal: signal });
        if (patience) this.#report(false, bucket, patience);
        return result;
      } catch (error) {
        signal?.throwIfAborted();
        if (!patience || !isOutage(error as Failure) || Date.now() - began > PATIENCE_MS) throw failureOf(url, error);
        this.#report(true, bucket, patience);
      }
      await sleep(pause, undefined, { signal });
    }
  }

  async put(url: string, Body: Uint8Array, patience?: Patience): Promise<void> {
    await this.#persist(url, patience, (how) =>
      this.#client.send(new PutObjectCommand({ ...placeOf(url), Body }), how),
    );
  }

  /** The same from a stream, which is not begun again if it breaks off. */
  async putStream(url: string, { size, stream }: Streamed): Promise<void> {
    const broken = new AbortController();
    // The client would wait for the rest of a stream that has failed.
    async function* watched() {
      try {
        yield* stream;
      } catch (error) {
        broken.abort(error);
      }
    }
    const Body = Readable.from(watched(), { objectMode: false });
    const command = new PutObjectCommand({ ...placeOf(url), Body, ContentLength: size });
    await this.#persist(url, undefined, () => this.#client.send(command, { abortSignal: broken.signal })).catch(
      (error) => {
        broken.signal.throwIfAborted();
        Body.destroy();
        throw error;
      },
    );
  }

  /** Where an answer breaks off, it asks for the rest. */
  async *#chunksOf(url: string, first: Readable, how?: Sending): AsyncGenerator<Uint8Array> {
    for (let [body, at, empty] = [first, 0, 0]; ; empty++) {
      try {
        for await (const chunk of body) {
          [at, empty] = [at + chunk.length, 0];
          yield chunk;
        }
        return;
      } catch (error) {
        if (empty >= MOST_EMPTY_ANSWERS || !isOutage(error as Failure)) throw error;
        const rest = await this.#client.send(new GetObjectCommand({ ...placeOf(url), Range: `bytes=${at}-` }), how);
        body = rest.Body as Readable;
        if (at === 0 || rest.ContentRange?.startsWith(`bytes ${at}-`)) continue;
        body.destroy();
        throw error;
      }
    }
  }

  /** Gives nothing if there is no such object. */
  get(url: string, patience?: Patience): Promise<Uint8Array | undefined> {
    return this.#persist(url, patience, async (how) => {
      const object = await this.#client.send(new GetObjectCommand(placeOf(url)), how).catch(unlessMissing);
      return object && Buffer.concat(await Readable.from(this.#chunksOf(url, object.Body as Readable, how)).toArray());
    });
  }

  /** The same as a stream. */
  open(url: string): Promise<Streamed | undefined> {
    return this.#persist(url, undefined, async () => {
      const object = await this.#client.send(new GetObjectCommand(placeOf(url))).catch(unlessMissing);
      if (!object) return undefined;
      const body = object.Body as Readable;
      const stream = Readable.from(naming(url, this.#chunksOf(url, body)), { objectMode: false });
      return { size: object.ContentLength ?? Infinity, stream: stream.on('close', () => body.destroy()) };
    });
  }

  /** The server does it, so the bytes never come here. False if there is no such object. */
  async copy(from: string, to: string): Promise<boolean> {
    const CopySource = from.slice('s3://'.length).split('/').map(encodeURIComponent).join('/');
    try {
      await this.#persist(to, undefined, () =>
        this.#client.send(new CopyObjectCommand({ ...placeOf(to), CopySource })),
      );
      return true;
    } catch (error) {
      // Servers differ in what they say of a source that is missing.
      if ((await this.open(from))?.stream.destroy()) throw error;
      return false;
    }
  }

  async delete(url: string): Promise<void> {
    await this.#persist(url, undefined, () => this.#client.send(new DeleteObjectCommand(placeOf(url))));
  }

  /** Some of the objects in a folder. `next` asks for those that follow. */
  async list(folder: string, after?: string, patience?: Patience): Promise<{ locations: string[]; next?: string }> {
    const { Bucket, Key } = placeOf(folder);
    const { Contents = [], NextContinuationToken: next } = await this.#persist(folder, patience, (how) =>
      this.#client.send(new ListObjectsV2Command({ Bucket, Prefix: `${Key}/`, ContinuationToken: after }), how),
    );
    return { locations: Contents.map((object) => `s3://${Bucket}/${object.Key}`), next };
  }
}
