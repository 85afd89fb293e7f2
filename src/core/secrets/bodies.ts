// Finds the secrets in a body by their names and their shapes.
import { REDACTED } from './mask.ts';
import { isSecretHeader, looksRandom, secretTestFor } from './names.ts';

/** A member of a JSON object, and a field of a multipart form. */
const NAMED_VALUE = /((")([\w-]{1,64})"(?:\s{0,9}:\s{0,9}"|\r\n\r\n))((?:[^"\\\r]|\\.){1,8192})/g;
/** A member of JSON that lies within a string, an attribute or a parameter. */
const ESCAPED_VALUE = /((\\{1,7}"|&quot;|&#0?34;|%22)([\w-]{1,64})\2(?::|%3A)[ +]?\2)((?:(?!\2)[^"]){1,8192})/gi;
const WEB_TOKEN = /\beyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]*/g;
const FIELD = /<(?:meta|input)\s[^<>]{1,16384}/gi;
const FIELD_NAME = /\sname=["']?([^\s"']+)/i;
const FIELD_VALUE = /(\s(?:content|value)=["']?)([^\s"']+)/i;

export const withoutWebTokens = (text: string): string => text.replace(WEB_TOKEN, REDACTED);

export function withoutNamedSecrets(text: string): string {
  const redact = (whole: string, start: string, _quote: string, name: string, value: string) =>
    secretTestFor(name)?.(value) ? start + REDACTED : whole;
  return withoutWebTokens(text.replace(NAMED_VALUE, redact).replace(ESCAPED_VALUE, redact));
}

/** A page hands its scripts their tokens in JSON, in `<meta>` elements and in a form's fields. */
export const withoutPageSecrets = (markup: string): string =>
  withoutNamedSecrets(markup).replace(FIELD, (tag) => {
    const name = FIELD_NAME.exec(tag)?.[1] ?? '';
    const isSecret = secretTestFor(name) ?? (isSecretHeader(name) ? looksRandom : undefined);
    return tag.replace(FIELD_VALUE, (whole, start: string, value: string) =>
      isSecret?.(value) ? start + REDACTED : whole,
    );
  });

/** Read as Latin-1, a body keeps every other byte, whatever its encoding. */
export const edited = (body: Uint8Array, edit: (text: string) => string): Buffer =>
  Buffer.from(edit(Buffer.from(body).toString('latin1')), 'latin1');
