// What the crawls of one process share: parser threads, sandboxes, browsers and each server's pace. None of it holds a
// cookie or a page.

import { unconfinedNotice } from '../base/confine/notice.ts';
import type { Notify } from '../core/messages.ts';
import { PageFault } from '../core/page-fault.ts';
import type { Renderer } from '../core/rendering.ts';
import { Servers } from '../frontier/politeness.ts';
import { ParserPool } from '../pipeline/parser/pool.ts';
import type { Share } from './shared-parts.ts';
import { share } from './shared-parts.ts';

const unconfinedListeners = new Set<() => void>();
const onUnconfined = () => {
  for (const listener of unconfinedListeners) listener();
};

/** One job's use of the runtime. */
export class Runtime {
  readonly #used = new Map<string, Share<unknown>>();
  readonly #onUnconfined: () => void;
  #isReleased = false;

  constructor(notify: Notify) {
    this.#onUnconfined = unconfinedNotice((notice) => notify(notice, { code: 'unconfined' }));
  }

  parser(): Promise<ParserPool> {
    return this.#use('parser', async () => new ParserPool());
  }

  servers(): Promise<Servers> {
    return this.#use('servers', async () => new Servers());
  }

  /** With an `expectedLocale`, pages are sure to come, so a sandbox starts at once. */
  light(expectedLocale?: string): Promise<Renderer> {
    unconfinedListeners.add(this.#onUnconfined);
    return this.#use('light', async () =>
      (await import('../render/light/index.ts')).createLightRenderer({ expectedLocale, onUnconfined }),
    );
  }

  browser(browser: string | undefined): Promise<Renderer> {
    return this.#use(`browser ${browser}`, async () =>
      (await import('../render/browser/index.ts')).createBrowserRenderer({ browser }),
    );
  }

  documents() {
    unconfinedListeners.add(this.#onUnconfined);
    return this.#use('documents', async () => {
      const { createDocumentPool, createDocumentReader } = await import('../extract/documents/index.ts');
      return createDocumentReader(createDocumentPool({}, onUnconfined));
    });
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    unconfinedListeners.delete(this.#onUnconfined);
    const used = [...this.#used.values()];
    this.#used.clear();
    await Promise.all(used.map((own) => own.release()));
  }

  #use<Value>(name: string, create: () => Promise<Value>): Promise<Value> {
    if (this.#isReleased) return Promise.reject(new PageFault('unreadable', 'The crawl has ended.'));
    const own = this.#used.get(name) ?? share(name, create);
    this.#used.set(name, own);
    return own.value as Promise<Value>;
  }
}
