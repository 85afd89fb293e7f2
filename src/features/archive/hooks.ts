import { kindOfContent } from '../../core/resource-type.ts';
import type { RawContent, Task, Visit } from '../../core/visit.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';
import { unpack, unpackJson } from '../../store/packing.ts';
import { type Needs, writeNeeds } from '../../store/sql/resources.ts';
import { type ArchivedPage, gather } from './gather.ts';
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

export function hooksOf(job: CrawlJob): FeatureHooks {
  const resources = new Resources(job);
  const gathered = new WeakMap<Task, Needs>();
  return {
    archives: () => true,

    async around(context, next) {
      const visit = await next(context);
      const { task, recheck } = visit;
      gathered.delete(task);
      if (context.isProbe) return visit;
      const page = recheck?.finding === 'confirmed' ? await confirmedPage(visit, job) : fetchedPage(visit);
      if (page) gathered.set(task, await gather(page, resources.openFor(page, task.revisit !== undefined)));
      return visit;
    },

    inCommit: async (sql, batch, visits) => ({
      async afterPages() {
        const pages = new Map<number, Needs>();
        for (const { task, end } of visits) {
          const [needs, known] = [gathered.get(task), batch.find(end.key)];
          if (needs && known?.outcome === 'stored') pages.set(known.id, needs);
        }
        await writeNeeds(sql, pages);
      },
    }),
  };
}
