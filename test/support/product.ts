import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inject, onTestFinished } from 'vitest';
import { newDatabase } from '../../scripts/postgres.mjs';
import { packageFile } from '../../src/base/package.ts';
import { crawl, openStore } from '../../src/index.ts';

/** Whether this run of the tests keeps its stores in PostgreSQL. */
export const isOnPostgres = inject('postgres') !== undefined;

/** The server, where this run of the tests keeps its indexes in OpenSearch. */
export const openSearch = inject('opensearch');

/** A folder that lasts until the test ends, and the place for a store. */
export function scratch() {
  const path = mkdtempSync(join(tmpdir(), 'nephila-test-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
  const write = (name, content) => {
    writeFileSync(join(path, name), content);
    return join(path, name);
  };
  let store;
  return {
    path,
    write,
    get store() {
      store ??= isOnPostgres ? newDatabase(inject('postgres')) : join(path, 'store');
      return store;
    },
  };
}

export async function recordsIn(location, options = { all: true }) {
  const store = await openStore(location);
  const records = [];
  for await (const record of store.pages(options)) records.push(record);
  await store.close();
  return records;
}

/** Crawls through the library, and reads the whole store back. Addresses are given back as paths. */
export async function crawled(addresses, options = {}) {
  const store = options.store ?? scratch().store;
  const summary = await crawl(addresses, { ...(openSearch && { index: `${openSearch}/test` }), ...options, store })
    .done;
  const records = await recordsIn(store);
  const pathOf = ({ url }) => url.slice(new URL(url).origin.length);
  const paths = (outcome) =>
    records
      .filter((record) => record.outcome === outcome)
      .map(pathOf)
      .sort();
  const at = (place) => records.find((record) => record.url === place || pathOf(record) === place);
  return { store, summary, records, at, paths, stored: paths('stored') };
}

/** Starts a program as the leader of its own process group. */
export function startProgram(program, args, { cwd = tmpdir(), env = {} } = {}) {
  const options = { cwd, env: { ...process.env, npm_lifecycle_event: '', ...env }, detached: true };
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const signal = (name) => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, name);
  onTestFinished(() => signal('SIGKILL'));
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  return { pid: child.pid, done, signal, output };
}

export const startCommand = (args, options) =>
  startProgram(process.execPath, [packageFile('dist', 'cli.js'), ...args], options);

export const command = (args, options) => startCommand(args, options).done;

export async function until(isSo) {
  while (!(await isSo())) await sleep(5);
}

/** A promise to hold a route's answer on, with the function that lets it go. */
export function latch() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** The bytes of every file in a store, to search for what must not be there. */
export const everythingIn = (store, except = '') =>
  readdirSync(store)
    .filter((name) => name !== except)
    .map((name) => readFileSync(join(store, name), 'latin1'))
    .join('\n');
