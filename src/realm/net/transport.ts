// Every request that a page makes leaves through here.
import type { RequestHead, ResponseHead } from '../host.ts';
import { host } from '../runtime/bridge.ts';
import { POLL_COST, SETTLE_BUDGET } from '../runtime/limits.ts';
import { awaitNetwork, currentChain, schedule } from '../runtime/loop.ts';
import { currentScope } from '../runtime/scope.ts';
import { spentBy } from '../runtime/settle.ts';
import { withoutFragment } from '../runtime/url.ts';
import { readLocal } from './local-schemes.ts';
import { listenAgain } from './socket-classes.ts';

export type OutgoingRequest = Pick<RequestHead, 'url' | 'destination' | 'mode' | 'credentials'> &
  Partial<RequestHead> & { body?: Uint8Array | undefined };

export interface Fetched {
  head: ResponseHead;
  /** Whether there is something to use. The fetcher gives an opaque script a body only if it was a success. */
  ok: boolean;
  /** Of data and documents. */
  bytes: Uint8Array;
  /** Of scripts and style sheets, whose text stays outside the realm. */
  source: number;
}

type Done = (fetched: Fetched | undefined) => void;

const { parse, stringify } = JSON;
const NO_BYTES = new Uint8Array(0);
/** Time stamps and random numbers, which pollers add to get past caches. */
const CACHE_BUSTER = /[\d.]{9,}(_\d+)?/g;
const COMPARED_BODY_BYTES = 4096;

const waiting = new Map<number, Done>();
const asked = new Set<string>();
let lastId = 0;
let lastCharged: object | undefined;

export const forgetRequests = (): void => asked.clear();

function fetchedFrom(head: ResponseHead, body: Uint8Array | number): Fetched {
  const ok = head.type === 'opaque' || (head.status >= 200 && head.status < 300);
  return typeof body === 'number' ? { head, ok, bytes: NO_BYTES, source: body } : { head, ok, bytes: body, source: -1 };
}

export function respond(id: number, head: string | undefined, body: Uint8Array | number | undefined): void {
  const done = waiting.get(id);
  waiting.delete(id);
  done?.(head === undefined ? undefined : fetchedFrom(parse(head), body ?? NO_BYTES));
}

function fetchLocally({ url, destination }: OutgoingRequest): Fetched | undefined {
  const found = readLocal(withoutFragment(url));
  if (!found) return undefined;
  const headers = { 'content-type': found.type, 'content-length': `${found.bytes.length}` };
  const head: ResponseHead = { type: 'basic', url, redirected: false, status: 200, statusText: 'OK', headers };
  if (destination === 'data' || destination === 'document') return fetchedFrom(head, found.bytes);
  return fetchedFrom(head, host.addSource(host.decodeBody(found.bytes, found.type, 'utf-8')));
}

function send(request: OutgoingRequest, done: Done, wait: boolean): number {
  const { url, method = 'GET', headers = {}, destination, mode, credentials, redirect = 'follow', body } = request;
  const id = ++lastId;
  if (!url.startsWith('http')) done(fetchLocally(request));
  else {
    waiting.set(id, done);
    const head: RequestHead = { url: withoutFragment(url), method, headers, destination, mode, credentials, redirect };
    host.request(id, stringify(head), body, wait);
  }
  return id;
}

/** Charges the running task, once, if the page has asked this before. Returns whether it has. */
function chargeIfRepeated({ url, method, body, destination }: OutgoingRequest): boolean {
  if (!url.startsWith('http') || destination === 'socket') return false;
  const text = body ? host.decode(body.subarray(0, COMPARED_BODY_BYTES), 'utf-8', false, false) : '';
  const key = `${method} ${url} ${text}`.replace(CACHE_BUSTER, '');
  if (!asked.has(key)) return !asked.add(key);
  const chain = currentChain();
  if (chain !== lastCharged) chain.spent += POLL_COST;
  lastCharged = chain;
  return true;
}

/** Calls back in a task, with nothing for a network error. Returns a function that abandons the request. */
export function fetchLater(request: OutgoingRequest, done: Done, scope = currentScope()): () => void {
  let id = 0;
  let abandoned = false;
  const start = () => {
    if (abandoned) return;
    const finish = awaitNetwork(scope);
    const arrive = (fetched: Fetched | undefined) => {
      if (fetched && request.method === 'POST' && request.destination === 'data') listenAgain();
      if (!abandoned) done(fetched);
    };
    id = send(request, (fetched) => finish(() => arrive(fetched)), false);
  };
  // A poller that has used up its budget waits like a timer, and may be set aside like one.
  if (chargeIfRepeated(request) && spentBy(currentChain()) >= SETTLE_BUDGET) schedule(start, scope);
  else start();
  return () => {
    abandoned = true;
    if (!waiting.has(id)) return;
    host.abort(id);
    respond(id, undefined, undefined);
  };
}

export function fetchNow(request: OutgoingRequest): Fetched | undefined {
  let result: Fetched | undefined;
  chargeIfRepeated(request);
  send(
    request,
    (fetched) => {
      result = fetched;
    },
    true,
  );
  return result;
}
