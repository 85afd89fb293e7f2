// What a page's links show when they are seen together.
import { canonicalize } from '../url.ts';
import type { LinkInContext } from './evidence.ts';
import type { Risk } from './risk.ts';

type RiskOf = (link: LinkInContext) => Risk | undefined;
type Judged = { link: LinkInContext; risk: Risk | undefined };

/** A tool stands next to another, under a label that other rows repeat. A row's title stands there too, but only once. */
function findToolRows(all: Judged[], riskOf: RiskOf): void {
  const besideTools = all.filter(({ risk }, at) => !risk && (all[at - 1]?.risk || all[at + 1]?.risk));
  const targets = new Map<string | undefined, Set<string>>();
  for (const { link } of besideTools)
    targets.set(link.label, (targets.get(link.label) ?? new Set<string>()).add(link.url.href));
  for (const each of besideTools) {
    const { link } = each;
    if ((targets.get(link.label)?.size ?? 0) > 1)
      each.risk = riskOf({ ...link, signs: { ...link.signs, isAmongTools: true } });
  }
}

/** By the key of their URL. A plain link with words clears a URL of what only another link showed. */
export function risksOfPage(links: LinkInContext[], riskOf: RiskOf): Map<string, Risk> {
  const all = links.map((link) => ({ link, risk: riskOf(link) }));
  const risks = new Map<string, Risk>();
  if (!all.some(({ risk }) => risk)) return risks;
  findToolRows(all, riskOf);
  const cleared = new Set<string>();
  for (const { link, risk } of all) {
    const key = link.key ?? canonicalize(link.url).key;
    if (risk && !risks.get(key)?.isLasting) risks.set(key, risk);
    else if (!risk && link.label) cleared.add(key);
  }
  for (const key of cleared) if (!risks.get(key)?.isLasting) risks.delete(key);
  return risks;
}
