// Connections that stay open are never made. These wait for ever, which pages take better than a failure:
// it sets off no retries and no "connection lost" screen.
import { DOMException, EventTarget } from '../dom/index.ts';
import { resolve } from '../runtime/address.ts';
import { published } from '../runtime/globals.ts';
import { missingApis } from '../runtime/report.ts';

function addressOf(api: string, address: unknown): string {
  const url = resolve(`${address}`);
  if (!url) throw new DOMException(`The URL '${address}' is invalid`, 'SyntaxError');
  missingApis.add(api);
  return url;
}

class WebSocket extends EventTarget {
  url: string;
  readyState = 0;
  bufferedAmount = 0;
  protocol = '';
  extensions = '';
  binaryType = 'blob';

  constructor(address: unknown) {
    super();
    this.url = addressOf('WebSocket', address).replace(/^http/, 'ws');
  }
  send(): void {
    if (this.readyState === 0) throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
  }
  close(): void {
    this.readyState = 3;
  }
}

class EventSource extends EventTarget {
  url: string;
  readyState = 0;
  withCredentials: boolean;

  constructor(address: unknown, init?: { withCredentials?: boolean }) {
    super();
    this.url = addressOf('EventSource', address);
    this.withCredentials = !!init?.withCredentials;
  }
  close(): void {
    this.readyState = 2;
  }
}

const EVENTS = ['open', 'message', 'error'];

export const socketInterfaces = {
  WebSocket: published('WebSocket', () => WebSocket, [...EVENTS, 'close'], {
    CONNECTING: 0,
    OPEN: 1,
    CLOSING: 2,
    CLOSED: 3,
  }),
  EventSource: published('EventSource', () => EventSource, EVENTS, { CONNECTING: 0, OPEN: 1, CLOSED: 2 }),
};
