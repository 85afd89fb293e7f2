import type { HeaderMap } from '../../model/exchange.ts';
import { TOKEN } from './head-repair.ts';

/** Joining two of these would make a value that means nothing. */
const FIRST_ONLY = new Set(['location', 'content-length', 'date', 'etag', 'expires', 'last-modified']);

interface Head {
  headers: HeaderMap;
  cookieLines: string[];
  /** The lenient parser let through a fault that may have hidden other headers, or where the body ends. */
  misread: boolean;
}

export function readHead(raw: string[]): Head {
  const head: Head = { headers: {}, cookieLines: [], misread: false };
  const { headers } = head;
  for (let i = 0; i < raw.length; i += 2) {
    const written = (raw[i] ?? '').toLowerCase();
    const value = raw[i + 1] ?? '';
    const name = written.trim();
    if (name !== written && (name === 'content-length' || name === 'transfer-encoding')) head.misread = true;
    if (!TOKEN.test(name)) head.misread ||= /[\r\n]/.test(name);
    else if (name === 'set-cookie') head.cookieLines.push(value);
    else if (name === 'set-cookie2') continue;
    else if (!Object.hasOwn(headers, name)) headers[name] = value;
    else if (!FIRST_ONLY.has(name)) headers[name] += `, ${value}`;
  }
  const transfer = headers['transfer-encoding'];
  if (transfer !== undefined && transfer.toLowerCase() !== 'chunked') head.misread = true;
  return head;
}
