// `--check-public`: whether a page that was fetched with a login says the same without one.

import { canonicalizeFor } from '../../core/url.ts';
import type { PageContent } from '../../core/visit.ts';
import { compare, differs } from '../../extract/changes/compare.ts';
import type { FinalPage } from '../../pipeline/content.ts';
import type { VisitContext } from '../../pipeline/context.ts';
import type { Job } from '../../pipeline/feature.ts';
import { Hooks } from '../../pipeline/hooks.ts';
import { targetOf } from '../../pipeline/targets.ts';
import { unpackText } from '../../store/packing.ts';

/** What the member saw, by the anonymous copy that has taken its place. */
const replaced = new WeakMap<PageContent, PageContent>();

export const seenByMember = (content: PageContent | undefined): PageContent | undefined =>
  content && (replaced.get(content) ?? content);

const snapshotOf = ({ content: { packed, title, links }, facts: { fetchedAt } }: FinalPage) =>
  packed && { ...unpackText(packed.text), title, links, fetchedAt };

/** A plug-in's headers may be a login too. */
const withoutLogin = ({ stepsWith, fetcher, hooks }: Job) =>
  stepsWith({
    fetcher: fetcher.anonymous(),
    hooks: new Hooks(hooks.features.map((own) => ({ ...own, request: undefined, localStorage: undefined }))),
  });

/** The page as anyone gets it, if its main text is that of the member's copy. */
export async function publicCopyOf(own: FinalPage, context: VisitContext, job: Job): Promise<FinalPage | undefined> {
  const { url } = own;
  // A form is not sent twice, and FTP has no request without an account.
  if (context.task.post || url.protocol === 'ftp:') return undefined;
  const steps = withoutLogin(job);
  const { signal, wants, trace } = context;
  const task = { ...context.task, ...canonicalizeFor(url, context.task), url: url.href, schemeGuessed: false };
  const cached = { isScripted: own.content.renderer !== 'none' };
  const probe: VisitContext = { task, signal, wants, trace, cached, isProbe: true, follows: async () => false };
  const arrival = await steps.fetch(probe);
  if ('end' in arrival || arrival.facts.restricted || arrival.facts.contentType !== own.facts.contentType)
    return undefined;
  const { facts } = arrival;
  const { body } = arrival.response;
  if (own.file) return Buffer.compare(body, own.body) === 0 ? { ...own, facts } : undefined;

  const scanned = await steps.scan(arrival, probe);
  if (!scanned) return undefined;
  const content = await steps.render(scanned, probe);
  const isInScope = (href: string) => {
    const target = targetOf(href);
    return target !== undefined && job.scope.contains(target.url, url);
  };
  const links = content.links.map((link) => ({ ...link, inScope: isInScope(link.url) }));
  const copy = { url, facts, body, content: { ...content, links, wall: own.content.wall } };
  const [before, after] = [snapshotOf(own), snapshotOf(copy)];
  if (!before || !after || differs(compare(before, after))) return undefined;
  replaced.set(copy.content, own.content);
  return copy;
}
