// Takes secrets out of a resource before it is stored. What an app loads behind a login often holds the session itself.
import type { HeaderMap } from '../../core/fetch.ts';
import type { Destination } from '../../core/resource.ts';
import { maskMessage, REDACTED, secretsIn, withoutSecretHeaders } from '../../core/secrets/mask.ts';
import { masked } from '../../core/secrets/masking.ts';
import { isSecretHeader, looksRandom, secretTestFor } from '../../core/secrets/names.ts';
import type { Job } from '../../pipeline/feature.ts';

/** A shorter one would turn up in any text by chance. */
const MIN_SECRET_LENGTH = 8;
/** A member of a JSON object, and a field of a multipart form. */
const NAMED_VALUE = /("([\w-]{1,64})"(?:\s{0,9}:\s{0,9}"|\r\n\r\n))((?:[^"\\\r]|\\.){1,8192})/g;
const WEB_TOKEN = /\beyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]*/g;

export interface Redactor {
  url(href: string): string;
  headers(headers: HeaderMap): HeaderMap;
  post(body: Uint8Array): Uint8Array;
  body(body: Uint8Array, destination: Destination): Uint8Array;
}

/** What the crawl holds for a site: its password, its seeds' keys, and the values in its headers, its cookies and its local storage. */
function secretsAt(url: URL, { access, fetcher, hooks, seeds }: Job): string[] {
  const { cookie = '', ...headers } = access.headersFor(url);
  const cookies = `${cookie}; ${fetcher.cookies.read(url, 'same-site')}`
    .split(/;\s*/)
    .map((pair) => pair.split(/=(.*)/s));
  const pairs = [...Object.entries(headers), ...cookies, ...(hooks.find('localStorage', url) ?? [])];
  const values = pairs.flatMap(([name = '', value = '']) => {
    const last = value.split(' ').at(-1) ?? '';
    return isSecretHeader(name) || looksRandom(last) ? last : [];
  });
  const keys = seeds.flatMap(({ href }) => secretsIn(href).map(({ value }) => value));
  return [...values, ...keys, access.accountFor(url)?.password ?? ''].filter(
    ({ length }) => length >= MIN_SECRET_LENGTH,
  );
}

const withoutNamedSecrets = (text: string) =>
  text
    .replace(NAMED_VALUE, (whole, start: string, name: string, value: string) =>
      secretTestFor(name)?.(value) ? start + REDACTED : whole,
    )
    .replace(WEB_TOKEN, REDACTED);

/** Read as Latin-1, a body keeps every other byte, whatever its encoding. */
const edited = (body: Uint8Array, edit: (text: string) => string) =>
  Buffer.from(edit(Buffer.from(body).toString('latin1')), 'latin1');

export function redactorFor(page: URL, isRestricted: boolean, job: Job): Redactor {
  const secrets = isRestricted ? secretsAt(page, job) : [];
  const withoutKnown = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  // URLs are masked as an export masks them, so that a page there still finds its resources.
  const inText = (text: string) => (isRestricted ? withoutKnown(masked(text)) : text);
  return {
    url: inText,
    headers: (headers) =>
      Object.fromEntries(Object.entries(withoutSecretHeaders(headers)).map(([name, value]) => [name, inText(value)])),
    post: (body) => edited(body, (text) => withoutKnown(withoutNamedSecrets(maskMessage(`?${text}`).slice(1)))),
    body(body, destination) {
      if (!isRestricted) return body;
      // In code, a name says little of its value.
      if (destination === 'script') return edited(body, (text) => withoutKnown(text).replace(WEB_TOKEN, REDACTED));
      return edited(body, (text) => inText(withoutNamedSecrets(text)));
    },
  };
}
