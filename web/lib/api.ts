import type { ErrorBody, Message } from '../../src/http/types.ts';

export type Query = Record<string, string | number | boolean | null | undefined>;

/** Fired on the window when the server wants its token. */
export const SIGNED_OUT = 'nephila-signed-out';

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value === 0 || Boolean(value));
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/** A failure or a notice, to be put into words by its code. */
export interface Trouble extends Omit<Message, 'code'> {
  code: ErrorBody['code'] | 'no-answer' | 'no-rows';
}

export const failure = (trouble: Trouble): Error => Object.assign(new Error(trouble.text), trouble);

/** An error that is the console's own has no code. */
export const troubleIn = (error: Error): Trouble => ({ code: 'internal', text: error.message, ...error });

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, init).catch(({ message }) => {
    throw failure({ code: 'no-answer', text: message });
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== 'session') dispatchEvent(new Event(SIGNED_OUT));
  // What is no JSON comes from a proxy.
  const {
    error = `HTTP ${response.status}`,
    code = 'no-answer',
    values,
    field,
  } = await response.json().catch(() => ({}));
  throw failure({ text: error, code, values, field });
}

export const get = async <T>(path: string, signal?: AbortSignal): Promise<T> =>
  (await request(path, { signal })).json();

export async function send<T>(path: string, body: object = {}, method = 'POST'): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}
