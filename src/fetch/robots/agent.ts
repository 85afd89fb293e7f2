const OWN_TOKEN = 'nephila';

/** The leading name of a `User-agent` line or header, in lower case: `FooBot/1.0` gives `foobot`. */
export const productToken = (text: string): string => /^[\w-]*/.exec(text.trim())?.[0].toLowerCase() ?? '';

/** The names that this crawler answers to: its own, and the one that a custom user agent gives it. */
export function agentTokens(userAgent: string): string[] {
  const named = productToken(/\bcompatible;([^;)]*)/i.exec(userAgent)?.[1] ?? userAgent);
  return named && named !== 'mozilla' && named !== OWN_TOKEN ? [OWN_TOKEN, named] : [OWN_TOKEN];
}
