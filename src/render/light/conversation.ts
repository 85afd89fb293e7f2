// A visitor's questions to a page that has loaded and is being kept open.
import type { LivePage } from '../../core/rendering.ts';
import { fields } from '../untrusted.ts';
import { checkReport } from './checks.ts';
import type { Question } from './messages.ts';

interface Reply {
  text: string;
  report: unknown;
}

export class Conversation {
  readonly page: LivePage;
  #waiting: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  #isOver = false;

  /** `loaded` is the page's report at the end of its load. */
  constructor(url: string, loaded: unknown, send: (question: Question, text?: string) => void) {
    let report = loaded;
    const put = (question: Question, text?: string) =>
      new Promise<Reply>((resolve, reject) => {
        this.#waiting = { resolve, reject };
        if (this.#isOver) this.end();
        else send(question, text);
      });
    this.page = {
      ask: async (order) => (await put('ask', order)).text,
      async settle() {
        ({ report } = await put('settle'));
        return checkReport(report, url).navigations;
      },
      hasFailed: () => fields(report).thrown !== fields(loaded).thrown,
      snapshot: async () => (await put('snapshot')).text,
    };
  }

  /** The page has nothing to do until the visitor speaks. */
  get isIdle(): boolean {
    return this.#waiting === undefined;
  }

  hear(reply: Reply): void {
    this.#waiting?.resolve(reply);
    this.#waiting = undefined;
  }

  end(): void {
    this.#isOver = true;
    this.#waiting?.reject(new Error('the page is closed'));
    this.#waiting = undefined;
  }
}
