import { Worker } from 'node:worker_threads';
import { packageFile } from '../../model/package.ts';

export const READ_HEAP_MB = 2048;

let spare: Worker | undefined;

function start(): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: READ_HEAP_MB };
  // The caller's own flags, such as --input-type or a loader, are not meant for this thread.
  return new Worker(packageFile('dist', 'reader.js'), { resourceLimits, execArgv: [] });
}

/** For a command that is about to read pages: the thread then loads while the rest of the crawler does. */
export function startSpareThread(): void {
  spare = start().once('error', () => {
    spare = undefined;
  });
  spare.unref();
}

export function takeThread(): Worker {
  const thread = spare ?? start();
  spare = undefined;
  thread.ref();
  return thread;
}
