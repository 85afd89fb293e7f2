import threads, { parentPort } from 'node:worker_threads';
import { messageOf } from '../../model/errors.ts';
import { type Reading, type ReadJob, read } from './read.ts';

export type Reply = { reading: Reading } | { error: string };

function answer(job: ReadJob): Reply {
  try {
    return { reading: read(job) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** True of Node's pool of small buffers. Node 20 lacks the test, and copies such memory by itself. */
const { isMarkedAsUntransferable: mustStay } = threads as { isMarkedAsUntransferable?(memory: object): boolean };

/** Memory that changes hands is not copied. */
const ownMemoryOf = ({ packedText, packedCopy }: Reading) =>
  [...new Set([packedText.buffer, packedCopy.buffer])].filter((memory) => !mustStay?.(memory)) as ArrayBuffer[];

parentPort?.on('message', (job: ReadJob) => {
  const reply = answer(job);
  parentPort?.postMessage(reply, 'reading' in reply ? ownMemoryOf(reply.reading) : []);
});
