// The calls that fetch while their caller waits: how many run at once, and for how long.

import { onAbort, unlessAborted } from '../../base/abort.ts';
import { CallError } from './errors.ts';

/** A slow host takes only some of the places. */
const MOST = { running: 48, forOneHost: 16, waiting: 200 };

export interface Call {
  /** Aborts when the caller has gone. */
  signal: AbortSignal;
  /** With the wait for a place. */
  timeoutMs: number;
}

interface Waiter {
  host: string;
  begin(): void;
}

export class Calls {
  readonly #closing: AbortSignal;
  readonly #running = new Set<Waiter>();
  readonly #waiting = new Set<Waiter>();

  constructor(closing: AbortSignal) {
    this.#closing = closing;
  }

  async run<T>(host: string, { signal, timeoutMs }: Call, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const own = new AbortController();
    const waiter: Waiter = { host, begin() {} };
    const begun = new Promise<void>((resolve) => {
      waiter.begin = resolve;
    });
    this.#waiting.add(waiter);
    this.#admit();
    if (this.#waiting.size > MOST.waiting) {
      this.#waiting.delete(waiter);
      throw new CallError('busy', `${MOST.waiting} calls are waiting already; try again in a moment`);
    }
    const late = () => own.abort(new CallError('deadline', `${host} took longer than the ${timeoutMs} ms allowed`));
    const timer = setTimeout(late, timeoutMs);
    const listeners = [
      onAbort(signal, () => own.abort(signal.reason)),
      onAbort(this.#closing, () => own.abort(new CallError('busy', 'the server is stopping'))),
    ];
    try {
      await unlessAborted(begun, own.signal);
      return await unlessAborted(work(own.signal), own.signal);
    } finally {
      clearTimeout(timer);
      for (const stopListening of listeners) stopListening();
      this.#waiting.delete(waiter);
      this.#running.delete(waiter);
      this.#admit();
    }
  }

  #admit(): void {
    for (const waiter of this.#waiting) {
      if (this.#running.size >= MOST.running) return;
      if ([...this.#running].filter(({ host }) => host === waiter.host).length >= MOST.forOneHost) continue;
      this.#waiting.delete(waiter);
      this.#running.add(waiter);
      waiter.begin();
    }
  }
}
