import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';

/** The DevTools protocol on two pipes, which no other user can reach as they could a port. A NUL ends each message. */
export function pipeTransport(input: Writable, output: Readable): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => void output.destroy(),
  };
  let parts: Buffer[] = [];

  function receive(chunk: Buffer): void {
    let rest = chunk;
    for (let end = rest.indexOf(0); end >= 0; end = rest.indexOf(0)) {
      const message = JSON.parse(Buffer.concat([...parts, rest.subarray(0, end)]).toString());
      // Playwright expects what one message resolves to have run before the next arrives.
      setImmediate(() => transport.onmessage?.(message));
      parts = [];
      rest = rest.subarray(end + 1);
    }
    parts.push(rest);
  }

  input.on('error', () => {});
  output.on('error', () => {});
  output.on('data', (chunk: Buffer) => {
    try {
      receive(chunk);
    } catch {
      output.destroy();
    }
  });
  output.on('close', () => setImmediate(() => transport.onclose?.()));
  return transport;
}
