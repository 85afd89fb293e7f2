import { useState } from 'preact/hooks';
import type { Link, ListingPage, PageRecord } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { useCrawlPath } from '../lib/live.ts';
import { useLoad } from '../lib/loading.ts';
import { PageLink } from '../parts/links.tsx';
import { Await } from '../parts/states.tsx';
import { Card } from '../parts/widgets.tsx';

const AT_A_TIME = 100;

export function LinkList({ links }: { links: Link[] }) {
  const [count, setCount] = useState(AT_A_TIME);
  return (
    <>
      <ul class="list">
        {links.slice(0, count).map(({ url, text, inScope, via }) => (
          <li key={url} class="row">
            <PageLink url={url} title={text} />
            {via !== 'html' && <span class="tag">{t(via === 'script' ? 'by a script' : 'by an action')}</span>}
            {!inScope && <span class="tag">{t('outside')}</span>}
          </li>
        ))}
      </ul>
      {links.length > count && (
        <button type="button" class="button" onClick={() => setCount(count + 5 * AT_A_TIME)}>
          {t('Show more')}
        </button>
      )}
    </>
  );
}

/** One link for each page that they lead to, as the links in are counted. */
function toOtherPages({ links, url: own }: PageRecord): Link[] {
  const byPage = new Map<string, Link>();
  for (const link of links) {
    const url = link.url.replace(/#(?![/!]).*/s, '');
    if (url !== own && !byPage.get(url)?.text) byPage.set(url, { ...link, url });
  }
  return [...byPage.values()];
}

/** The pages that link to a URL, from the `offset` on. */
export function LinksIn({ id, offset = 0 }: { id: number; offset?: number }) {
  const [hasMore, setMore] = useState(false);
  const loaded = useLoad<ListingPage>(useCrawlPath()(`pages/${id}/links-in`, { offset, limit: AT_A_TIME }));
  return (
    <Await loaded={loaded}>
      {({ total, rows }) => (
        <>
          {offset === 0 && (
            <p class="muted">{total > 0 ? t('{n} page|{n} pages', { n: total }) : t('No crawled page links here.')}</p>
          )}
          <ul class="list">
            {rows.map(({ url, title }) => (
              <li key={url}>
                <PageLink url={url} title={title} />
              </li>
            ))}
          </ul>
          {hasMore && <LinksIn id={id} offset={offset + AT_A_TIME} />}
          {!hasMore && total > offset + AT_A_TIME && (
            <button type="button" class="button" onClick={() => setMore(true)}>
              {t('Show more')}
            </button>
          )}
        </>
      )}
    </Await>
  );
}

export function Links({ record }: { record: PageRecord }) {
  const outgoing = toOtherPages(record);
  return (
    <div class="panels">
      <Card title={t('Links in')}>
        <LinksIn id={record.id} />
      </Card>
      <Card title={t('Links out')}>
        <p class="muted">
          {outgoing.length > 0 ? t('{n} page|{n} pages', { n: outgoing.length }) : t('It links to no other page.')}
        </p>
        <LinkList links={outgoing} />
      </Card>
    </div>
  );
}
