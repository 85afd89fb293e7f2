import { DOMException, EventTarget, fire, listen } from '../dom/index.ts';
import { published } from '../runtime/globals.ts';
import { schedule } from '../runtime/loop.ts';

let abort: (signal: AbortSignal, reason: unknown) => void;

export class AbortSignal extends EventTarget {
  #reason: unknown;

  static {
    abort = (signal, reason = new DOMException('signal is aborted without reason', 'AbortError')) => {
      if (signal.#reason !== undefined) return;
      signal.#reason = reason;
      fire(signal, 'abort');
    };
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = createSignal();
    abort(signal, reason);
    return signal;
  }
  static timeout(ms: unknown): AbortSignal {
    const signal = createSignal();
    schedule(() => abort(signal, new DOMException('signal timed out', 'TimeoutError')), undefined, Number(ms) || 0);
    return signal;
  }
  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = createSignal();
    for (const source of sources) {
      if (source.aborted) abort(signal, source.reason);
      else listen(source, 'abort', () => abort(signal, source.reason));
    }
    return signal;
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }
  get reason(): unknown {
    return this.#reason;
  }
  throwIfAborted(): void {
    if (this.#reason !== undefined) throw this.#reason;
  }
}

export class AbortController {
  readonly #signal = createSignal();

  get signal(): AbortSignal {
    return this.#signal;
  }
  abort(reason?: unknown): void {
    abort(this.#signal, reason);
  }
}

export const abortInterfaces = {
  AbortSignal: published('AbortSignal', () => AbortSignal, ['abort']),
  AbortController: published('AbortController', () => AbortController),
};

export const createSignal = (): AbortSignal => new (abortInterfaces.AbortSignal())();
