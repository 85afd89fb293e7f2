import { onAbort } from '../../base/abort.ts';
import type { Frame } from '../../base/confine/wire.ts';
import { decodeText } from '../../base/encoding/decode.ts';
import {
  type PageNetwork,
  type PageRequest,
  type PageResponse,
  type Rendering,
  type RenderJob,
  VISIT_CUT_SHORT,
} from '../../core/rendering.ts';
import type { Order } from '../explore/protocol.ts';
import { checkDetail, checkReport, checkRequest } from './checks.ts';
import { Conversation } from './conversation.ts';
import { MAX_COOKIE_LENGTH, MAX_REQUESTS_IN_FLIGHT } from './limits.ts';
import type { FromSandbox, ToSandbox } from './messages.ts';
import type { SentSources } from './sent-sources.ts';

export type Fault = 'script-timeout' | 'script-memory' | 'sandbox-failed';

/** How one attempt at a page ended. */
export type Ending =
  | { kind: 'rendered'; rendering: Rendering; outOfTime: boolean }
  /** `certain` when nothing but the page itself can have been the cause. */
  | { kind: 'suspect'; fault: Fault; detail: string; certain: boolean }
  /** The process ended on another page's account. */
  | { kind: 'bystander' }
  | { kind: 'aborted' };

export interface Channel {
  send(message: ToSandbox, body?: Uint8Array | string): void;
  sources: SentSources;
}

export interface Owner {
  /** Whether a page that has been rendered may stay open. */
  mayKeep(): boolean;
  /** The page has been parked, or has a job again. */
  onChange(): void;
  onClose(ending: Ending): void;
}

/** What belongs to one job. A page that is kept open has one after another. */
interface Work {
  network: PageNetwork;
  finish(ending: Ending): void;
  stopListening(): void;
  /** Set while a visitor has the page. */
  visit?: { rendering: Rendering; conversation: Conversation };
}

/** One attempt at one page, and any routes after it, as the crawler sees them: it answers what the page asks for. */
export class Session {
  job: RenderJob;
  chargedMs = 0;
  /** Whether the page has ever shared its process with a running page. */
  hadCompany = false;
  readonly #page: number;
  readonly #channel: Channel;
  readonly #owner: Owner;
  readonly #requests = new Map<number, AbortController>();
  /** Absent while the page is parked. */
  #work: Work | undefined;
  #ended = false;

  constructor(page: number, job: RenderJob, channel: Channel, owner: Owner) {
    this.job = job;
    this.#page = page;
    this.#channel = channel;
    this.#owner = owner;
  }

  get isParked(): boolean {
    return this.#work === undefined;
  }

  get isWaiting(): boolean {
    return this.#requests.size > 0 || this.#work?.visit?.conversation.isIdle === true;
  }

  open(): Promise<Ending> {
    const { url, encoding, contentType, referrer, userAgent, locale, waitFor, localStorage, keepsStyles } = this.job;
    const settings = { url, encoding, contentType, referrer, userAgent, locale, waitFor, localStorage, keepsStyles };
    return this.#begin(
      { type: 'open', page: this.#page, settings, timeoutMs: this.job.scriptTimeoutMs },
      this.job.html,
    );
  }

  #begin(message: ToSandbox, body: string): Promise<Ending> {
    return new Promise((finish) => {
      const stopListening = onAbort(this.job.signal, () => this.end({ kind: 'aborted' }));
      this.#work = { network: this.job.openNetwork(), finish, stopListening };
      this.chargedMs = 0;
      this.#channel.send(message, body);
      this.#owner.onChange();
    });
  }

  async #navigate(job: RenderJob): Promise<Rendering | undefined> {
    if (this.#ended) return undefined;
    this.job = job;
    const { url, referrer, scriptTimeoutMs: timeoutMs } = job;
    const order: Order = { do: 'route', url, time: Date.now() };
    const ending = await this.#begin({ type: 'route', page: this.#page, referrer, timeoutMs }, JSON.stringify(order));
    job.signal?.throwIfAborted();
    return ending.kind === 'rendered' && !ending.outOfTime ? ending.rendering : undefined;
  }

  receive({ message, body }: Frame<FromSandbox>): void {
    const work = this.#work;
    // A parked page runs no code, and so has nothing to say.
    if (!work) return void this.close();
    switch (message.type) {
      case 'request':
        void this.#request(work, Number(message.id), checkRequest(message.request), message.hasBody ? body : undefined);
        break;
      case 'abort':
        this.#requests.get(message.id)?.abort();
        break;
      case 'read-cookies':
        this.#channel.send({ type: 'cookies', page: this.#page, value: work.network.readCookies() });
        break;
      case 'write-cookie': {
        const { line } = message;
        if (typeof line === 'string' && line.length <= MAX_COOKIE_LENGTH) work.network.writeCookie(line);
        break;
      }
      case 'settled': {
        const rendering = checkReport(message.report, this.job.url);
        if (body.length > 0) rendering.html = body.toString();
        const outOfTime = message.outOfTime === true;
        if (this.job.visitor && rendering.html && !outOfTime && !work.visit)
          void this.#letVisit(work, rendering, message.report);
        else this.end({ kind: 'rendered', rendering, outOfTime });
        break;
      }
      case 'reply':
        work.visit?.conversation.hear({ text: body.toString(), report: message.report });
        break;
      case 'broken':
        this.end({ kind: 'suspect', fault: 'sandbox-failed', detail: checkDetail(message.detail), certain: true });
        break;
      default:
        throw new Error('it sent a message of an unknown type');
    }
  }

  async #letVisit(work: Work, rendering: Rendering, report: unknown): Promise<void> {
    const { job } = this;
    const conversation = new Conversation(job.url, report, (question, text) =>
      this.#channel.send({ type: 'question', page: this.#page, question }, text),
    );
    work.visit = { rendering, conversation };
    let isSound = true;
    await job.visitor?.(conversation.page, rendering).catch(() => {
      isSound = false;
      if (!this.#ended) rendering.warnings.push(VISIT_CUT_SHORT);
    });
    const ending = { kind: 'rendered', rendering, outOfTime: false } as const;
    if (this.#ended || !isSound || this.#requests.size > 0 || !this.#owner.mayKeep() || !job.keepsOpen?.())
      return this.end(ending);
    rendering.session = { navigate: (next) => this.#navigate(next), close: () => this.close() };
    this.#finish(ending);
    this.#owner.onChange();
  }

  #finish(given: Ending): void {
    const work = this.#work;
    if (!work) return;
    this.#work = undefined;
    work.visit?.conversation.end();
    // What the page showed before a visitor's action went wrong still stands.
    const loaded = given.kind === 'suspect' ? work.visit?.rendering : undefined;
    loaded?.warnings.push(VISIT_CUT_SHORT);
    const ending: Ending = loaded ? { kind: 'rendered', rendering: loaded, outOfTime: false } : given;
    work.stopListening();
    const warnings = work.network.close();
    if (ending.kind === 'rendered') ending.rendering.warnings.unshift(...warnings);
    work.finish(ending);
  }

  close(): void {
    this.end({ kind: 'bystander' });
  }

  end(ending: Ending): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#channel.send({ type: 'close', page: this.#page });
    this.#finish(ending);
    this.#owner.onClose(ending);
  }

  async #request({ network }: Work, id: number, request: PageRequest | undefined, body?: Uint8Array): Promise<void> {
    if (!request || this.#requests.has(id) || this.#requests.size >= MAX_REQUESTS_IN_FLIGHT) {
      this.#channel.send({ type: 'response', page: this.#page, id });
      return;
    }
    const controller = new AbortController();
    this.#requests.set(id, controller);
    // Only data can be aborted, and a signal is costly to make.
    const signal = request.destination === 'data' ? controller.signal : undefined;
    const response = await network.fetch(body ? { ...request, body } : request, signal).catch(() => undefined);
    this.#requests.delete(id);
    if (this.#ended) return;
    if (response) this.#respond(id, request, response);
    else this.#channel.send({ type: 'response', page: this.#page, id });
  }

  #respond(id: number, { destination, mode }: PageRequest, { body, digest, ...head }: PageResponse): void {
    const { send, sources } = this.#channel;
    const page = this.#page;
    if (destination === 'data' || destination === 'document' || destination === 'socket') {
      send({ type: 'response', page, id, head }, body);
      return;
    }
    const contentType = head.headers['content-type'];
    // Modules, which are always fetched with CORS, and workers do not inherit the page's encoding.
    const fallback = mode === 'no-cors' && destination !== 'worker' ? this.job.encoding : 'utf-8';
    const key = digest && `${digest} ${contentType} ${fallback}`;
    if (key && sources.has(key)) {
      send({ type: 'response', page, id, head, source: { key, forget: [] } });
      return;
    }
    const { text } = decodeText(body, { contentType, fallback });
    const forget = key ? sources.add(key, text.length) : [];
    send({ type: 'response', page, id, head, source: { key, forget } }, text);
  }
}
