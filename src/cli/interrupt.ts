import { constants } from 'node:os';

/** npm passes on a Ctrl-C that the terminal has already sent to the whole group, so one press can arrive twice. */
const ECHO_MS = 300;

/** Runs `work` with a signal that Ctrl-C aborts, and sets the exit code if it does. A second Ctrl-C exits at once. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const controller = new AbortController();
  let firstAt = 0;
  const interrupt = (name: 'SIGINT' | 'SIGTERM') => {
    process.exitCode = 128 + constants.signals[name];
    firstAt ||= Date.now();
    if (Date.now() - firstAt > ECHO_MS) process.exit();
    controller.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await work(controller.signal);
  } catch (error) {
    if (controller.signal.aborted && error instanceof Error && error.name === 'AbortError') return undefined;
    throw error;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
