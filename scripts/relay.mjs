// Stands between a program and a server of our own on loopback, for tests and benchmarks.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** `address` is the server's URL, and the relay's own takes its place. Each round trip takes `ms` longer. */
export async function startRelay(address, ms = 0) {
  const url = new URL(address);
  const target = { host: url.hostname, port: Number(url.port), noDelay: true };
  const clients = new Set();
  let isCut = false;

  const server = createServer({ noDelay: true }, (client) => {
    client.on('error', () => {});
    if (isCut) return void client.destroy();
    const upstream = connect(target).on('error', () => client.destroy());
    const later = (act) => (ms > 0 ? setTimeout(act, ms) : act());
    clients.add(client);
    client.on('data', (chunk) => later(() => upstream.write(chunk)));
    client.on('close', () => clients.delete(client) && later(() => upstream.destroy()));
    upstream.pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = server.address().port;

  function cut() {
    isCut = true;
    for (const client of clients) client.destroy();
  }
  return {
    address: url.href,
    /** Drops every connection, and each new one until `restore`. */
    cut,
    restore() {
      isCut = false;
    },
    close() {
      cut();
      server.close();
    },
  };
}
