// Takes session ids, keys and passwords out of URLs, wherever in a text they stand.
import { unescape as percentDecode } from 'node:querystring';
import { isSessionParameter } from '../url.ts';
import { isSecretHeader, isVagueName, looksRandom, secretTestFor } from './names.ts';

export const REDACTED = 'REDACTED';

/** What stands for a secret. It starts with `REDACTED`, so that nothing is masked twice. */
type Placeholder = (secret: string) => string;

export interface Mask {
  /** For a URL, a header or a message. */
  url(text: string): string;
  /** For a page's text, Markdown or markup. Outside its links, an example such as `?password=secret` stays. */
  text(text: string): string;
}

/** A parameter's separator, name and `=`, also as HTML, JSON and Markdown escape them, and inside another parameter. */
const PARAMETER =
  /([?#;]|&(?:amp;|#0?38;)?|\\u0026|%(?:25)?(?:3F|26|3B|23))((?:[\w.[\]-]|\\_|%5[BD]){1,64})(=|%(?:25)?3D)/gi;
/** It ends at the next parameter, and before the brackets and the punctuation of the text around it. */
const VALUE = /^(?:[\w!$%(*+,./:=?@[^{|}~-]|\\[_*~]|[)\]](?=[\w%;])|;(?![\w.-]{1,64}=)){1,8192}(?<![.,:;])/;
const USER_INFO = /(:\/\/)([^\s/?#@:"'<>]{0,256})(?::([^\s/?#"<>]{1,256}))?@/g;
/** ASP.NET's cookieless session and ticket. */
const IN_PATH = /\/(?:\(|%28)S(?:\(|%28)[a-z\d]{24}(?:\)|%29){2}(?=\/)|((?:[()]|%2[89])[SF](?:\(|%28))([\w-]{24,})/g;
const LINK = /\]\([^\s()<>]+|\b(?:href|src|action)=["']?[^\s"'<>]+/gi;
/** Much quicker than the patterns above, and matches every text in which one of them finds a secret. */
const mayHoldSecret = (text: string) =>
  (text.includes('=') || text.includes('%') || text.includes('@') || text.includes('(')) &&
  /[\w[\].-]=|%(?:25)?3D|@|(?:[()]|%2[89])[SF](?:\(|%28)/i.test(text);
/** Stands where the first parameter was, until it is known whether another follows. */
const GAP = '\uffff';

const valueIn = (text: string) => VALUE.exec(text)?.[0] ?? '';
const plain = (typed: string) => percentDecode(typed.replaceAll('\\', ''));

/** Each value ends at the next parameter at the latest, so a text that is all parameters is still read only once. */
function* parametersIn(text: string) {
  const pattern = new RegExp(PARAMETER);
  for (let match = pattern.exec(text), next: typeof match; match; match = next) {
    next = pattern.exec(text);
    const { 0: head, 1: separator = '', 2: name = '', index } = match;
    const isSecret = secretTestFor(name);
    if (!isSecret && !isSessionParameter(`${name}=`)) continue;
    const end = separator === ';' ? /[/?]/ : separator.startsWith('%') ? /%(?:25)?(?:26|23)/ : undefined;
    const whole = valueIn(text.slice(index + head.length, next?.index));
    const typed = end ? (whole.split(end, 1)[0] as string) : whole;
    yield { index, head, separator, name, typed, isSecret, mayGoOn: !end };
  }
}

/** A secret that is no parameter has no name. */
type SecretTest = (secret: string, name?: string) => boolean;

function maskParameters(text: string, label: Placeholder, isMeant: SecretTest): string {
  let result = '';
  let done = 0;
  for (const { index, head, separator, name, typed, isSecret, mayGoOn } of parametersIn(text)) {
    const value = plain(typed);
    const isSession = isSessionParameter(`${name}=${value}`);
    if (index < done || value.startsWith(REDACTED) || !(isSession || isSecret?.(value)) || !isMeant(value, name))
      continue;
    // A password may hold what looks like a parameter.
    const secret = mayGoOn ? valueIn(text.slice(index + head.length)) : typed;
    // The page is the same without its session id, and a stand-in would be a session that all readers share.
    const isRemoved = isSession && !separator.startsWith('%');
    const gap = /^[?#]/.test(separator) ? separator + GAP : '';
    result += text.slice(done, index) + (isRemoved ? gap : head + label(plain(secret)));
    done = index + head.length + secret.length;
  }
  if (done === 0) return text;
  return (result + text.slice(done)).replace(/([?#])\uffff(&(?:amp;)?)?/g, (_, start, next) => (next ? start : ''));
}

function masked(text: string, label: Placeholder, isMeant: SecretTest): string {
  const withoutAccounts = text.includes('@')
    ? text.replace(USER_INFO, (whole, start: string, user: string, password?: string) => {
        if (looksRandom(user) && isMeant(user)) return `${start}${REDACTED}@`;
        return password && isMeant(password) ? `${start}${user}:${REDACTED}@` : whole;
      })
    : text;
  return maskParameters(withoutAccounts, label, isMeant).replace(IN_PATH, (whole, start?: string, secret = '') => {
    if (!start) return '';
    return secret.startsWith(REDACTED) ? whole : start + label(secret);
  });
}

/**
 * A secret that it has met in a URL is masked in later text too, however it looks.
 * `pageNames` are values that are known to be no secret under a vague name.
 */
export function createMask(label: Placeholder = () => REDACTED, pageNames?: ReadonlySet<string>): Mask {
  const met = new Set<string>();
  const isOpen: SecretTest = (value, name = '') => pageNames?.has(value) === true && isVagueName(name);
  const isMeant: SecretTest = (secret, name) => !isOpen(secret, name) && Boolean(met.add(secret));
  const url = (text: string) => (mayHoldSecret(text) ? masked(text, label, isMeant) : text);
  return {
    url,
    text(text) {
      if (!mayHoldSecret(text)) return text;
      const linked = text.replace(LINK, url);
      return masked(linked, label, (secret, name) => !isOpen(secret, name) && (met.has(secret) || looksRandom(secret)));
    },
  };
}

export interface Secret {
  name: string;
  value: string;
  /** It is a session id without which the URL is the same page. */
  isIgnorable: boolean;
}

/** The parameters of a URL that may be secrets. */
export function secretsIn(href: string): Secret[] {
  const found: Secret[] = [];
  const note: SecretTest = (value, name = '') => {
    found.push({ name, value, isIgnorable: isSessionParameter(`${name}=${value}`) });
    return false;
  };
  maskParameters(href, () => REDACTED, note);
  return found;
}

/** For a log. */
export const maskMessage = (text: string): string => createMask().url(text);

export const withoutSecretHeaders = (headers: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, isSecretHeader(name) ? REDACTED : value]));

const HOLDS_URL = /^(url|parent|redirectTo|duplicateOf|detail|headers)$/;
const IS_URL = /^(\w+:\/)?\/\S+$/;

/** A copy of a JSON value with each of its strings masked. */
export function maskValue<Value>(value: Value, mask: Mask, holdsUrl = false): Value {
  if (typeof value === 'string') return (holdsUrl || IS_URL.test(value) ? mask.url(value) : mask.text(value)) as Value;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask, holdsUrl)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value } as Record<string, unknown>;
  for (const key of Object.keys(copy)) copy[key] = maskValue(copy[key], mask, holdsUrl || HOLDS_URL.test(key));
  return copy as Value;
}
