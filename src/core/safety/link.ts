// Whether following a link might change its site. No list of words is complete, so all that a link shows is weighed.

import { evidenceOf, type LinkInContext } from './evidence.ts';
import { riskToMember } from './member.ts';
import type { Risk } from './risk.ts';
import { isStaticFile, signsOfUrl } from './url.ts';
import { mayBeRiskToAnyone, riskToAnyone } from './visitor.ts';

/** Without one of these, a path has neither an id nor a verb that could count against a visitor. */
const TELLING_PATH = /[\d@%]|cart|basket|edit|[\w.-]{24}/i;

/** A site's pages share most of their links, and those share one `URL`. */
const harmless = new WeakSet<URL>();

/** For a URL without a query, and a visitor's plain link to it. */
function isHarmless(url: URL): boolean {
  if (harmless.has(url)) return true;
  const isSo = !TELLING_PATH.test(url.pathname + url.hash) || isStaticFile(url);
  if (isSo) harmless.add(url);
  return isSo;
}

/** Says why a link is not to be followed, or nothing. */
export function riskOfLink(link: LinkInContext, isMember: boolean): Risk | undefined {
  const { url, signs } = link;
  // Most links are like this, and there are many.
  const isPlain = !isMember && !signs && url.search === '';
  if (isPlain && isHarmless(url)) return undefined;
  if (!isMember && !mayBeRiskToAnyone(signsOfUrl(url), signs)) return undefined;
  const evidence = evidenceOf(link);
  return riskToAnyone(evidence) ?? (isMember ? riskToMember(evidence) : undefined);
}
