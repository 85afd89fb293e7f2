import type { Buffer } from 'node:buffer';
import { type Child, gist, type Listener, OUT_OF_MEMORY } from '../../base/confine/launch.ts';
import { readUsage, SAMPLE_INTERVAL_MS } from '../../base/confine/usage.ts';
import { encodeFrame, type Frame } from '../../base/confine/wire.ts';
import type { RenderJob } from '../../core/rendering.ts';
import { checkDetail } from './checks.ts';
import * as limits from './limits.ts';
import type { FromSandbox } from './messages.ts';
import { SentSources } from './sent-sources.ts';
import { type Channel, type Ending, type Fault, Session } from './session.ts';

/** After this long without a word or any work, a process that has no reason to wait is stuck. */
const SILENCE_MS = 1000;

/** One sandbox process and the pages in it. It keeps their deadlines and says who is to blame when it dies. */
export class Sandbox {
  /** Takes no more pages, and ends with the last one. */
  retiring = false;
  ended = false;
  readonly #sessions = new Map<number, Session>();
  readonly #channel: Channel;
  readonly #started: Promise<unknown>;
  readonly #onChange: () => void;
  #child: Child | undefined;
  #unsent: Buffer[] = [];
  #served = 0;
  #runningPage = 0;
  #cpuMs: number | undefined;
  #resident = 0;
  #silentMs = 0;
  #hasRested = false;
  #watch: NodeJS.Timeout | undefined;
  #idle: NodeJS.Timeout | undefined;
  #change: NodeJS.Immediate | undefined;

  constructor(launch: (listener: Listener) => Promise<Child>, onChange: () => void) {
    this.#onChange = onChange;
    this.#channel = {
      sources: new SentSources(),
      send: (message, body) => {
        if (this.ended) return;
        if (this.#child) this.#child.write(encodeFrame(message, body));
        else this.#unsent.push(encodeFrame(message, body));
      },
    };
    const onEnd = (output: string) =>
      this.#fail(OUT_OF_MEMORY.test(output) ? 'script-memory' : 'sandbox-failed', this.#accused(), gist(output));
    this.#started = launch({ onFrame: (frame) => this.#receive(frame as Frame<FromSandbox>), onEnd }).then(
      (child) => {
        this.#child = child;
        for (const frame of this.#unsent.splice(0)) child.write(frame);
        if (!this.ended) this.#review();
      },
      (error: Error) => this.#fail('sandbox-failed', this.#accused(), error.message),
    );
  }

  /** Its pages, less those that are parked between two routes. */
  get #active(): Session[] {
    return [...this.#sessions.values()].filter((session) => !session.isParked);
  }

  get load(): number {
    return this.#active.length;
  }

  /** Parked ones too. */
  get pages(): number {
    return this.#sessions.size;
  }

  /** Whether it has enough pages that are not waiting. More would only grow old in its heap. */
  get isBusy(): boolean {
    const runnable = this.#active.filter((session) => !session.isWaiting).length;
    return runnable >= (this.#resident > limits.HEAVY_AT_RESIDENT ? 1 : limits.RUNNABLE_PAGES);
  }

  /** It has no page to run, or its pages all wait and it did next to nothing between the last two samples. */
  get isIdle(): boolean {
    return this.load === 0 || (this.#hasRested && this.#active.every((session) => session.isWaiting));
  }

  /** `onEnd` hears how much processor time the page has cost. */
  run(job: RenderJob, onEnd: (cpuMs: number) => void): Promise<Ending> {
    this.#hasRested = false;
    const page = ++this.#served;
    const session = new Session(page, job, this.#channel, {
      mayKeep: () => !this.retiring,
      onChange: () => {
        if (this.load > 1) for (const each of this.#active) each.hadCompany = true;
        this.#review();
        this.#onChange();
      },
      onClose: (ending) => {
        this.#sessions.delete(page);
        onEnd(session.chargedMs);
        if (this.ended) return;
        // An abandoned page may be spinning, with nobody left to charge.
        if (ending.kind === 'aborted' && (this.#runningPage === page || this.load === 0)) void this.end();
        else this.#review();
        this.#onChange();
      },
    });
    this.#sessions.set(page, session);
    if (page >= limits.RETIRE_AFTER_PAGES) this.retiring = true;
    return session.open();
  }

  retire(): void {
    this.retiring = true;
    this.#review();
  }

  /** Kills the process. Pages still in it end as bystanders. */
  async end(): Promise<void> {
    if (!this.ended) {
      this.ended = true;
      clearInterval(this.#watch);
      clearTimeout(this.#idle);
      for (const session of [...this.#sessions.values()]) session.close();
      this.#onChange();
    }
    await this.#started;
    await this.#child?.kill();
  }

  #review(): void {
    const busy = this.load > 0;
    if (!busy && this.retiring) return void this.end();
    this.#child?.hold(busy);
    clearTimeout(this.#idle);
    if (!busy) this.#idle = setTimeout(() => this.end(), limits.RETIRE_WHEN_IDLE_MS).unref();
    if (this.#child) this.#watch ??= setInterval(() => this.#sample(), SAMPLE_INTERVAL_MS).unref();
  }

  #receive(frame: Frame<FromSandbox>): void {
    const { message } = frame;
    this.#silentMs = 0;
    // A request that the cache answers leaves its page waiting only until the next turn of the loop.
    if (message.type === 'request' || message.type === 'settled') {
      this.#change ??= setImmediate(() => {
        this.#change = undefined;
        this.#onChange();
      });
    }
    if (message.type === 'running') this.#runningPage = message.page;
    else if (message.type !== 'ready') this.#sessions.get(message.page)?.receive(frame);
  }

  /** The page whose code is running, or else all of them. */
  #accused(): Session[] {
    const running = this.#sessions.get(this.#runningPage);
    return running ? [running] : this.#active;
  }

  async #sample(): Promise<void> {
    const usage = this.#child && (await readUsage(this.#child.pid));
    if (this.ended) return;
    const { resident = 0, cpuMs, asleep = true } = usage ?? {};
    this.#resident = resident;
    if (resident > limits.RESIDENT_LIMIT) return this.#fail('script-memory', this.#accused());
    if (resident > limits.RETIRE_AT_RESIDENT) this.retire();

    // Pages pay for processor time, so a loaded machine costs them nothing. Sleep costs only when it has no excuse.
    let spent = cpuMs === undefined ? 0 : cpuMs - (this.#cpuMs ?? cpuMs);
    this.#cpuMs = cpuMs;
    this.#hasRested = asleep && spent < SAMPLE_INTERVAL_MS / 4;
    if (this.load > 0 && this.isIdle) this.#onChange();
    const excused = this.#runningPage === 0 && this.#active.some((session) => session.isWaiting);
    this.#silentMs = spent === 0 && asleep && !excused && this.load > 0 ? this.#silentMs + SAMPLE_INTERVAL_MS : 0;
    if (this.#silentMs > SILENCE_MS) spent = SAMPLE_INTERVAL_MS;

    const accused = this.#accused();
    for (const session of accused) session.chargedMs += spent / accused.length;
    const late = accused.filter(({ chargedMs, job }) => chargedMs > job.scriptTimeoutMs + limits.KILL_GRACE_MS);
    if (late.length > 0) this.#fail('script-timeout', late);
  }

  #fail(fault: Fault, suspects: Session[], why = ''): void {
    if (this.ended) return;
    // No page may be placed here while the suspects leave.
    this.retiring = true;
    const fresh = this.#served === 1;
    for (const session of suspects) {
      const certain = fresh || (fault === 'script-timeout' && !session.hadCompany);
      session.end({ kind: 'suspect', fault, detail: checkDetail(why), certain });
    }
    void this.end();
  }
}
