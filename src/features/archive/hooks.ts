import type { Resource } from '../../core/resource.ts';
import { kindOfContent } from '../../core/resource-type.ts';
import type { RawContent, Task, Visit } from '../../core/visit.ts';
import type { VisitContext, Visitor } from '../../pipeline/context.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';
import { unpack, unpackJson } from '../../store/packing.ts';
import { forgetNeeds, isArchived, type Needs, writeNeeds } from '../../store/sql/resources.ts';
import type { UrlBatch } from '../../store/sql/url-batch.ts';
import { type ArchivedPage, gather, namesIn } from './gather.ts';
import { Resources } from './resources.ts';

const isWebPage = (contentType: string | null) => kindOfContent(contentType || 'text/html', '') === 'html';

function fetchedPage({ end: { url, outcome, response, content } }: Visit): ArchivedPage | undefined {
  if (outcome !== 'stored' || !content?.packed || !response || !isWebPage(response.contentType)) return undefined;
  const { packed, encoding, loaded = [] } = content;
  const raw: RawContent = {
    body: unpack(packed.body),
    rendered: packed.rendered && unpack(packed.rendered).toString(),
    artefacts: packed.artefacts && unpackJson(packed.artefacts),
  };
  return { url, encoding, raw, loaded, headers: response.headers, restricted: response.restricted };
}

/** What a page needs may change while the page does not. */
async function confirmedPage({ task, end }: Visit, { store }: CrawlJob): Promise<ArchivedPage | undefined> {
  const record = await store.repository.recordById(task.id);
  if (record?.outcome !== 'stored' || !isWebPage(record.contentType)) return undefined;
  const { url, encoding, headers } = record;
  const raw = await store.repository.rawContentOf(task.id);
  return raw && { url, encoding, headers, raw, restricted: end.response?.restricted ?? record.restricted };
}

/** A page that was stored without its resources is read anew even if it has not changed, so that its scripts run. */
async function visitInFull(context: VisitContext, next: Visitor, { store }: CrawlJob): Promise<Visit> {
  const { task } = context;
  if (!task.revisit || (await isArchived(store.db, task.id))) return next(context);
  const record = await store.repository.recordById(task.id);
  if (record?.outcome !== 'stored' || !isWebPage(record.contentType)) return next(context);
  return { ...(await next({ ...context, task: { ...task, revisit: 'reread' } })), task };
}

/** The ids of the URLs whose pages these visits write anew. */
const rewrittenBy = (visits: Visit[], batch: UrlBatch) =>
  visits.flatMap(({ end }) => (end.content ? (batch.find(end.key)?.id ?? []) : []));

/** Whether a page that has come again needs just what is on record for it. */
async function needsTheSame(visit: Visit, job: CrawlJob): Promise<boolean> {
  const now = visit.redirects.length === 0 ? fetchedPage(visit) : undefined;
  // Where scripts show something else, they have had other data.
  if (!now || (now.raw.rendered !== undefined && visit.recheck?.finding !== 'same')) return false;
  const before = (await isArchived(job.store.db, visit.task.id)) ? await confirmedPage(visit, job) : undefined;
  return before !== undefined && before.restricted === now.restricted && namesIn(before) === namesIn(now);
}

/** For a run without `--archive` in a store that has archived pages. A list of resources must not outlast its page. */
export function hooksWithoutArchiving(job: CrawlJob): FeatureHooks {
  const unaffected = new WeakSet<Task>();
  return {
    async around(context, next) {
      const visit = await next(context);
      if (visit.task.revisit && (await needsTheSame(visit, job))) unaffected.add(visit.task);
      return visit;
    },
    inCommit: async (sql, batch) => ({
      afterPages: (written) =>
        forgetNeeds(
          sql,
          rewrittenBy(
            written.filter(({ task }) => !unaffected.has(task)),
            batch,
          ),
        ),
    }),
  };
}

export function hooksOf(job: CrawlJob): FeatureHooks {
  const resources = new Resources(job);
  const gathered = new WeakMap<Task, { needs: Needs; document?: Resource }>();
  return {
    archives: () => true,

    async around(context, next) {
      if (context.isProbe) return next(context);
      const visit = await visitInFull(context, next, job);
      const { task, recheck, end } = visit;
      gathered.delete(task);
      const page = recheck?.finding === 'confirmed' ? await confirmedPage(visit, job) : fetchedPage(visit);
      if (!page) return visit;
      const own = resources.openFor(page, task.revisit !== undefined);
      // Only the commit shows whether it is a duplicate.
      const served = end.content?.packed?.body;
      gathered.set(task, { needs: await gather(page, own), document: served && (await own.keepDocument(served)) });
      return visit;
    },

    inCommit: async (sql, batch, visits) => ({
      async afterPages(written) {
        const pages = new Map<number, Needs>();
        for (const { task, end } of visits) {
          const { needs, document } = gathered.get(task) ?? {};
          const known = batch.find(end.key);
          if (needs && known?.outcome === 'stored') pages.set(known.id, needs);
          if (needs && document && known?.outcome === 'duplicate')
            pages.set(known.id, { ...needs, named: [document, ...needs.named] });
        }
        await forgetNeeds(
          sql,
          rewrittenBy(
            written.filter(({ task }) => !gathered.has(task)),
            batch,
          ),
        );
        await writeNeeds(sql, pages);
      },
    }),
  };
}
