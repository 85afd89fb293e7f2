// Which parameters and headers hold a secret.

/** Names are compared in lower case, without their punctuation. */
const ALWAYS =
  /(passw(or)?d|passphrase|pwd|(api|app|access|auth|private|secret|subscription|license)key(id)?|(api|app|client)secret|(access|api|auth|bearer|id|private|refresh|security|session|user|[cx]srf)token|jwt|sesskey|credentials?)$/;
const MOSTLY = /^(token|secret|auth|authorization|sig|signature|xamzsignature|xgoogsignature|hmac)$/;
/** As in `?key=C-major` or `?sid=12`, these may as well name what a page is about. */
const SOMETIMES =
  /^(key|pass|pw|ak|sid|sess|ticket|sesc|crumb)$|(token|sectok|secret|nonce|[cx]srf|form(key|hash)|postkey|session|sess(ion)?(id|key))$/;
/** With one of these, even a value that looks random may be what tells a site's pages apart. */
const VAGUE = /^(key|sid|sess|ticket)$|session$/;
const SESSION = /^(sid|sess)$|(session|sess(ion)?id)$/;
/** A place in a list is no key, however it looks. */
const CURSOR = /(page|paging|next|continuation|skip|sync)token$/;

const SWITCH = /^(|[01]|true|false|yes|no|on|off|null)$/i;
const HEX = /^(?=.*\d)[\da-f-]{16,}$/i;

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Words and serial numbers seldom change between letters and digits, or to a capital. */
export const looksRandom = (value: string): boolean =>
  value.length >= 8 &&
  (HEX.test(value) || count(value, /\d(?=[a-z])|[a-z](?=\d)/gi) >= 3 || count(value, /[a-z](?=[A-Z])/g) >= 5);

const bareName = (name: string) => name.toLowerCase().replace(/%5[bd]|[^a-z\d]/g, '');

export const isVagueName = (name: string): boolean => VAGUE.test(bareName(name));
export const isSessionName = (name: string): boolean => SESSION.test(bareName(name));

/** A URL with a name of either kind has one of these in it. */
export const VAGUE_STEMS = ['key', 'sid', 'sess', 'ticket'];

/** Gives the test for a parameter's value, or nothing if that name never holds a secret. */
export function secretTestFor(name: string): ((value: string) => boolean) | undefined {
  const bare = bareName(name);
  if (ALWAYS.test(bare)) return (value) => !SWITCH.test(value);
  if (MOSTLY.test(bare)) return (value) => value.length >= (/\d/.test(value) && /[a-z]/i.test(value) ? 6 : 10);
  return SOMETIMES.test(bare) && !CURSOR.test(bare) ? looksRandom : undefined;
}

/** Servers hand out tokens in headers, and some repeat the request's. */
export const isSecretHeader = (name: string): boolean =>
  /cookie|authorization|authentication|token|secret|passw|credential|(api|app|access|auth|private|subscription)[-_]?key|^x-(auth|key|sid)$|[cx]srf|sess(ion|id)|jwt/i.test(
    name,
  );
