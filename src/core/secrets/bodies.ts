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

function editedAs(encoding: 'latin1' | 'utf16le', bytes: Buffer, edit: (text: string) => string): Buffer {
  const text = bytes.toString(encoding);
  const result = edit(text);
  return result === text ? bytes : Buffer.from(result, encoding);
}

/** By its byte order mark, or else by the ASCII with which markup and data start. */
function byteOrderOf(bytes: Buffer): 'big' | 'little' | undefined {
  const start = bytes.length % 2 === 0 ? bytes.toString('latin1', 0, 4) : '';
  if (/^(?:\xff\xfe|(?:[^\0]\0){2})/.test(start)) return 'little';
  return /^(?:\xfe\xff|(?:\0[^\0]){2})/.test(start) ? 'big' : undefined;
}

/** Read as Latin-1, any encoding but UTF-16 keeps its ASCII, and every other byte. Gives the same object if nothing changes. */
export function edited(body: Uint8Array, edit: (text: string) => string): Uint8Array {
  const given = Buffer.from(body.buffer, body.byteOffset, body.length);
  let bytes = editedAs('latin1', given, edit);
  const order = byteOrderOf(bytes);
  if (order) {
    const inOrder = (each: Buffer) => (order === 'big' ? Buffer.from(each).swap16() : each);
    bytes = inOrder(editedAs('utf16le', inOrder(bytes), edit));
  }
  return bytes === given || bytes.equals(given) ? body : new Uint8Array(bytes);
}
