// A PostgreSQL server of our own on loopback, for tests and benchmarks.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const DEBIAN = '/usr/lib/postgresql';

function findPrograms() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [...versions.map((version) => join(DEBIAN, version, 'bin')), ''];
  return folders.find((folder) => !spawnSync(join(folder, 'initdb'), ['--version']).error);
}

const programs = findPrograms();
export const hasPostgres = programs !== undefined;

/** Systems hand out ports from 32,768 up by themselves. Below that, each worker of the tests has a lane of its own. */
const PORTS = { first: 20_000, lanes: 16, inLane: 750 };
let portsTaken = randomInt(PORTS.inLane);

/** A port that nothing listens on, and that no other server or connection is given meanwhile. */
export async function freePort() {
  const lane = Number(process.env.VITEST_POOL_ID ?? 0) % PORTS.lanes;
  for (;;) {
    const port = PORTS.first + lane * PORTS.inLane + (portsTaken++ % PORTS.inLane);
    const server = createServer();
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}

/** PostgreSQL and OpenSearch refuse to run as root. */
export function owner() {
  if (process.getuid?.() !== 0) return {};
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

/** Makes an empty database beside the one at `server`, and gives its address. */
export function newDatabase(server) {
  const name = `crawl_${randomBytes(6).toString('hex')}`;
  execFileSync(join(programs, 'createdb'), ['--maintenance-db', server, name]);
  return new URL(name, server).href;
}

/** `durable` keeps the server's default of flushing each commit. */
export async function startPostgres({ durable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'nephila-postgres-'));
  const [data, passwordFile] = [join(folder, 'data'), join(folder, 'password')];
  const [port, password, user] = [await freePort(), `pw${randomBytes(8).toString('hex')}`, owner()];
  writeFileSync(passwordFile, password);
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) => promisify(execFile)(join(programs, program), args, { ...user, cwd: folder });
  const settings = `-p ${port} -h 127.0.0.1 -k '' -c max_connections=300 ${durable ? '' : '-c fsync=off'}`;
  const start = () => run('pg_ctl', 'start', '-w', '-D', data, '-l', join(folder, 'log'), '-o', settings);
  const stop = (mode = 'fast') => run('pg_ctl', 'stop', '-w', '-D', data, '-m', mode);

  await run(
    'initdb',
    '-D',
    data,
    '-U',
    'nephila',
    '-A',
    'md5',
    '--pwfile',
    passwordFile,
    '-E',
    'UTF8',
    '--no-locale',
    '-N',
  );
  await start();
  return {
    address: `postgres://nephila:${password}@127.0.0.1:${port}/postgres`,
    password,
    pid: () => Number.parseInt(readFileSync(join(data, 'postmaster.pid'), 'utf8'), 10),
    start,
    stop,
    async remove() {
      await stop('immediate').catch(() => {});
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
