import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openIndex } from './search.ts';

const HOLD_A_WRITE = `
  const db = new (require('@photostructure/sqlite').DatabaseSync)(process.argv[1]);
  db.exec('BEGIN IMMEDIATE');
  console.log('held');
  setTimeout(() => db.close(), 500);`;

test('a new index opens while another process is making it', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'nephila-index-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const other = spawn(process.execPath, ['-e', HOLD_A_WRITE, join(folder, 'index.sqlite')]);
  const ended = once(other, 'exit');
  await once(other.stdout, 'data');
  const { index, close } = openIndex(folder);
  expect((await index.entriesSince(0)).entries).toEqual([]);
  await Promise.all([close(), ended]);
});
