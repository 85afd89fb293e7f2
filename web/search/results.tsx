import type { SearchResult } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { withQuery } from '../lib/api.ts';
import { number } from '../lib/format.ts';
import { useLoad } from '../lib/loading.ts';
import { changed, type Place, pageOf } from '../lib/router.ts';
import { Await } from '../parts/states.tsx';
import { Pager, Tabs } from '../parts/widgets.tsx';
import { HitItem } from './hit.tsx';
import { MarkNote, useMarking } from './marking.tsx';
import { Nothing } from './nothing.tsx';
import { hasFilter, toggleFilter } from './query.ts';

const HITS = 10;
const MOST_PAGES = 1000;

function Filters({ counts, q }: { counts: SearchResult['counts']; q: string }) {
  const groups = [
    ['site', t('Sites'), counts.sites],
    ['type', t('Types'), counts.types],
  ] as const;
  const telling = groups.filter(
    ([kind, , list]) => list.length > 1 || list.some(({ name }) => hasFilter(q, `${kind}:${name}`)),
  );
  return (
    <aside class="filters" aria-label={t('Filters')}>
      {telling.map(([kind, title, list]) => (
        <div key={kind}>
          <h2>{title}</h2>
          {list.map(({ name, count }) => (
            <a
              key={name}
              href={changed({ q: toggleFilter(q, `${kind}:${name}`) })}
              aria-current={hasFilter(q, `${kind}:${name}`) ? 'true' : undefined}
            >
              <span>{name}</span>
              <small>{number(count)}</small>
            </a>
          ))}
        </div>
      ))}
    </aside>
  );
}

export function Results({ isPublic, ...place }: Place & { isPublic: boolean }) {
  const { q = '', like, sort, name } = place.query;
  const page = Math.min(pageOf(place), MOST_PAGES);
  const loaded = useLoad<SearchResult>(
    withQuery('search', { q, like, sort, name, offset: (page - 1) * HITS }),
    place.visit,
  );
  const query = (loaded.data?.isCorrected && loaded.data.didYouMean) || q;
  const marking = useMarking({ query, like }, place.visit, loaded.reload);
  return (
    <Await loaded={loaded}>
      {({ total, hits, counts, didYouMean, isCorrected, isIndexing }) => (
        <div class="results">
          <div class="results-head">
            <span class="muted" role="status">
              {t('{n} page|{n} pages', { n: total })}
            </span>
            {total > 1 && (
              <Tabs
                name="sort"
                label={t('Order')}
                look="segments"
                value={sort}
                choices={[
                  ['relevance', t('Best')],
                  ['date', t('Newest')],
                ]}
              />
            )}
          </div>
          <Filters counts={counts} q={q} />
          <div class="results-list">
            {didYouMean && (
              <p class="correction">
                {isCorrected ? t('No page matches. These are the hits for:') : t('Did you mean:')}{' '}
                <a href={changed({ q: didYouMean })}>{didYouMean}</a>
              </p>
            )}
            {isIndexing && <p class="muted">{t('Pages are still being indexed, so some may be missing.')}</p>}
            {total === 0 && !loaded.isLoading && <Nothing q={q} like={like} name={name} />}
            <ol>
              {hits.flatMap((hit, at) => [
                at === hits.findLastIndex(({ hasAllWords }) => hasAllWords) + 1 && (
                  <li key="rest" class="divider">
                    {t('These lack some of the words')}
                  </li>
                ),
                <HitItem
                  key={`${hit.crawl} ${hit.url}`}
                  hit={hit}
                  onMark={isPublic ? undefined : (useful) => marking.mark(hit, useful)}
                />,
              ])}
            </ol>
            <Pager page={page} pages={Math.min(Math.ceil(total / HITS), MOST_PAGES)} isLoading={loaded.isLoading} />
            <MarkNote {...marking} />
          </div>
        </div>
      )}
    </Await>
  );
}
