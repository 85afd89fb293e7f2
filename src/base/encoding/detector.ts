import { createRequire } from 'node:module';
import type { chardet } from 'jschardet';

/** It takes 45 ms to load, and most crawls never guess an encoding. A confined process has it in its bundle. */
export const detector = (): typeof chardet => createRequire(import.meta.url)('jschardet').chardet;
