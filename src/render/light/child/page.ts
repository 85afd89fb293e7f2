import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { type Realm, STEP } from '../../../realm/host.ts';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import type { Question, ToSandbox } from '../messages.ts';
import { type Bridge, checkpoint, createBridge } from './bridge.ts';
import { isOwnError } from './crossing.ts';
import { announce, type Delivery, send } from './pipe.ts';

const MAX_REPORT_LENGTH = 1024 * 1024;
const MAX_SNAPSHOT_BYTES = MAX_MESSAGE_BYTES - 4 * MAX_REPORT_LENGTH;

let running: SandboxPage | undefined;

/** One page runs at a time, and leaves no microtask behind, so whatever happens meanwhile is its doing. */
export const runningPage = (): SandboxPage | undefined => running;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const UNREADABLE = 'the page left no readable result.';

function sendable(text: unknown): string {
  if (typeof text !== 'string') throw new Error(UNREADABLE);
  if (text.length * 3 > MAX_SNAPSHOT_BYTES && Buffer.byteLength(text) > MAX_SNAPSHOT_BYTES) {
    throw new Error(`the page grew beyond ${MAX_SNAPSHOT_BYTES / 2 ** 20} MB of HTML.`);
  }
  return text;
}

export class SandboxPage {
  readonly inbox: Delivery[] = [];
  readonly #id: number;
  #bridge: Bridge | undefined;
  #remainingMs: number;
  /** Tasks run only while the page loads, or while a visitor waits for it. */
  #phase: 'loading' | 'settling' | 'still' = 'loading';

  constructor(id: number, timeoutMs: number) {
    this.#id = id;
    this.#remainingMs = timeoutMs;
  }

  /** Takes what has arrived, and runs tasks until there are none. */
  run(): void {
    announce(this.#id);
    running = this;
    try {
      this.#bridge ??= createBridge(this.#id);
      this.#bridge.enter();
      const { realm } = this.#bridge;
      for (const delivery of this.inbox.splice(0)) {
        if (delivery.message.type === 'question') this.#respond(realm, delivery.message.question, delivery.body);
        else this.#bridge.deliver(delivery);
        if (delivery.message.type === 'route') this.#startRoute(realm, delivery.message, delivery.body);
      }
      const state = this.#phase === 'still' ? STEP.waiting : this.#runTasks(realm);
      if (state !== STEP.waiting) this.#settle(realm, state === STEP.ran);
    } catch (error) {
      const detail = isOwnError(error) ? error.message : 'they broke built-in objects that it relies on.';
      send({ type: 'broken', page: this.#id, detail });
    }
    checkpoint();
    this.#bridge?.leave();
    running = undefined;
  }

  rejected(promise: unknown, reason: unknown): void {
    this.#bridge?.rejected(promise, reason);
  }

  #runTasks(realm: Realm): number {
    const startCpu = cpuMs();
    // Processor time cannot pass faster than the clock, which is the cheaper to read.
    let checkAt = performance.now() + this.#remainingMs;
    let state = realm.step();
    while (state === STEP.ran) {
      if (performance.now() >= checkAt) {
        const left = this.#remainingMs - (cpuMs() - startCpu);
        if (left <= 0) break;
        checkAt = performance.now() + left;
      }
      state = realm.step();
    }
    this.#remainingMs -= cpuMs() - startCpu;
    return state;
  }

  #startRoute(realm: Realm, { referrer, timeoutMs }: Extract<ToSandbox, { type: 'route' }>, order: Buffer): void {
    this.#remainingMs = timeoutMs;
    this.#phase = 'loading';
    realm.renew(referrer);
    if (realm.ask(order.toString()) !== 'true') throw new Error('the page would not go to the route.');
  }

  #respond(realm: Realm, question: Question, order: Buffer): void {
    if (question === 'settle') this.#phase = 'settling';
    else
      send(
        { type: 'reply', page: this.#id },
        sendable(question === 'ask' ? realm.ask(order.toString()) : realm.snapshot()),
      );
  }

  #settle(realm: Realm, outOfTime: boolean): void {
    const page = this.#id;
    const text: unknown = realm.report();
    if (typeof text !== 'string' || text.length > MAX_REPORT_LENGTH) throw new Error(UNREADABLE);
    const report: unknown = JSON.parse(text);
    if (this.#phase === 'loading') send({ type: 'settled', page, report, outOfTime }, sendable(realm.snapshot()));
    else send(outOfTime ? { type: 'broken', page, detail: 'they ran out of time.' } : { type: 'reply', page, report });
    this.#phase = 'still';
  }
}
