// Takes secrets out of a resource before it is stored. What an app loads behind a login often holds the session itself.
import type { HeaderMap } from '../../core/fetch.ts';
import type { Destination } from '../../core/resource.ts';
import { edited, withoutNamedSecrets, withoutWebTokens } from '../../core/secrets/bodies.ts';
import { maskMessage, withoutSecretHeaders } from '../../core/secrets/mask.ts';
import { masked } from '../../core/secrets/masking.ts';
import type { Job } from '../../pipeline/feature.ts';

export interface ResourceRedactor {
  url(href: string): string;
  headers(headers: HeaderMap): HeaderMap;
  post(body: Uint8Array): Uint8Array;
  body(body: Uint8Array, destination: Destination): Uint8Array;
}

export function redactorFor(page: URL, isRestricted: boolean, { hooks }: Job): ResourceRedactor {
  const known = isRestricted ? hooks.find('redactor', page, true) : undefined;
  const withoutKnown = (text: string) => known?.code(text) ?? text;
  // URLs are masked as an export masks them, so that a page there still finds its resources.
  const inText = (text: string) => (known ? known.text(masked(text)) : text);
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
