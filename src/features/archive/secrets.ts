// Takes secrets out of a resource before it is stored. What an app loads behind a login often holds the session itself.
import { unescape as percentDecode } from 'node:querystring';
import type { HeaderMap } from '../../core/fetch.ts';
import type { Destination } from '../../core/resource.ts';
import { edited, withoutNamedSecrets, withoutWebTokens } from '../../core/secrets/bodies.ts';
import { maskMessage, REDACTED, secretsIn, withoutSecretHeaders } from '../../core/secrets/mask.ts';
import { masked } from '../../core/secrets/masking.ts';
import { isSecretHeader, looksRandom } from '../../core/secrets/names.ts';
import type { Job } from '../../pipeline/feature.ts';

/** A shorter one would turn up in any text by chance. */
const MIN_SECRET_LENGTH = 8;

export interface Redactor {
  url(href: string): string;
  headers(headers: HeaderMap): HeaderMap;
  post(body: Uint8Array): Uint8Array;
  body(body: Uint8Array, destination: Destination): Uint8Array;
}

type Pair = (string | undefined)[];

const asPair = (cookie: string): Pair => cookie.split(/=(.*)/s);

/** An API may have a host or a path of its own, with other headers and cookies than the page's. */
function sentTo(url: URL, { access, fetcher }: Job): Pair[] {
  const { cookie = '', ...headers } = access.headersFor(url);
  const cookies = `${cookie}; ${fetcher.cookies.read(url, 'same-site')}`.split(/;\s*/);
  return [...Object.entries(headers), ...cookies.map(asPair)];
}

/** What the crawl holds for a page and its requests: the password, the seeds' keys, and the values in headers, cookies and local storage. */
function secretsAt(page: URL, requested: URL[], job: Job): string[] {
  const { access, hooks, seeds } = job;
  const places = new Map([page, ...requested].map((url) => [url.origin + url.pathname, url]));
  const sent = [...places.values()].flatMap((url) => sentTo(url, job));
  const values = [...sent, ...(hooks.find('localStorage', page) ?? [])].flatMap(([name = '', value = '']) => {
    const last = value.split(' ').at(-1) ?? '';
    return isSecretHeader(name) || looksRandom(last) ? [last, percentDecode(last)] : [];
  });
  const keys = seeds.flatMap(({ href }) => secretsIn(href).map(({ value }) => value));
  const secrets = new Set([...values, ...keys, access.accountFor(page)?.password ?? '']);
  return [...secrets].filter(({ length }) => length >= MIN_SECRET_LENGTH);
}

/** `requested` is what the page's scripts have asked for. */
export function redactorFor(page: URL, requested: URL[], isRestricted: boolean, job: Job): Redactor {
  const secrets = isRestricted ? secretsAt(page, requested, job) : [];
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
      if (destination === 'script') return edited(body, (text) => withoutWebTokens(withoutKnown(text)));
      return edited(body, (text) => inText(withoutNamedSecrets(text)));
    },
  };
}
