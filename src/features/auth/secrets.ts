// Which values are the secrets of a crawl's login, so that they can be taken out of pages that print them.
import { unescape as percentDecode } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import { isChosen } from '../../config/options/spec.ts';
import { mayHoldSecret } from '../../core/access.ts';
import type { HeaderMap } from '../../core/fetch.ts';
import { createRedactor, type KnownSecret, type Redactor } from '../../core/secrets/known.ts';
import { maskMessage, REDACTED, secretsIn } from '../../core/secrets/mask.ts';
import { isSecretHeader, isSessionName, isVagueName, looksRandom, secretTestFor } from '../../core/secrets/names.ts';
import { readLoginFile } from './login-file.ts';
import type { AuthJob } from './session.ts';

/** Some sites replace a cookie with every response. */
const REMEMBERED = 1000;
const MAX_LENGTH = 8192;
/** A shorter password with no digit may be a phrase that any text has. */
const PASSPHRASE_LENGTH = 16;
/** Such a value would turn up in any text by chance. */
const WORD = /^(.{0,7}|\p{L}{0,15}|\d{0,11})$/u;
/** A date, a time in milliseconds, a URL, a path or an e-mail address. */
const ORDINARY = /^(\d{4}-\d\d-\d\d|(\d\d?[./]){2}\d{4}$|1\d{12}$|https?:|\/[a-z\d_\-/.]*(\?|$))|@.*\./;
/** A number, or a product's code or a user's name. */
const SHORT_ID = /^(\d+|.{0,11}|[^a-z]{0,15}|[^A-Z]{0,15})$/;
/** Short parts, two of them words that are not hexadecimal. */
const SLUG = /^(?=(.*?(?<![a-z\d])(?=[a-f]*[g-z])[a-z]{3,}(?![a-z\d])){2})[a-z\d]{1,15}([-_.+][a-z\d]{1,15})+$/;
const NAMES_ID = /last|recent|viewed|current|selected|product|[_-]id$/i;
/** What an invoice or a report is made out to, or is about. */
const NAMES_SUBJECT =
  /(customer|account|tenant|org|organi[sz]ation|company|team|workspace|project|order|invoice)[_-]?(id|uuid|guid|no|number|ref)?$/i;
/** The last word of a name says what it holds: `session_user` holds a user. */
const NAMES_SECRET = /(token|secret|[cx]srf|jwt|auth(orization|entication)?|key|sid)$/i;
const REDACTED_WORD = new RegExp(String.raw`${REDACTED}(?<=([\w-]{0,72}))([\w-]{0,64})`, 'g');
const PASSWORD_NAMES = ['password', 'passwd', 'pass', 'pwd'];

const asPair = (cookie: string) => cookie.trim().split(/=(.*)/s, 2) as [string, string?];
const isTelling = (name: string) => isSecretHeader(name) || secretTestFor(name) !== undefined;

/** Products' codes are in capitals. */
const mayBeShortToken = (name: string, value: string) =>
  looksRandom(value) && /[a-z]/.test(value) && !SLUG.test(value) && !NAMES_ID.test(name);

const redactedWordsIn = (text: string) =>
  Array.from(text.matchAll(REDACTED_WORD), ([, head, tail]) => `${head}${tail}`);

interface Candidate extends KnownSecret {
  /** Of the header, the cookie or the item of local storage. */
  name?: string;
  /** It is more likely something that the site's pages are about. */
  isUnlikely?: boolean;
}

const doubtOf = ({ mayBeId, isUnlikely }: Candidate) => (isUnlikely ? 2 : mayBeId ? 1 : 0);

export class LoginSecrets {
  readonly #job: AuthJob;
  readonly #met = new LRUCache<string, Candidate>({ max: REMEMBERED });
  /** Values that a page had in its own URL, and so are ids. */
  readonly #ids = new LRUCache<string, true>({ max: REMEMBERED });
  /** Of the headers, the cookies and the items of local storage that the user gave. */
  readonly #givenNames = new Set<string | undefined>();
  /** The words in which a secret was replaced. */
  readonly #redacted = new LRUCache<string, true>({ max: REMEMBERED });
  #hasReadLogin = false;
  #known: KnownSecret[] | undefined;
  /** The secrets that the user gave are never forgotten. */
  readonly #given = new Map<string, Candidate>();

  constructor(job: AuthJob) {
    this.#job = job;
  }

  #add(secret: Candidate, isGiven: boolean): void {
    const { value, after } = secret;
    if (value === '' || value.length > MAX_LENGTH) return;
    const key = `${after} ${value}`;
    const earlier = (isGiven ? undefined : this.#met.get(key)) ?? this.#given.get(key);
    if (earlier && doubtOf(secret) >= doubtOf(earlier)) return;
    (isGiven ? this.#given : this.#met).set(key, secret);
    this.#known = undefined;
  }

  #addPassword(value: string, names: string[]): void {
    const isWord = WORD.test(value) && !looksRandom(value);
    const isSure = !isWord && (/\d/.test(value) || value.length >= PASSPHRASE_LENGTH);
    this.#add({ value, after: isWord ? [...names, ...PASSWORD_NAMES] : undefined, isSure }, true);
  }

  /** The value of a header, a cookie or an item of local storage. Most of these are no secret. */
  #consider(name: string, typed: string, { isGiven = false, isHeader = false, isHttpOnly = false } = {}): void {
    const [, scheme, bare = ''] = /^(?:(\w+ )(?=\S+$))?"?(.*?)"?$/s.exec(typed) ?? [];
    if (isGiven) this.#givenNames.add(name);
    const hasDigit = /\d/.test(percentDecode(bare));
    // A `key` or a `ticket` may be anything's, and many a cookie with "cookie" or "session" in its name holds a preference.
    const isSure =
      (isSecretHeader(name) && (isHeader || (hasDigit && NAMES_SECRET.test(name)))) ||
      (secretTestFor(name) !== undefined && (isHeader || isSessionName(name) || !isVagueName(name)));
    for (const value of new Set([bare, percentDecode(bare)])) {
      if (ORDINARY.test(percentDecode(value))) continue;
      const isRandom = looksRandom(value);
      if (isSure && (isRandom || !WORD.test(value))) this.#add({ value }, isGiven);
      else if (isSure && value.length > 3) this.#add({ value, after: scheme ? [name, scheme] : [name] }, isGiven);
      else if (isRandom || (isTelling(name) && hasDigit && !WORD.test(value))) {
        const mayBeId = !isTelling(name) && !isHttpOnly;
        const readsAsId = SHORT_ID.test(value) || SLUG.test(value) || (mayBeId && NAMES_ID.test(name));
        const isUnlikely = !isHeader && (!isRandom || readsAsId);
        const isNamedId = mayBeId && NAMES_SUBJECT.test(name);
        this.#add({ value, name, mayBeId, isUnlikely, isNamedId }, isGiven);
        // It is as often an id, so it counts only after its name.
        if (!isHeader && readsAsId && mayBeShortToken(name, value))
          this.#add({ value, name, mayBeId: true, after: [name] }, isGiven);
      }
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

  #considerStored(key: string, value: string, isGiven = false): void {
    if (!/^[[{]/.test(value)) return void this.#consider(key, value, { isGiven });
    for (const [, name = '', member = ''] of value.matchAll(/"([\w-]{1,64})":\s*"([^"\\]+)"/g))
      if (isTelling(name)) this.#consider(name, member, { isGiven });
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
    const { settings, fetcher, access, seeds, session } = this.#job;
    const { cookies, storage } = session.given;
    for (const { name, value, httpOnly } of cookies)
      this.#consider(name, value, { isGiven: true, isHttpOnly: httpOnly });
    for (const [key, value] of Object.values(storage).flat()) this.#considerStored(key, value, true);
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
    for (const [name, value] of Object.entries(headers))
      if (mayHoldSecret({ [name]: value })) this.#consider(name, value, { isGiven: true, isHeader: true });
    this.#considerCookies(cookie, true);
    this.#considerCookies(fetcher.cookies.read(url, 'same-site'));
    for (const [key, value] of session.storage[url.origin] ?? []) this.#considerStored(key, value);
  }

  #hasLogin(): boolean {
    return [...this.#given.values()].some((each) => doubtOf(each) === 0);
  }

  #list(): KnownSecret[] {
    const all = [...this.#given.values(), ...this.#met.values()].filter(({ value }) => !this.#ids.has(value));
    const hasLogin = this.#hasLogin();
    // Where the user gave nothing else that can be the login, these are.
    const secrets = all.flatMap((each): KnownSecret | [] => {
      if (!hasLogin && this.#givenNames.has(each.name)) return { value: each.value };
      return each.isUnlikely ? [] : each;
    });
    // One may be a part of another.
    return secrets.sort((a, b) => b.value.length - a.value.length);
  }

  redactorAt(url: URL): Redactor {
    this.#learnAt(url);
    const doubted = [...this.#met.values(), ...(this.#hasLogin() ? this.#given.values() : [])].filter(doubtOf);
    for (const { value } of doubted)
      if (!this.#ids.has(value) && url.href.includes(value) && maskMessage(url.href).includes(value)) {
        this.#ids.set(value, true);
        this.#known = undefined;
      }
    return createRedactor(() => (this.#known ??= this.#list()), this.#job.access.isAkin, this.#noteChange);
  }

  readonly #noteChange = (before: string, after: string): void => {
    const own = new Set(redactedWordsIn(before));
    for (const word of redactedWordsIn(after)) if (word === REDACTED || !own.has(word)) this.#redacted.set(word, true);
  };

  /** A site may have the word in its own URLs too, as in `Report-REDACTED.pdf`. */
  hasTakenFrom({ href }: URL): boolean {
    return redactedWordsIn(href).some((word) => this.#redacted.has(word));
  }
}
