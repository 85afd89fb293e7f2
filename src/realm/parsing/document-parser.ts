// Parsing a window's document: scripts run as the parser meets them, and may write into its input.
import { type DomElement, fire, forgetListeners, removeNode } from '../dom/index.ts';
import { host } from '../runtime/bridge.ts';
import { queueTask } from '../runtime/loop.ts';
import type { Frame } from '../runtime/scope.ts';
import { preloadScripts } from './preload.ts';
import { ignoresWrites, type PendingScript, startScript } from './scripts.ts';
import { TreeBuilder } from './tree-builder.ts';
import { xhtmlAsHtml } from './xhtml.ts';

const SCRIPT_END = /<\/script[^>]*>/gi;
/** Chromium's bound on scripts that write scripts that write. */
const MAX_WRITE_DEPTH = 21;

export class DocumentParser {
  readonly #frame: Frame;
  readonly #handle = host.openParser(true);
  readonly #builder: TreeBuilder;
  readonly #deferred: PendingScript[] = [];
  /** The script that the parser is waiting for, and the input that is waiting with it. */
  #blocker: PendingScript | null = null;
  #held = '';
  /** How many of the parser's own scripts, and how many writes, are running. */
  #scriptDepth = 0;
  #writeDepth = 0;
  /** After `document.open` the input ends only with `document.close`. */
  #endless: boolean;
  #ended = false;

  constructor(frame: Frame, endless: boolean) {
    this.#frame = frame;
    this.#endless = endless;
    this.#builder = new TreeBuilder(frame.document, true);
    frame.parser = this;
    frame.onLoaded = null;
    frame.document.readyState = 'loading';
  }

  /** Whether some of the page's markup is not in the tree yet. */
  get hasInput(): boolean {
    return !this.#ended && !this.#endless;
  }

  get acceptsWrites(): boolean {
    return this.#scriptDepth > 0 || this.#endless;
  }

  write(markup: string): void {
    if (this.#writeDepth >= MAX_WRITE_DEPTH) return;
    this.#writeDepth++;
    try {
      this.#consume(markup);
    } finally {
      this.#writeDepth--;
    }
  }

  close(): void {
    if (!this.#endless) return;
    this.#endless = false;
    if (this.#scriptDepth === 0) this.parse('');
    else queueTask(() => this.parse(''));
  }

  /** Parses input that no script is in the middle of writing, and then ends unless there is more to wait for. */
  parse(markup: string): void {
    this.#consume(markup);
    if (this.#blocker || !this.hasInput || this.#frame.parser !== this) return;
    this.#ended = true;
    this.#builder.apply(host.feedParser(this.#handle, '', true));
    this.#setState('interactive');
    this.#later(() => this.#runDeferred());
  }

  #consume(markup: string): void {
    for (let at = 0; at < markup.length && this.#frame.parser === this; ) {
      if (this.#blocker) {
        this.#held += markup.slice(at);
        return;
      }
      // The parser gets its input up to each possible end of a script, so it never runs ahead of one.
      SCRIPT_END.lastIndex = at;
      const end = SCRIPT_END.test(markup) ? SCRIPT_END.lastIndex : markup.length;
      const scripts = this.#builder.apply(host.feedParser(this.#handle, markup.slice(at, end), false));
      at = end;
      for (const script of scripts) this.#meet(script);
    }
  }

  #meet(element: DomElement): void {
    const outermost = this.#writeDepth === 0;
    if (outermost) host.checkpoint();
    const script = startScript(element, true);
    if (script?.timing === 'inline') this.#run(script, outermost);
    else if (script?.timing === 'deferred') this.#deferred.push(script);
    else if (script) {
      this.#blocker = script;
      script.whenReady(() => this.#resume(script));
    }
  }

  #run(script: PendingScript, checkpoint: boolean): void {
    this.#scriptDepth++;
    try {
      script.run(checkpoint);
    } finally {
      this.#scriptDepth--;
    }
  }

  #resume(script: PendingScript): void {
    if (this.#frame.parser !== this) return;
    const held = this.#held;
    this.#held = '';
    this.#blocker = null;
    this.#run(script, true);
    this.parse(held);
  }

  #later(run: () => void): void {
    queueTask(() => this.#frame.parser === this && run(), this.#frame);
  }

  #setState(state: 'interactive' | 'complete'): void {
    this.#frame.document.readyState = state;
    fire(this.#frame.document, 'readystatechange');
  }

  #runDeferred(): void {
    const frame = this.#frame;
    const script = this.#deferred.shift();
    if (script) {
      script.whenReady(() => {
        script.run(true);
        this.#later(() => this.#runDeferred());
      });
      return;
    }
    fire(frame.document, 'DOMContentLoaded', { bubbles: true });
    frame.onLoaded = () => this.#later(() => this.#load());
    frame.onLoaded();
  }

  #load(): void {
    const frame = this.#frame;
    if (frame.loading > 0 || !frame.onLoaded) return;
    frame.onLoaded = null;
    this.#setState('complete');
    fire(frame.global, 'load');
    host.checkpoint();
    fire(frame.global, 'pageshow', { persisted: false }, 'PageTransitionEvent');
    frame.afterLoad?.();
  }
}

function clear({ document }: Frame): void {
  while (document.first) removeNode(document.first);
  document.quirks = false;
}

export function loadDocument(frame: Frame, html: string, contentType: string): void {
  const markup = contentType.includes('xhtml') ? xhtmlAsHtml(html) : html;
  clear(frame);
  preloadScripts(frame, markup);
  new DocumentParser(frame, false).parse(markup);
}

export function openDocument(frame: Frame): void {
  // While a page's own markup is still arriving, a stray write from a timer or a handler must not wipe it.
  if (frame.parser?.hasInput) return;
  clear(frame);
  forgetListeners(frame.document);
  forgetListeners(frame.global);
  new DocumentParser(frame, true);
}

export function writeDocument(frame: Frame, markup: string): void {
  if (!frame.parser?.acceptsWrites) {
    if (ignoresWrites(frame)) return;
    openDocument(frame);
  }
  if (frame.parser?.acceptsWrites) frame.parser.write(markup);
}

export const closeDocument = (frame: Frame): void => frame.parser?.close();
