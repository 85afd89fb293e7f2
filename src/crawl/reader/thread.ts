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

/** Memory that changes hands is not copied. A small buffer may lie in Node's pool, which must stay. */
const ownMemoryOf = ({ packedText, packedCopy }: Reading) =>
  [packedText.buffer, packedCopy.buffer].filter(({ byteLength }) => byteLength > Buffer.poolSize) as ArrayBuffer[];

parentPort?.on('message', (job: ReadJob) => {
  const reply = answer(job);
  parentPort?.postMessage(reply, 'reading' in reply ? ownMemoryOf(reply.reading) : []);
});
