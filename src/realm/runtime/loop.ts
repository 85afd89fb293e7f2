// The event loop of a page, its frames and its workers. The host calls `step` until it has nothing to run.
import { updateObservers } from '../dom/index.ts';
import { STEP } from '../host.ts';
import { host } from './bridge.ts';
import { advanceTo, peekTime } from './clock.ts';
import { reportError } from './errors.ts';
import { LONGEST_TIMER_MS, NETWORK_LATENCY_MS, PAGE_LIFETIME_MS, SETTLE_BUDGET, YIELD_COST } from './limits.ts';
import { currentScope, enterScope, type Scope, settings, topFrame } from './scope.ts';
import { chainOf, isYoung, mayGoOn, spentBy, type TaskChain, warnIfStillGrowing } from './settle.ts';

export interface Task {
  /** Cleared to cancel the task. */
  run: (() => void) | null;
  scope: Scope;
  cause: TaskChain;
  cost: number;
  due: number;
}

/** What a chain that was set aside gets when it is woken, in case it was waiting for what has happened since. */
const SECOND_WIND = 300;
/** Before the end such chains are woken once, this much later, so that animations finish. */
const LAST_CALL_MS = 2000;

let tasks: Task[] = [];
let nextTask = 0;
/** Latest first. */
const timers: Task[] = [];
let setAside: Task[] = [];
let stirred = false;
let hadLastCall = false;
let chain = chainOf(0);
let inFlight = 0;
let responsesDue = 0;
let endOfLife = PAGE_LIFETIME_MS;
/** Too long to fire, unless the page is waited for. */
const farTimers: Task[] = [];

export const currentChain = (): TaskChain => chain;

export function queueTask(run: () => void, scope = currentScope()): void {
  tasks.push({ run, scope, cause: chain, cost: 0, due: 0 });
}

function insertTimer(timer: Task): void {
  let low = 0;
  for (let high = timers.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((timers[middle] as Task).due > timer.due) low = middle + 1;
    else high = middle;
  }
  timers.splice(low, 0, timer);
}

/** Queues a task that a page could repeat for ever. It may never run. */
export function schedule(run: () => void, scope = currentScope(), delay = 0, cost = YIELD_COST): Task {
  const timer = { run, scope, cause: chain, cost, due: peekTime() + delay };
  if (delay <= LONGEST_TIMER_MS) insertTimer(timer);
  else if (settings.waitFor !== undefined) farTimers.push(timer);
  return timer;
}

/** Keeps the page open until the returned function is called with the task that is to follow, if any. */
export function awaitNetwork(scope: Scope): (run: (() => void) | null) => void {
  const cause = chain;
  if (inFlight++ === 0) responsesDue = peekTime() + NETWORK_LATENCY_MS;
  return (run) => {
    inFlight--;
    tasks.push({ run, scope, cause, cost: 0, due: 0 });
  };
}

/** Awaiting a plain value ignores whatever a page has done to Promise. */
async function afterMicrotasks(callback: () => void): Promise<void> {
  await undefined;
  guarded(callback);
}

export const queueMicrotask = (callback: () => void): void => void afterMicrotasks(callback);

export function guarded(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}

const isLive = (task: Task) => task.run !== null && !task.scope.closed;

function takeTimer(): Task | undefined {
  for (let timer = timers[timers.length - 1]; timer; timer = timers[timers.length - 1]) {
    if (isLive(timer)) {
      if (inFlight > 0 && timer.due > responsesDue && timer.due > peekTime()) return undefined;
      if (timer.due > endOfLife && timer.due > peekTime()) return undefined;
      if (mayGoOn(timer.cause)) return timers.pop();
      setAside.push(timer);
    }
    timers.pop();
  }
  return undefined;
}

function wakeSetAside(): boolean {
  const sleepers = setAside.filter(isLive);
  if (sleepers.length === 0 || peekTime() > endOfLife || (hadLastCall && !stirred)) return false;
  if (!stirred) {
    hadLastCall = true;
    advanceTo(peekTime() + LAST_CALL_MS);
  }
  stirred = false;
  setAside = [];
  for (const timer of sleepers) {
    timer.cause = chainOf(SETTLE_BUDGET - SECOND_WIND);
    insertTimer(timer);
  }
  return true;
}

/** What a visitor does starts a chain of its own, with the whole of a page's allowances. */
export function beginVisitorTask(): void {
  endOfLife = peekTime() + PAGE_LIFETIME_MS;
  chain = chainOf(0);
  enterScope(topFrame());
}

export function renewLoop(): void {
  hadLastCall = false;
  stirred = true;
}

/** Gives a settled page's loops and long timers another turn. Returns whether it has any. */
export function insist(): boolean {
  endOfLife = peekTime() + PAGE_LIFETIME_MS;
  for (const timer of [...setAside.splice(0), ...farTimers.splice(0)].filter(isLive)) {
    timer.cause = chainOf(0);
    insertTimer(timer);
  }
  return timers.length > 0;
}

function takeTask(): Task | undefined {
  if (nextTask < tasks.length) {
    const task = tasks[nextTask++];
    if (nextTask >= 64 && nextTask * 2 >= tasks.length) {
      tasks = tasks.slice(nextTask);
      nextTask = 0;
    }
    return task;
  }
  return takeTimer() ?? (inFlight === 0 && wakeSetAside() ? takeTimer() : undefined);
}

export function step(): number {
  updateObservers();
  const task = takeTask();
  if (!task) {
    if (inFlight > 0) return STEP.waiting;
    if (timers.length > 0) warnIfStillGrowing();
    return STEP.settled;
  }
  if (!task.run || task.scope.closed) return STEP.ran;
  if (setAside.length > 0 && isYoung(task.cause)) stirred = true;
  chain = chainOf(spentBy(task.cause) + task.cost);
  advanceTo(task.due);
  enterScope(task.scope);
  guarded(task.run);
  host.checkpoint();
  return STEP.ran;
}
