import { parentPort } from 'node:worker_threads';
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

parentPort?.on('message', (job: ReadJob) => parentPort?.postMessage(answer(job)));
