// One URL, from its request to what the store will hold.

import { failureOf } from '../core/page-fault.ts';
import { type CanonicalUrl, canonicalizeFor } from '../core/url.ts';
import type { Outlink, UrlOutcome, Visit } from '../core/visit.ts';
import type { Arrival, Outlinks } from './content.ts';
import type { VisitContext } from './context.ts';
import type { Steps } from './steps.ts';
import { unwanted } from './steps.ts';

/** Rejects only when the visit is called off. */
export async function visit(context: VisitContext, steps: Steps): Promise<Visit> {
  const { task } = context;
  let arrival: Arrival | undefined;
  try {
    const fetched = await steps.fetch(context).finally(context.fetched);
    if ('end' in fetched) {
      const { redirects, end, unfollowed, error } = fetched;
      const found = unfollowed ? [await steps.redirectOutlink(unfollowed, context)] : [];
      const seen = { task, redirects, end, found };
      return (await steps.hooks.first('review', seen, error)) ?? seen;
    }
    arrival = fetched;
    const seen = await read(arrival, context, steps);
    return (await steps.hooks.first('review', seen)) ?? seen;
  } catch (error) {
    const at = canonicalizeFor(arrival?.url ?? new URL(task.url), task);
    const end = { ...at, response: arrival?.facts, outcome: 'failed', ...failureOf(error) } as const;
    return { task, redirects: arrival?.redirects ?? [], end, found: [] };
  }
}

async function read(arrival: Arrival, context: VisitContext, steps: Steps): Promise<Visit> {
  const { url, redirects, response, facts } = arrival;
  const ended = (end: Omit<UrlOutcome, keyof CanonicalUrl>, found: Outlink[] = []): Visit => ({
    task: context.task,
    redirects,
    end: { ...canonicalizeFor(url, context.task), response: facts, ...end },
    found,
  });
  const scanned = await steps.scan(arrival, context);
  if (!scanned) return ended(unwanted(arrival));
  const content = await steps.render(scanned, context);
  facts.restricted ||= content.restricted === true;

  let judged: Promise<Outlinks> | undefined;
  const outlinks = () => (judged ??= steps.links(url, content, facts.headers, context));
  const page = { ...arrival, file: scanned.file, content, outlinks };
  const screened = await steps.hooks.first('screen', page, context);
  if (screened) return screened;

  const { links, found } = await outlinks();
  const final = { url, facts, file: page.file, body: response.body, content: Object.assign(content, { links }) };
  const refusal = steps.refusalOf(page, context);
  const dropped = refusal || context.isProbe ? undefined : await steps.hooks.first('process', final, context);
  found.push(...(await steps.addedLinks(url, final.content, context)));
  const unstored = refusal ?? (dropped && ({ outcome: 'skipped', ...dropped } as const));
  if (unstored) return ended({ ...unstored, content: { ...content, links, title: '', packed: undefined } }, found);
  return ended({ outcome: 'stored', response: final.facts, content: final.content }, found);
}
