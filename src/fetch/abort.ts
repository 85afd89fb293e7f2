import { setMaxListeners } from 'node:events';

/** Listens until the returned function is called. One signal may serve any number of requests. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  setMaxListeners(0, signal);
  signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** Stops waiting when `signal` aborts, and leaves the work running for the others who wait for it. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    work.then(resolve, reject).finally(onAbort(signal, () => reject(signal?.reason)));
  });
}
