// The cookies and local storage of a crawl, kept between runs in a file that only its owner can read.

import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isChosen } from '../../config/options/spec.ts';
import type { CrawlRequest } from '../../config/request.ts';
import type { BrowserState } from '../../core/access.ts';
import { usageError } from '../../core/errors.ts';
import { keyedHash } from '../../core/secrets/user-key.ts';
import type { SiteAccess } from '../../fetch/access.ts';
import type { Fetcher } from '../../fetch/index.ts';
import type { Job } from '../../pipeline/feature.ts';
import { readCookieFile } from './cookie-file.ts';
import type { AuthSettings } from './options.ts';

const SAVE_AFTER_MS = 100;
/** However large the jar grows, saving it takes no more than this share of the time. */
const SAVING_SHARE = 1 / 50;

interface Saved extends BrowserState {
  /** Stands for the files that the session came from. Changing one starts a new session. */
  source: string;
  hasLoggedIn: boolean;
}

export interface LoginSession extends Pick<Saved, 'storage' | 'hasLoggedIn'> {
  /** No earlier run had this login. */
  readonly isNew: boolean;
  /** What the user's own file holds. */
  readonly given: BrowserState;
  save(): void;
  close(): void;
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${path} ${stats?.size} ${stats?.mtimeMs}`;
}

const signatureOf = (saved: Saved) => keyedHash('session', JSON.stringify(saved));

/** The session of a store's author is not taken up. A `source` that matches shows whose it is, and so does a signature. */
function readSaved(path: string, source: string): Saved | undefined {
  try {
    const { signature, ...saved }: Saved & { signature?: string } = JSON.parse(readFileSync(path, 'utf8'));
    return saved.source === source && (source !== '' || signature === signatureOf(saved)) ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** A browser's export holds every site that its user visits. Only the crawl's own are taken. */
function ownPart({ cookies, storage }: BrowserState, access: SiteAccess): BrowserState {
  return {
    cookies: cookies.filter(({ domain }) =>
      access.isAkin(domain.includes(':') ? `[${domain}]` : domain.replace(/^\./, '')),
    ),
    storage: Object.fromEntries(
      Object.entries(storage).filter(([origin]) => URL.canParse(origin) && access.trusts(new URL(origin))),
    ),
  };
}

function refuseIfUseless({ cookies, storage }: BrowserState, path: string): void {
  if (Object.keys(storage).length > 0 || cookies.some(({ expires = Infinity }) => expires * 1000 > Date.now())) return;
  const cause =
    cookies.length > 0 ? 'its cookies for this site have expired' : "it holds no cookie for a start address's host";
  throw usageError(`${path}: ${cause}; log in with a browser and export them again`);
}

/** Without a `path`, the session ends with this run. */
export function openSession(
  settings: AuthSettings,
  access: SiteAccess,
  { cookies: jar }: Fetcher,
  path?: string,
  relay?: CrawlRequest['relay'],
): LoginSession {
  const { cookies: file, login } = settings;
  const source = [file, login].filter(isChosen).map(stampOf).join('\n');
  const given = isChosen(file) ? ownPart(readCookieFile(file), access) : { cookies: [], storage: {} };
  const kept = path ? readSaved(path, source) : undefined;
  const saved = relay?.session ? { ...relay.session, hasLoggedIn: isChosen(login) } : kept;
  if (isChosen(file) && !isChosen(login) && !saved) refuseIfUseless(given, file);
  // The site may have renewed what the file holds, and seeds that were added may need more of it.
  jar.load([...given.cookies, ...(saved?.cookies ?? [])]);
  let timer: NodeJS.Timeout | undefined;
  let delay = SAVE_AFTER_MS;

  function save(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!path) return;
    const started = performance.now();
    const { storage, hasLoggedIn } = session;
    const state: Saved = { source, hasLoggedIn, cookies: jar.list(), storage };
    try {
      rmSync(`${path}.new`, { force: true });
      if (!source && state.cookies.length === 0) rmSync(path, { force: true });
      else {
        const text = JSON.stringify({ ...state, signature: signatureOf(state) });
        writeFileSync(`${path}.new`, text, { mode: 0o600, flag: 'wx' });
        renameSync(`${path}.new`, path);
      }
    } catch {
      // A disk that fails here fails the store too, which says so. At worst, the next run logs in again.
    }
    delay = Math.max(SAVE_AFTER_MS, (performance.now() - started) / SAVING_SHARE);
  }

  jar.onChange = () => {
    if (path) timer ??= setTimeout(save, delay).unref();
  };
  const session: LoginSession = {
    isNew: source !== '' && !kept,
    given,
    storage: { ...given.storage, ...saved?.storage },
    hasLoggedIn: saved?.hasLoggedIn ?? false,
    save,
    close() {
      jar.onChange = undefined;
      save();
      if (relay && (isChosen(login) ? session.hasLoggedIn : isChosen(file)))
        relay.session = { cookies: jar.list(), storage: session.storage };
    },
  };
  return session;
}

export type AuthJob = Job<AuthSettings> & { session: LoginSession };
