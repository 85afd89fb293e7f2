// `WWW-Authenticate`: RFC 9110, section 11.6.1.

export interface Challenge {
  /** In lower case, as are the parameters' names. */
  scheme: string;
  parameters: Map<string, string>;
}

const ITEM = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;
const MAX_HEADER_LENGTH = 8192;

export function parseChallenges(header = ''): Challenge[] {
  const challenges: Challenge[] = [];
  for (const [, name = '', quoted, bare] of header.slice(0, MAX_HEADER_LENGTH).matchAll(ITEM)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) challenges.push({ scheme: name.toLowerCase(), parameters: new Map() });
    else challenges.at(-1)?.parameters.set(name.toLowerCase(), value);
  }
  return challenges;
}
