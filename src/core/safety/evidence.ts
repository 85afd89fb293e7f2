// All that a link shows of what following it would do.

import { tokenIn } from './parameters.ts';
import type { LinkSigns, Risk } from './risk.ts';
import { signsOfUrl, type UrlSigns } from './url.ts';
import { COMMAND_SYMBOLS } from './vocabulary.ts';
import { Force, isCodeName, NO_PHRASE, namesPage, type Phrase, readPhrase, splitWords } from './words.ts';

export interface LinkInContext {
  url: URL;
  /** Of the page that it leads to, where the URL alone does not tell. */
  key?: string;
  /** The page that has it. */
  from?: URL;
  label?: string;
  signs?: LinkSigns;
  /** A server's redirect or the user's own form brought the URL, so a token in it guards no link. */
  ignoresTokens?: boolean;
}

export interface Evidence extends UrlSigns, Pick<LinkInContext, 'url' | 'from'> {
  label: string;
  /** What the label, or an icon's name, tells the visitor to do. */
  order: Phrase;
  /** Its classes or its icon name a command, which no manual's link to one does. */
  hasCommandStyle: boolean;
  /** Only the signs of a link within its own site: one to another site is `nofollow` for other reasons. */
  signs: LinkSigns;
  token: ReturnType<typeof tokenIn>;
}

const COMMAND: Phrase = { force: Force.command, isBare: true };

export const risk = (because: string, isLasting = false): Risk => ({
  detail: `It might change the site: ${because}.`,
  isLasting,
});

function tokenOf({ parameters }: UrlSigns, { from, ignoresTokens }: LinkInContext): Evidence['token'] {
  if (ignoresTokens) return undefined;
  // One that the page's own URL has too goes with every link, as a session's id does.
  const tokens = parameters.map((each) => (from?.searchParams.get(each[0]) === each[1] ? undefined : tokenIn(each)));
  return tokens.includes('sure') ? 'sure' : tokens.find(Boolean);
}

function orderOf(label: string, { hasObject }: UrlSigns): Phrase {
  // Without an id, an X is a letter of an index.
  if (label.length <= 8 && (COMMAND_SYMBOLS.test(label) || (hasObject && /^\W?x\W?$/i.test(label)))) return COMMAND;
  if (isCodeName(label)) return NO_PHRASE;
  const said = readPhrase(label);
  // `Update 12` and `Report` are names.
  const isName =
    said.force < Force.command &&
    (/\d/.test(label) || (said.force < Force.verb && namesPage(splitWords(label)[0] ?? '')));
  return isName ? NO_PHRASE : said;
}

export function evidenceOf(link: LinkInContext): Evidence {
  const { url, from, label = '' } = link;
  const address = signsOfUrl(url);
  const signs = (!from || from.host === url.host ? link.signs : undefined) ?? {};
  const hasCommandStyle = splitWords(signs.names ?? '').some(
    (word) => word !== 'toggle' && word !== 'clear' && readPhrase(word).force === Force.command,
  );
  const order = hasCommandStyle ? COMMAND : orderOf(label, address);
  return { url, from, label, signs, order, hasCommandStyle, token: tokenOf(address, link), ...address };
}
