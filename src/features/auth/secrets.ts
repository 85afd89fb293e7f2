// Which values are the secrets of a crawl's login, so that they can be taken out of pages that print them.
import { unescape as percentDecode } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import { isChosen } from '../../config/options/spec.ts';
import type { HeaderMap } from '../../core/fetch.ts';
import { createRedactor, type KnownSecret, type Redactor } from '../../core/secrets/known.ts';
import { maskMessage, secretsIn } from '../../core/secrets/mask.ts';
import { isSecretHeader, isVagueName, looksRandom, secretTestFor } from '../../core/secrets/names.ts';
import { readLoginFile } from './login-file.ts';
import type { AuthJob } from './session.ts';

/** Some sites replace a cookie with every response. */
const REMEMBERED = 1000;
const MAX_LENGTH = 8192;
/** Such a value would turn up in any text by chance. */
const WORD = /^(.{0,7}|\p{L}{0,15}|\d{0,11})$/u;
/** A date, a URL, a path or an e-mail address. */
const ORDINARY = /^(\d{4}-\d\d-\d\d|https?:|\/[a-z\d_\-/.]*(\?|$))|@.*\./;
const PASSWORD_NAMES = ['password', 'passwd', 'pass', 'pwd'];

const asPair = (cookie: string) => cookie.trim().split(/=(.*)/s, 2) as [string, string?];
const isTelling = (name: string) => isSecretHeader(name) || secretTestFor(name) !== undefined;

export class LoginSecrets {
  readonly #job: AuthJob;
  readonly #met = new LRUCache<string, KnownSecret>({ max: REMEMBERED });
  /** Values that a page had in its own URL, and so are ids. */
  readonly #ids = new LRUCache<string, true>({ max: REMEMBERED });
  #hasReadLogin = false;
  #known: KnownSecret[] | undefined;
  /** The secrets that the user gave are never forgotten. */
  readonly #given = new Map<string, KnownSecret>();

  constructor(job: AuthJob) {
    this.#job = job;
  }

  #add(secret: KnownSecret, isGiven: boolean): void {
    const { value, after, mayBeId } = secret;
    if (value === '' || value.length > MAX_LENGTH) return;
    const key = `${after} ${value}`;
    const earlier = this.#given.get(key) ?? this.#met.get(key);
    if (earlier && (mayBeId || !earlier.mayBeId)) return;
    (isGiven ? this.#given : this.#met).set(key, secret);
    this.#known = undefined;
  }

  #addPassword(value: string, names: string[]): void {
    const isWord = WORD.test(value) && !looksRandom(value);
    this.#add({ value, after: isWord ? [...names, ...PASSWORD_NAMES] : undefined }, true);
  }

  /** The value of a header, a cookie or an item of local storage. Most of these are no secret. */
  #consider(name: string, typed: string, { isGiven = false, isHeader = false, isHttpOnly = false } = {}): void {
    const [, scheme, bare = ''] = /^(?:(\w+ )(?=\S+$))?"?(.*?)"?$/s.exec(typed) ?? [];
    // Many a cookie has "cookie" or "session" in its name, and holds a preference.
    const isSure =
      secretTestFor(name) !== undefined || (isSecretHeader(name) && (isHeader || /\d/.test(percentDecode(bare))));
    for (const value of new Set([bare, percentDecode(bare)])) {
      if (ORDINARY.test(percentDecode(value))) continue;
      if (looksRandom(value) || (isSure && !WORD.test(value)))
        this.#add({ value, mayBeId: !isTelling(name) && !isHttpOnly }, isGiven);
      else if (isSure && value.length > 3) this.#add({ value, after: scheme ? [name, scheme] : [name] }, isGiven);
    }
    // A signed cookie is a session's id and its signature, and a page may print the first alone.
    const parts = isTelling(name) || isHttpOnly ? percentDecode(bare).split(/[|:.]/) : [];
    for (const value of parts.length > 1 ? parts : [])
      if (value.length >= 20 && /^[\w+/=-]+$/.test(value) && looksRandom(value))
        this.#add({ value, mayBeId: true }, isGiven);
  }

  #considerCookies(header: string, isGiven = false): void {
    for (const [name, value = ''] of header.split(';').map(asPair)) this.#consider(name, value, { isGiven });
  }

  #considerStored(key: string, value: string): void {
    if (!/^[[{]/.test(value)) return void this.#consider(key, value);
    for (const [, name = '', member = ''] of value.matchAll(/"([\w-]{1,64})":\s*"([^"\\]+)"/g))
      if (isTelling(name)) this.#consider(name, member);
  }

  /** Of a request that had a secret, and the cookies of its response. Either may be gone by the time that a page is read. */
  hear({ cookie = '', ...headers }: HeaderMap, cookieLines: string[]): void {
    for (const [name, value] of Object.entries(headers)) if (isSecretHeader(name)) this.#consider(name, value);
    this.#considerCookies(cookie);
    for (const line of cookieLines) {
      const [name, value = ''] = asPair(line.split(';', 1)[0] as string);
      this.#consider(name, value, { isHttpOnly: /;\s*httponly/i.test(line) });
    }
  }

  #learnOfLogin(): void {
    const { settings, fetcher, access, seeds } = this.#job;
    const { login } = settings.overall;
    const fields = isChosen(login) ? readLoginFile(login).fields : [];
    const named = fields.filter(([name]) => isTelling(name) || /pass|\bpin\b/i.test(name));
    // A field may be named in any language, and the first is the user's name.
    for (const [name, value] of named.length > 0 ? named : fields.slice(1)) this.#addPassword(value, [name]);
    for (const { name, value } of seeds.flatMap(({ href }) => secretsIn(href)))
      if (!isVagueName(name)) this.#add({ value, after: WORD.test(value) ? [name] : undefined }, true);
    for (const { name, value, domain, httpOnly, isSecret } of fetcher.cookies.list())
      if (isSecret !== false && access.isAkin(domain.replace(/^\./, '')))
        this.#consider(name, value, { isHttpOnly: httpOnly });
  }

  #learnAt(url: URL): void {
    const { access, fetcher, session } = this.#job;
    if (!this.#hasReadLogin) this.#learnOfLogin();
    this.#hasReadLogin = true;
    const account = access.accountFor(url);
    if (account) this.#addPassword(account.password, [account.user]);
    const { cookie = '', ...headers } = access.headersFor(url);
    for (const [name, value] of Object.entries(headers)) this.#consider(name, value, { isGiven: true, isHeader: true });
    this.#considerCookies(cookie, true);
    this.#considerCookies(fetcher.cookies.read(url, 'same-site'));
    for (const [key, value] of session.storage[url.origin] ?? []) this.#considerStored(key, value);
  }

  #list(): KnownSecret[] {
    const all = [...this.#given.values(), ...this.#met.values()].filter(({ value }) => !this.#ids.has(value));
    // Where nothing else can be the login, what looks random is.
    const secrets = all.some(({ mayBeId }) => !mayBeId) ? all : all.map(({ value }) => ({ value }));
    // One may be a part of another.
    return secrets.sort((a, b) => b.value.length - a.value.length);
  }

  redactorAt(url: URL): Redactor {
    this.#learnAt(url);
    for (const { value, mayBeId } of this.#met.values())
      if (mayBeId && !this.#ids.has(value) && url.href.includes(value) && maskMessage(url.href).includes(value)) {
        this.#ids.set(value, true);
        this.#known = undefined;
      }
    return createRedactor(() => (this.#known ??= this.#list()), this.#job.access.isAkin);
  }
}
