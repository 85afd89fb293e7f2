// An OpenSearch server of our own on loopback, for tests. `OPENSEARCH_HOME` names the folder that it is installed in.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { freePort, owner } from './postgres.mjs';

const installed = process.env.OPENSEARCH_HOME ?? '/usr/share/opensearch';
export const hasOpenSearch = existsSync(join(installed, 'bin/opensearch'));

export async function startOpenSearch() {
  // It writes into its own folder.
  const home = mkdtempSync(join(tmpdir(), 'nephila-opensearch-'));
  cpSync(installed, home, {
    recursive: true,
    filter: (path) => path !== join(installed, 'plugins/opensearch-security'),
  });
  const [port, user] = [await freePort(), owner()];
  if (user.uid) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, home]);
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': await freePort(),
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  const flags = Object.entries(settings).map(([name, value]) => `-E${name}=${value}`);
  const env = {
    ...process.env,
    OPENSEARCH_HOME: home,
    OPENSEARCH_JAVA_OPTS: '-Xms512m -Xmx512m -XX:TieredStopAtLevel=1',
  };
  const server = spawn(join(home, 'bin/opensearch'), flags, {
    ...user,
    env,
    cwd: home,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(server, 'exit');
  const said = [];
  await new Promise((resolve, reject) => {
    ended.then(() => reject(new Error(`OpenSearch did not start:\n${said.slice(-20).join('\n')}`)), reject);
    createInterface(server.stdout).on('line', (line) => said.push(line) && /\] started$/.test(line) && resolve());
  });
  return {
    origin: `http://127.0.0.1:${port}`,
    async remove() {
      server.kill('SIGKILL');
      await ended;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
