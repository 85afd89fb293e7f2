import { t } from '../language/index.ts';

export type Query = Record<string, string | number | boolean | null | undefined>;

/** Fired on the window when the server wants its token. */
export const SIGNED_OUT = 'nephila-signed-out';

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value === 0 || Boolean(value));
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, init).catch(() => {
    throw new Error(t('The server does not answer. Is it still running?'));
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== 'session') dispatchEvent(new Event(SIGNED_OUT));
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `HTTP ${response.status}`, { cause: response.status });
}

export const get = async <T>(path: string, signal?: AbortSignal): Promise<T> =>
  (await request(path, { signal })).json();

export async function send<T>(path: string, body: object = {}, method = 'POST'): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}
