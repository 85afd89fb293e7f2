// Real servers from the system's packages, on loopback, for as long as a test lasts.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, onTestFinished } from 'vitest';
import { freePort } from '../../scripts/postgres.mjs';
import { scratch, until } from './product.ts';

const PYTHON = '/usr/bin/python3';

const PROBES = {
  'python3-pyftpdlib': () => spawnSync(PYTHON, ['-c', 'import pyftpdlib']).status === 0,
  'tinyproxy-bin': () => !spawnSync('tinyproxy', ['-v']).error,
  microsocks: () => !spawnSync('microsocks', ['-?']).error,
  curl: () => !spawnSync('curl', ['--version']).error,
  openssl: () => !spawnSync('openssl', ['version']).error,
};

/** Skips a suite whose packages are missing, except in CI. */
export function describeWith(...packages) {
  const missing = packages.filter((name) => !PROBES[name]());
  if (missing.length > 0 && process.env.CI) throw new Error(`These tests need ${missing.join(' and ')}`);
  if (missing.length > 0) console.warn(`SKIPPING the tests that need ${missing.join(' and ')}`);
  return describe.skipIf(missing.length > 0);
}

export { freePort };

async function start(program, argsFor) {
  const port = await freePort();
  const child = spawn(program, argsFor(port));
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
  await until(async () => {
    if (child.exitCode !== null) throw new Error(`${program} ended: ${log}`);
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  });
  return { port, host: `127.0.0.1:${port}`, log: () => log };
}

/** Both proxies call from this address, which is how a server tells them from a direct visitor. */
export const PROXY_ADDRESS = '127.0.0.9';

export function startTinyproxy(account = '') {
  const lines = (port) => [
    `Port ${port}`,
    'Listen 127.0.0.1',
    `Bind ${PROXY_ADDRESS}`,
    'Timeout 60',
    account && `BasicAuth ${account}`,
    '',
  ];
  return start('tinyproxy', (port) => ['-d', '-c', scratch().write('tinyproxy.conf', lines(port).join('\n'))]);
}

export const startSocks = (...account) =>
  start('microsocks', (port) => [
    '-i',
    '127.0.0.1',
    '-p',
    port,
    '-b',
    PROXY_ADDRESS,
    ...account.flatMap((part, i) => [i ? '-P' : '-u', part]),
  ]);

// Names that are not UTF-8 pass as bytes, as they do on a server that knows nothing of encodings.
const FTP_SERVER = `
import sys, logging
from pyftpdlib import authorizers, handlers, servers
port, root, user, password, without = sys.argv[1:]
class Handler(handlers.FTPHandler):
    authorizer, unicode_errors, auth_failed_timeout = authorizers.DummyAuthorizer(), 'surrogateescape', 0
    proto_cmds = {name: spec for name, spec in handlers.proto_cmds.items() if name not in without.split()}
    def push(self, text): handlers.AsyncChat.push(self, text.encode('utf8', 'surrogateescape'))
    def on_connect(self): print('from', self.remote_ip, flush=True)
if user: Handler.authorizer.add_user(user, password, root)
else: Handler.authorizer.add_anonymous(root)
if without: Handler.masquerade_address = '127.0.0.77'
logging.basicConfig(level=logging.ERROR)
servers.FTPServer(('127.0.0.1', int(port)), Handler).serve_forever()
`;

/** `without` names commands that the server is not to know. Such a server also gives a wrong address for its data. */
export const startFtp = (root, { user = '', password = '', without = '' } = {}) =>
  start(PYTHON, (port) => ['-X', 'utf8', '-c', FTP_SERVER, port, root, user, password, without]);
